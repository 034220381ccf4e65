// The shadow: a program reads through to the real files, and what it changes is kept apart and thrown
// away. It lies under all of Node's JavaScript, at the bindings. docs/real-node.md says what users see.
'use strict';
const { store } = require('./store.js');

/** @type {(bytes: Buffer) => void} */
let print = () => {};

/** Comes before the shims, so that whatever they leave to Node still meets it. @param {string} folder */
function install(folder) {
  store.folder = folder;
  require('./binding.js').install((bytes) => print(bytes));
  require('./packages.js').install();
  require('./other-writers.js').install();
  require('./sqlite.js').install();
}

/** @param {import('../program.js').ProgramRun} run */
function serve(run) {
  store.stop = (text) => /** @type {never} */ (run.stop(text));
  store.allowsAddons = run.terms.allowsAddons !== 0;
  print = (bytes) => run.print(String(bytes));
}

module.exports = { install, serve };
