// CommonJS modules.
'use strict';

/** @type {Record<string, {exports: unknown}>} */
const cache = Object.create(null);
/** @type {object | undefined} */
let main;

/** @param {string} from */
function createRequire(from) {
  const file = String(from).startsWith('file:') ? require('./resolve').pathOfUrl(from) : from;
  /** @param {string} specifier */
  const resolve = (specifier) => require('./resolve').resolve(String(specifier), file, 'require');
  /** @param {string} specifier */
  function requireModule(specifier) {
    const { isBuiltin, loadBuiltin } = require('./builtins');
    if (isBuiltin(String(specifier))) return loadBuiltin(specifier);
    const found = resolve(specifier);
    if (!cache[found] && require('./resolve').isModule(found))
      host.refuse(`\`require\` of the ES module \`${specifier}\` is not modelled; use \`import\``);
    return load(found);
  }
  return Object.assign(requireModule, { resolve, cache, main });
}

/**
 * @param {string} file A real path, or `node:` and a name.
 * @returns {any}
 */
function load(file, isMain = false) {
  if (file.startsWith('node:')) return require('./builtins').loadBuiltin(file);
  if (cache[file]) return cache[file].exports;
  const folder = file.slice(0, file.lastIndexOf('/')) || '/';
  const loading = {
    id: isMain ? '.' : file,
    filename: file,
    path: folder,
    exports: {},
    loaded: false,
  };
  if (isMain) main = loading;
  cache[file] = loading;
  try {
    if (file.endsWith('.json')) {
      loading.exports = require('./resolve').readJson(file);
    } else {
      const body = host.compileCommon(file);
      body.call(loading.exports, loading.exports, createRequire(file), loading, file, folder);
    }
    loading.loaded = true;
  } finally {
    if (!loading.loaded) delete cache[file];
  }
  return loading.exports;
}

module.exports = { createRequire, load, runCommonEntry: () => load(host.paths().entry, true) };
