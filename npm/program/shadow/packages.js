// The loader reads package.json in C++, past `fs`. This leads it to the ones that the run sees.
'use strict';
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { bindingOf, internal } = require('../internals.js');
const { bufferOf, bytesOf } = require('./store.js');
const { seek, tree } = require('./tree.js');

/** @typedef {import('../../guest/patch.js').Callable} Callable */

/** @type {any} */
const Module = require('node:module');

const MANIFEST = 'package.json';
/** No such file can be, nor is any manifest above it. */
const NOWHERE = path.resolve('/node_modules', 'x'.repeat(300), MANIFEST);
/** Where an array of the binding's holds the manifest's type, and its path. */
const [TYPE, PATH] = [2, 5];
/** What an import tries, after the `main` of a package. */
const ENDINGS = ['', '.js', '.json', '.node', '/index.js', '/index.json', '/index.node'];

/** Where the contents of a file really are. @param {string} file */
function placeOf(file) {
  const inode = seek(bytesOf(file));
  return inode?.isFile ? String(bufferOf(inode.contents)) : NOWHERE;
}

/** The manifest that a module comes under. @param {string} given A path or a URL. */
function manifestOver(given) {
  let folder = path.dirname(given.startsWith('file:') ? fileURLToPath(given) : given);
  for (; path.basename(folder) !== 'node_modules'; folder = path.dirname(folder)) {
    if (placeOf(path.join(folder, MANIFEST)) !== NOWHERE) return path.join(folder, MANIFEST);
    if (folder === path.dirname(folder)) break;
  }
  return undefined;
}

/** Has `way` answer, once the run has changed a file. @type {(owner: any, key: string, way: (original: Callable, ...values: any[]) => unknown) => void} */
function onceChanged(owner, key, way) {
  const original = owner[key];
  if (!original) return;
  owner[key] = (/** @type {any[]} */ ...values) =>
    tree.isChanged ? way(original, ...values) : original(...values);
}

/** For Node 22 and later. @param {any} modules */
function mapBinding(modules) {
  onceChanged(modules, 'readPackageJSON', (original, file, ...rest) => {
    const fields = original(placeOf(file), ...rest);
    return fields && Object.assign(fields, { [PATH]: file });
  });
  /** @param {string} file */
  const fieldsOver = (file) => {
    const manifest = manifestOver(file);
    return manifest && modules.readPackageJSON(manifest, false);
  };
  onceChanged(modules, 'getNearestParentPackageJSON', (_original, file) => fieldsOver(file));
  onceChanged(
    modules,
    'getPackageScopeConfig',
    (original, url) => fieldsOver(url) ?? original(pathToFileURL(NOWHERE).href),
  );
  onceChanged(modules, 'getPackageType', (_original, url) => {
    const type = fieldsOver(url)?.[TYPE];
    return type === 'none' ? undefined : type;
  });
}

/** For Node 20, whose loader took what it needs from the binding before evsim came. @type {(reader: any, files: any) => void} */
function mapReader(reader, files) {
  onceChanged(reader, 'read', (original, file, ...rest) => ({
    ...original(placeOf(file), ...rest),
    pjsonPath: file,
  }));
  onceChanged(reader, 'readPackageScope', (_original, file) => {
    const manifest = manifestOver(file);
    return manifest !== undefined && { data: reader.read(manifest), path: path.dirname(manifest) };
  });
  // Node would warn that these are experimental.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const stat = Module._stat;
  Module._stat = (/** @type {string} */ file) =>
    tree.isChanged ? files.internalModuleStat(file) : stat(file);
  Module._readPackage = (/** @type {string} */ folder) =>
    reader.read(path.resolve(folder, MANIFEST));
  process.emitWarning = emitWarning;
}

/** An import looks for `main` in C++ too, so a package that the run made is given `exports`. @param {any} reader */
function mapMain(reader) {
  onceChanged(reader, 'read', (original, file, options) => {
    const manifest = original(file, options);
    if (!options?.isESM || (manifest.exports ?? null) !== null) return manifest;
    const folder = path.dirname(file);
    const main = (manifest.main ? ENDINGS.map((end) => manifest.main + end) : [])
      .concat(ENDINGS.slice(-3).map((end) => `.${end}`))
      .map((name) => path.resolve(folder, name))
      .find((name) => placeOf(name) !== NOWHERE);
    if (main === undefined || placeOf(main) === main) return manifest;
    return { ...manifest, exports: { '.': `./${path.relative(folder, main)}`, './*': './*' } };
  });
}

function install() {
  const reader = internal('modules/package_json_reader');
  const files = bindingOf('fs');
  if (files.internalModuleReadJSON) mapReader(reader, files);
  else mapBinding(bindingOf('modules'));
  mapMain(reader);
}

module.exports = { install, placeOf };
