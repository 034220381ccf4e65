// A mock stands for the network, so its replies come in any order.
//
// Each library has a file here that says which of its modules to hook, and how. A test may load a
// library in any way and at any time, so the hook goes on a prototype in the copy that it uses.
'use strict';
const { existsSync, realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { expectBookkeeping } = require('../guest/places.js');
const stubs = require('./stubs.js');

/**
 * @typedef {object} Library
 * @property {string} name That of its package.
 * @property {RegExp} script The path of its module in CommonJS, from the package's folder.
 * @property {string[]} modules The same as an ES module: the first of these that exists.
 * @property {(exported: any) => void} hook Takes what that module exports. It may be called again.
 */

/** @type {Library[]} */
const LIBRARIES = [
  require('./axios-mock-adapter.js'),
  require('./msw.js'),
  require('./msw-web-sockets.js'),
  require('./nock.js'),
  require('./undici.js'),
];

/** The scripts that have been looked at. @type {Set<string>} */
const seen = new Set();

/** @type {(library: Library, exported: unknown) => void} */
function hook(library, exported) {
  library.hook(exported);
  expectBookkeeping();
}

/** Hooks what `require` has loaded since the last time. Returns the name of a library, if it found one. */
function hookScripts() {
  let found;
  for (const file of Object.keys(require.cache)) {
    if (seen.has(file)) continue;
    const libraries = LIBRARIES.filter(({ script }) => script.test(file.replaceAll(path.sep, '/')));
    if (libraries.length > 0 && !require.cache[file]?.loaded) continue;
    seen.add(file);
    for (const library of libraries) hook(library, require.cache[file]?.exports);
    found ??= libraries[0]?.name;
  }
  return found;
}

/** Nothing lists the ES modules that are loaded, so this imports the one that `file` would get. @type {(library: Library, file: string) => Promise<void>} */
async function hookModule(library, file) {
  const { name, modules } = library;
  const folders = createRequire(file).resolve.paths(name) ?? [];
  const root = folders.map((folder) => path.join(folder, name)).find((each) => existsSync(each));
  const module =
    root && modules.map((each) => path.join(root, each)).find((each) => existsSync(each));
  if (!module) return;
  // A library that cannot be imported here is not one that the test has imported.
  const exported = await import(pathToFileURL(realpathSync(module)).href).catch(() => undefined);
  if (exported) hook(library, exported);
}

/** By the file of a test. @type {Map<string, Promise<unknown>>} */
const importing = new Map();

/** Hooks what the test in `file` may use. Gives what each of its runs is to call first. @param {string} file @param {boolean} canImport */
async function prepare(file, canImport) {
  hookScripts();
  if (canImport && !importing.has(file))
    importing.set(file, Promise.all(LIBRARIES.map((each) => hookModule(each, path.resolve(file)))));
  await importing.get(file);
  let runs = 0;
  return (/** @type {import('../guest/run.js').Run} */ run) => {
    stubs.enter(run);
    if (++runs > 1) return;
    run.atEnd(() => {
      const name = hookScripts();
      if (name) run.loosen(`the first run loaded ${name}, too late for its requests to be ordered`);
    });
  };
}

module.exports = { prepare };
