// The script of a program: what kind it is, and starting it as `node FILE` would.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { shownPaths } = require('./places.js');

/** @type {any} */
const Module = require('node:module');

const ONLY_IN_MODULES = /import statement|token 'export'|import\.meta|await is only valid/;

/** The `type` of the nearest package. @param {string} file @returns {string | undefined} */
function packageType(file) {
  const folder = path.dirname(file);
  const manifest = path.join(folder, 'package.json');
  if (!fs.existsSync(manifest)) return folder === file ? undefined : packageType(folder);
  return JSON.parse(fs.readFileSync(manifest, 'utf8').replace(/^\uFEFF/, '')).type;
}

/** Whether Node will run the file as an ES module. It throws if Node cannot run it. @param {string} given */
function isModule(given) {
  const file = fs.realpathSync(given);
  shownPaths.set(file, given);
  const isTypeScript = /\.[cm]?ts$/.test(file);
  if (isTypeScript && !(/** @type {any} */ (process.features).typescript)) {
    throw new Error(
      `Node ${process.versions.node} does not run TypeScript; put Node 22.18 or later first on PATH, or use everyOrder in your test runner`,
    );
  }
  const type = /\.m\w+$/.test(file) ? 'module' : /\.c\w+$/.test(file) ? 'commonjs' : packageType(file); // prettier-ignore
  if (type === 'module') return true;
  const source = fs.readFileSync(file, 'utf8');
  try {
    const code = isTypeScript ? Module.stripTypeScriptTypes(source) : source;
    vm.compileFunction(code.replace(/^\uFEFF/, ''), [], { filename: file });
    return false;
  } catch (error) {
    if (type === undefined && ONLY_IN_MODULES.test(String(error))) return true;
    // Node says best what is wrong with TypeScript, and an await at the top can look like anything.
    if (isTypeScript || (type === undefined && /\bawait\b/.test(source))) return type === undefined;
    throw error;
  }
}

/** `node -e` leaves its own marks. */
function tidyUp(/** @type {string} */ file) {
  const kept = ['console', 'crypto', 'process'];
  for (const name of [...Module.builtinModules, 'require', 'exports', '__filename', '__dirname'])
    if (!kept.includes(name)) Reflect.deleteProperty(globalThis, name);
  Reflect.deleteProperty(process, '_eval');
  process.execArgv = [];
  process.argv = [process.execPath, path.resolve(file)];
  // With this, node:test would report to a parent in its own format.
  delete process.env.NODE_TEST_CONTEXT;
}

/** A script may use `choose` without installing evsim. @param {string} file */
function provideEvsim(file) {
  const code = "export const choose = (...values) => process[Symbol.for('evsim.choose')](values)";
  const choose = (/** @type {unknown[]} */ ...values) =>
    /** @type {any} */ (process)[Symbol.for('evsim.choose')](values);
  try {
    Module.createRequire(path.resolve(file)).resolve('evsim');
  } catch {
    const { _load } = Module;
    Module._load = (/** @type {any[]} */ ...values) =>
      values[0] === 'evsim' ? { choose } : Reflect.apply(_load, Module, values);
    if (!/from\s*["']evsim["']/.test(fs.readFileSync(file, 'utf8'))) return;
    Module.registerHooks?.({
      /** @type {import('./patch.js').Callable} */
      resolve: (name, context, next) =>
        next(name === 'evsim' ? `data:text/javascript,${code}` : name, context),
    });
  }
}

/** @param {string} file */
function prepareEntry(file) {
  shownPaths.set(fs.realpathSync(file), file);
  tidyUp(file);
  provideEvsim(file);
}

const runEntry = () => Module.runMain(process.argv[1]);

module.exports = { isModule, prepareEntry, runEntry };
