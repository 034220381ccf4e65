// Which file a module's name means, by Node's rules, within the project's folder.
'use strict';

const { codedError } = require('./errors');
const path = require('./path');

const { project } = host.paths();

/** @param {string} file */
function readJson(file) {
  const bytes = host.read(file);
  return typeof bytes === 'string'
    ? undefined
    : JSON.parse(host.decode(bytes).replace(/^\uFEFF/, ''));
}

/** @param {string} url */
const pathOfUrl = (url) => decodeURIComponent(String(url).replace(/^file:\/\//, ''));

/**
 * The folders from a file's own up to the project's.
 * @param {string} file
 */
function foldersAbove(file) {
  const folders = [path.dirname(file)];
  while (folders[folders.length - 1].length > project.length)
    folders.push(path.dirname(folders[folders.length - 1]));
  return folders;
}

/**
 * The package that a file belongs to.
 * @param {string} file
 */
function packageOf(file) {
  for (const folder of foldersAbove(file)) {
    const manifest = readJson(`${folder}/package.json`);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}

/** @param {string} name */
function asFile(name) {
  for (const suffix of ['', '.js', '.json']) {
    const facts = name === project && suffix ? '' : host.stat(name + suffix);
    if (typeof facts !== 'string' && !facts.isFolder) return facts.path;
  }
  return undefined;
}

/** @param {string} name */
function asFileOrFolder(name) {
  const file = asFile(name);
  const main = file ? undefined : readJson(`${name}/package.json`)?.main;
  const fromMain =
    main && (asFile(path.join(name, main)) ?? asFile(path.join(name, main, 'index')));
  return file ?? (fromMain || asFile(`${name}/index`));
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

/** @type {(specifier: string, from: string, conditions: string[]) => string | undefined} */
function inPackages(specifier, from, conditions) {
  const [name] = /^(@[^/]*\/)?[^/]*/.exec(specifier) ?? [''];
  for (const above of foldersAbove(from)) {
    const folder = path.join(above, 'node_modules', name);
    const map = readJson(`${folder}/package.json`)?.exports;
    if (map) {
      const target = lookUp(map, `.${specifier.slice(name.length)}`, conditions);
      return target && asFile(path.join(folder, target));
    }
    const file = asFileOrFolder(path.join(above, 'node_modules', specifier));
    if (file) return file;
  }
  return undefined;
}

/** @type {(specifier: string, from: string, how: string) => string | undefined} */
function search(specifier, from, how) {
  if (require('./builtins').isBuiltin(specifier)) return `node:${specifier.replace(/^node:/, '')}`;
  if (specifier.startsWith('file:')) return asFile(path.resolve(pathOfUrl(specifier)));
  if (/^\w+:/.test(specifier))
    host.refuse(`loading \`${specifier}\` is not modelled: a script reaches no network`);
  if (/^(\.\.?(\/|$)|\/)/.test(specifier))
    return asFileOrFolder(path.resolve(path.dirname(from), specifier));
  const conditions = [how, host.isNode ? 'node' : 'browser', 'default'];
  if (!specifier.startsWith('#')) return inPackages(specifier, from, conditions);
  const owner = packageOf(from);
  const target = owner && lookUp(owner.manifest.imports, specifier, conditions);
  return target && !target.startsWith('#')
    ? search(target, `${owner.folder}/package.json`, how)
    : undefined;
}

/**
 * @param {string} specifier
 * @param {string} from The real path of the file that asks.
 * @param {'import' | 'require'} how
 * @returns {string} A real path, or `node:` and a name.
 */
function resolve(specifier, from, how) {
  const found = search(specifier, from, how);
  if (found) return found;
  const code = how === 'import' ? 'ERR_MODULE_NOT_FOUND' : 'MODULE_NOT_FOUND';
  throw codedError(code, `Cannot find module '${specifier}'`);
}

/** @param {string} file */
function isModule(file) {
  if (/\.(node|[cm]?tsx?|jsx|wasm)$/.test(file))
    host.refuse(`loading \`${path.basename(file)}\` is not modelled`);
  if (file.startsWith('node:') || /\.(cjs|json)$/.test(file)) return false;
  return (
    file.endsWith('.mjs') || packageOf(file)?.manifest.type === 'module' || !host.isCommon(file)
  );
}

module.exports = { isModule, pathOfUrl, readJson, resolve };
