// The shadow: a program reads through to the real files, and what it changes is kept apart and thrown
// away. docs/real-node.md says what users see.
//
// It lies under all of Node's JavaScript, at the bindings, which `--expose-internals` lets it reach.
'use strict';
const otherWriters = require('./other-writers.js');
const { store } = require('./store.js');

/** @type {any} */
const Module = require('node:module');

/** The bundler must leave these to Node. @param {string} name */
const internal = (name) => Module._load(`internal/${name}`);

/** @type {(bytes: Buffer) => void} */
let print = () => {};

/** Comes before the shims, so that whatever they leave to Node still meets it. @param {string} folder */
function install(folder) {
  const { internalBinding } = internal('test/binding');
  /** @param {string} name */
  const bindingOf = (name) => {
    try {
      return internalBinding(name);
    } catch {
      return undefined;
    }
  };
  store.folder = folder;
  require('./binding.js').install(internalBinding, (bytes) => print(bytes));
  require('./packages.js').install(internalBinding, internal);
  otherWriters.install(bindingOf, internal);
  const sqlite = bindingOf('sqlite');
  if (sqlite) require('./sqlite.js').install(sqlite, otherWriters.checkAddon);
  /** @type {string[]} */
  const names = Module.builtinModules;
  Module.builtinModules = Object.freeze(names.filter((name) => !name.startsWith('internal/')));
}

/** @param {import('../program.js').ProgramRun} run */
function serve(run) {
  store.stop = (text) => /** @type {never} */ (run.stop(text));
  store.allowsAddons = Boolean(run.rules.allowsAddons);
  print = (bytes) => run.print(String(bytes));
}

module.exports = { install, serve };
