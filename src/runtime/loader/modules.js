// CommonJS modules.
'use strict';

const { complete, defineLazily, put, refuseUse } = require('../unmodelled');

/** @type {Record<string, Module>} */
const cache = Object.create(null);
/** @type {Module | undefined} */
let main;

class Module {
  /** @param {Module} [parent] */
  constructor(id = '', parent = undefined) {
    this.id = id;
    this.path = id.slice(0, id.lastIndexOf('/')) || '/';
    /** @type {any} */
    this.exports = {};
    this.filename = id;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    put(this, 'parent', parent);
  }
  /** @param {string} specifier */
  require(specifier) {
    const { isBuiltin, loadBuiltin } = require('../node/builtins');
    if (isBuiltin(needName(specifier))) return loadBuiltin(specifier);
    const { isModule, resolve } = require('./resolve');
    const file = resolve(specifier, this.filename, 'require');
    if (file.startsWith('node:')) return loadBuiltin(file);
    if (!cache[file] && isModule(file)) refuseUse(`\`require\` of the ES module \`${specifier}\``);
    return load(file, this);
  }
}
complete(Module.prototype, 'Module.prototype', 'children exports filename id loaded parent path');

/** @param {unknown} specifier */
function needName(specifier) {
  if (typeof specifier === 'string' && specifier !== '') return specifier;
  const { codedError, wrongType } = require('../errors');
  throw specifier === ''
    ? codedError(
        'ERR_INVALID_ARG_VALUE',
        "The argument 'id' must be a non-empty string. Received ''",
        TypeError,
      )
    : wrongType('id', 'string', specifier);
}

/** @param {Module} owner */
function requireOf(owner) {
  /** @type {(specifier: string, options?: {paths?: unknown}) => string} */
  function resolve(specifier, options) {
    if (options?.paths) refuseUse('the `paths` option of `require.resolve`');
    if (require('../node/builtins').isBuiltin(specifier)) return specifier;
    return require('./resolve').resolve(needName(specifier), owner.filename, 'require');
  }
  const requireModule = (/** @type {string} */ specifier) => owner.require(specifier);
  return complete(Object.assign(requireModule, { resolve, cache, main }), 'require');
}

/** @param {Module} loading */
function run(loading) {
  const { exports, filename, path } = loading;
  if (filename.endsWith('.json')) {
    loading.exports = require('./resolve').readJson(filename);
    return;
  }
  const disk = loading === main ? undefined : require('../fs/disk');
  const body = disk?.overlay(filename)
    ? Function('exports, require, module, __filename, __dirname', String(disk.text(filename)))
    : host.compileCommon(filename);
  body.call(exports, exports, requireOf(loading), loading, filename, path);
}

/**
 * @param {string} file A real path.
 * @param {Module | null} [parent] Null for the entry, and undefined for an `import`.
 * @returns {any}
 */
function load(file, parent) {
  const known = cache[file];
  const loading = known ?? (cache[file] = new Module(file, parent ?? undefined));
  if (parent?.children.includes(loading) === false) parent.children.push(loading);
  if (known) return known.exports;
  if (parent === null) main = Object.assign(loading, { id: '.', parent });
  try {
    run(loading);
    loading.loaded = true;
  } finally {
    if (!loading.loaded) {
      delete cache[file];
      if (parent) parent.children = parent.children.filter((it) => it !== loading);
    }
  }
  return loading.exports;
}

/** @param {unknown} from */
function createRequire(from) {
  const text = String(from);
  const file = text.startsWith('file:') ? require('../node/file-url').fileURLToPath(text) : text;
  if (file.startsWith('/'))
    return requireOf(new Module(file.endsWith('/') ? `${file}index.js` : file));
  const message = "The argument 'filename' must be a file URL or an absolute path";
  throw require('../errors').codedError('ERR_INVALID_ARG_VALUE', message, TypeError);
}

/** What `node:module` exports. */
function asBuiltin() {
  /** @param {string} name */
  const isBuiltin = (name) =>
    host.isBuiltin(name) && name.replace(/^node:/, '') in Object(host.members('modules'));
  return complete(Object.assign(Module, { Module, createRequire, isBuiltin }), 'node:module');
}

// `module.constructor` leads to it too.
defineLazily(Module.prototype, 'constructor', asBuiltin);

module.exports = {
  asBuiltin,
  load,
  mainModule: () => main,
  runCommonEntry: () => load(host.paths().entry, null),
};
