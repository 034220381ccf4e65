// Which file a module's name means, by Node's rules. In a browser they are as lax as a bundler's.
'use strict';

const disk = require('../fs/disk');

/** @type {(code: string, message: string) => Error} */
const codedError = (code, message) => require('../errors').codedError(code, message);

const RUNNERS = /^(vitest|@jest\/globals)(\/|$)/;

/** @param {string} file */
function readJson(file) {
  const text = disk.text(file);
  return text === undefined ? undefined : JSON.parse(text);
}

/** @param {string} file */
const folderOf = (file) => file.slice(0, file.lastIndexOf('/')) || '/';

/** @type {(folder: string, name: string) => string} */
const joined = (folder, name) => require('./lib-path').resolve(folder, name);

/**
 * The folders from a file's own up to the root, which is the empty text.
 * @param {string} file
 */
function foldersAbove(file) {
  const parts = file.split('/');
  return parts.slice(1).map((_, i) => parts.slice(0, -1 - i).join('/'));
}

/**
 * The package that a file belongs to.
 * @param {string} file
 */
function packageOf(file) {
  for (const folder of foldersAbove(file)) {
    if (folder.endsWith('/node_modules')) break;
    const manifest = readJson(`${folder}/package.json`);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}

/** @param {string} name */
function asFile(name) {
  const isTop = name === host.paths().project;
  return isTop
    ? undefined
    : (disk.find(name) ?? disk.find(`${name}.js`) ?? disk.find(`${name}.json`));
}

/** @param {string} name */
function asFolder(name) {
  const main = readJson(`${name}/package.json`)?.main;
  const fromMain = main && (asFile(joined(name, main)) ?? asFile(joined(name, `${main}/index`)));
  return fromMain || asFile(`${name}/index`);
}

/**
 * Node's `import` tries no suffixes and no index.
 * @type {(folder: string, specifier: string, how: string) => string | undefined}
 */
function asPath(folder, specifier, how) {
  const name = joined(folder, specifier);
  const found = (!/(^|\/)\.{0,2}$/.test(specifier) && asFile(name)) || asFolder(name);
  if (!found || how !== 'import' || !host.isNode || disk.find(name)) return found;
  const code =
    typeof host.stat(name) === 'string' ? 'ERR_MODULE_NOT_FOUND' : 'ERR_UNSUPPORTED_DIR_IMPORT';
  const whole = found.slice(folderOf(name).length + 1);
  throw codedError(
    code,
    `Cannot find module '${specifier}': Node's \`import\` needs '${whole}' in full`,
  );
}

/** @type {(target: any, conditions: string[]) => string | undefined} */
function pick(target, conditions) {
  if (typeof target === 'string' || !target) return target ?? undefined;
  for (const [key, inner] of Object.entries(target)) {
    const found = (Array.isArray(target) || conditions.includes(key)) && pick(inner, conditions);
    if (found) return found;
  }
  return undefined;
}

/**
 * Looks in a package's `exports` or `imports`.
 * @param {any} map
 * @param {string} name
 * @param {string[]} conditions
 */
function lookUp(map, name, conditions) {
  const keys = Object.keys(Object(map)).filter((key) => /^[.#]/.test(key));
  if (keys.length === 0) return name === '.' ? pick(map, conditions) : undefined;
  if (keys.includes(name)) return pick(map[name], conditions);
  for (const key of keys.sort((a, b) => b.indexOf('*') - a.indexOf('*'))) {
    const [start, end] = key.split('*');
    if (end !== undefined && name.startsWith(start) && name.endsWith(end))
      return pick(map[key], conditions)
        ?.split('*')
        .join(name.slice(start.length, name.length - end.length));
  }
  return undefined;
}

/**
 * `module-sync` leads to an ES module, which `require` could not load here.
 * @param {string} how
 */
function conditionsFor(how) {
  if (!host.isNode) return [how, 'browser', 'default'];
  const isSync = how === 'import' && host.nodeMajor >= 24;
  return [how, 'node', 'node-addons', ...(isSync ? ['module-sync'] : []), 'default'];
}

/** @type {(specifier: string, from: string, how: string) => string | undefined} */
function inPackages(specifier, from, how) {
  const [name] = /^(@[^/]*\/)?[^/]*/.exec(specifier) ?? [''];
  const inner = `.${specifier.slice(name.length)}`;
  /** @type {(folder: string, map: unknown) => string | undefined} */
  function exported(folder, map) {
    const target = lookUp(map, inner, conditionsFor(how));
    if (target) return disk.find(joined(folder, target));
    throw codedError('ERR_PACKAGE_PATH_NOT_EXPORTED', `'${name}' does not export '${inner}'`);
  }
  const owner = packageOf(from);
  if (owner?.manifest.name === name && owner.manifest.exports)
    return exported(owner.folder, owner.manifest.exports);
  for (const above of foldersAbove(from).filter((it) => !it.endsWith('/node_modules'))) {
    const folder = `${above}/node_modules/${name}`;
    const map = readJson(`${folder}/package.json`)?.exports;
    if (map) return exported(folder, map);
    const file = inner === '.' ? (asFile(folder) ?? asFolder(folder)) : asPath(folder, inner, how);
    if (file) return file;
  }
  return undefined;
}

/** @type {(specifier: string, from: string, how: string) => string | undefined} */
function search(specifier, from, how) {
  if (specifier === 'evsim' || (host.isNode && host.isBuiltin(specifier)))
    return `node:${specifier.replace(/^node:/, '')}`;
  if (specifier.startsWith('node:')) return undefined;
  if (how === 'import' && /^(file:|[./]).*[?#]/.test(specifier))
    require('../unmodelled').refuseUse("a query or a fragment in a module's name");
  if (how === 'import' && specifier.startsWith('file:'))
    return asPath('/', require('../node/file-url').fileURLToPath(specifier), how);
  if (/^\w+:/.test(specifier))
    host.refuse(`loading \`${specifier}\` is not modelled: a script reaches no network`);
  if (/^(\.\.?(\/|$)|\/)/.test(specifier))
    return asPath(
      folderOf(from),
      how === 'import' ? decodeURIComponent(specifier) : specifier,
      how,
    );
  if (!specifier.startsWith('#')) return inPackages(specifier, from, how);
  const owner = packageOf(from);
  const target = owner && lookUp(owner.manifest.imports, specifier, conditionsFor(how));
  return target && !target.startsWith('#')
    ? search(target, `${owner.folder}/package.json`, how)
    : undefined;
}

/**
 * @param {string} specifier
 * @param {string} from The real path of the file that asks.
 * @param {'import' | 'require'} how
 * @param {boolean} [isGuarded] Whether the script is ready for a failure, if its text cannot tell.
 * @returns {string} A real path, or `node:` and a name.
 */
function resolve(specifier, from, how, isGuarded) {
  if (RUNNERS.test(specifier)) host.refuse(host.runnerAdvice);
  const found = search(specifier, from, how);
  if (found) return found;
  if (host.isBuiltin(specifier)) require('../node/builtins').lackBuiltin(specifier, isGuarded);
  const code = how === 'import' ? 'ERR_MODULE_NOT_FOUND' : 'MODULE_NOT_FOUND';
  const error = codedError(code, `Cannot find module '${specifier}'`);
  throw how === 'import' ? error : Object.assign(error, { requireStack: [from] });
}

/**
 * For looking ahead, where a failure is left for the script to meet.
 * @type {(specifier: string, from: string, how?: string) => string | undefined}
 */
function tryResolve(specifier, from, how = 'import') {
  try {
    return /^(?!node:)\w+:|\?/.test(specifier) || RUNNERS.test(specifier)
      ? undefined
      : search(specifier, from, how);
  } catch {
    return undefined;
  }
}

/** @param {string} file */
function isModule(file) {
  if (/\.(node|[cm]?tsx?|jsx|wasm)$/.test(file))
    require('../unmodelled').refuseUse(`loading \`${file.slice(file.lastIndexOf('/') + 1)}\``);
  if (file.startsWith('node:') || /\.(cjs|json)$/.test(file)) return false;
  if (file.endsWith('.mjs') || packageOf(file)?.manifest.type === 'module') return true;
  return !disk.overlay(file) && !host.isCommon(file);
}

module.exports = { folderOf, isModule, readJson, resolve, tryResolve };
