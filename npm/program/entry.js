// The script of a program: what kind it is, and starting it as `node FILE` would.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { ifPossible } = require('../shims/fs/links.js');
const { bindingOf } = require('./internals.js');
const { patch } = require('../guest/patch.js');
const { shownPaths } = require('../guest/places.js');
const { giveWay } = require('../shims/fs/pool.js');

/** @type {any} */
const Module = require('node:module');

const ONLY_IN_MODULES = /import statement|token 'export'|import\.meta|await is only valid/;
const FROM_A_RUNNER = /^(?:import\b[^;]*?|.*\brequire\()["'](vitest|@jest\/globals)["']/m;
const FOR_A_RUNNER =
  'this file is for a test runner, such as Jest or Vitest; call everyOrder in the test, and start it with that runner';
const IMPORT_OF_EVSIM = /(^\s*(?:import|export)\b[^;"']*\bfrom\s*|\bimport\(\s*)(["'])evsim\2/gm;
const EVSIM = `data:text/javascript,${encodeURIComponent(
  "const evsim = process[Symbol.for('evsim.module')]; export default evsim; export const { choose, everyOrder } = evsim",
).replaceAll("'", '%27')}`;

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
  if (/\.[jt]sx$/.test(file))
    throw new Error('Node does not run JSX; use everyOrder in a test runner that does');
  const isTypeScript = /\.[cm]?ts$/.test(file);
  if (isTypeScript && !(/** @type {any} */ (process.features).typescript)) {
    throw new Error(
      `Node ${process.versions.node} does not run TypeScript; put Node 22.18 or later first on PATH, or use everyOrder in your test runner`,
    );
  }
  const type = /\.m\w+$/.test(file) ? 'module' : /\.c\w+$/.test(file) ? 'commonjs' : packageType(file); // prettier-ignore
  const source = fs.readFileSync(file, 'utf8');
  if (FROM_A_RUNNER.test(source)) throw new Error(`cannot run \`${given}\`: ${FOR_A_RUNNER}`);
  if (type === 'module') return true;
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

/** A script may use `choose` without installing evsim. @param {import('./program.js').ProgramRun} run */
function provideEvsim(run) {
  const evsim = {
    choose: (/** @type {unknown[]} */ ...values) => run.choose(values),
    everyOrder: () =>
      run.stop('everyOrder does its own search: start this file with node, or its test runner'),
  };
  Object.defineProperty(process, Symbol.for('evsim.module'), { value: evsim });
  const { _load } = Module;
  Module._load = (/** @type {any[]} */ ...values) =>
    values[0] === 'evsim' ? evsim : Reflect.apply(_load, Module, values);
}

/** For a Node with no hooks: leads the imports of evsim to ours. @param {Buffer} source */
function withEvsim(source) {
  if (Module.registerHooks || !source.includes('evsim')) return source;
  return Buffer.from(String(source).replace(IMPORT_OF_EVSIM, `$1$2${EVSIM}$2`));
}

let hasHooks = false;

/**
 * The program is about to read this file, and perhaps to run it. Hooks change how Node loads, so
 * they are set only once a file imports evsim.
 * @param {string} file
 */
function noticeFile(file) {
  if (hasHooks || !Module.registerHooks || !/\.[cm]?[jt]s$/.test(file)) return;
  const source = ifPossible(() => fs.statSync(file).isFile() && fs.readFileSync(file, 'latin1'));
  if (!source || !source.includes('evsim') || source.search(IMPORT_OF_EVSIM) < 0) return;
  hasHooks = true;
  Module.registerHooks({
    /** @type {import('../guest/patch.js').Callable} */
    resolve: (name, context, next) => next(name === 'evsim' ? EVSIM : name, context),
  });
}

/** @param {import('./program.js').ProgramRun} run */
function prepareEntry(run) {
  const file = run.rules.script;
  shownPaths.set(fs.realpathSync(file), file);
  tidyUp(file);
  provideEvsim(run);
  // The loader looks for files past `fs`.
  patch(Module, '_findPath', (_run, values, original) => {
    const [request, folders] = values;
    if (/^[./]/.test(request)) {
      const paths = [path.dirname(path.resolve(folders?.[0] ?? '', request))];
      giveWay(run, { paths, writes: false }, 'require');
    }
    return original.apply(Module, values);
  });
  noticeFile(file);
}

const runEntry = () => Module.runMain(process.argv[1]);

/**
 * What settles once a module that was started has run to its end. Node 20 keeps that to itself, but it
 * is the first promise that it makes.
 * @type {(first: Promise<unknown> | null | undefined) => Promise<unknown> | null | undefined}
 */
function entryPromise(first) {
  const key = bindingOf('util').privateSymbols?.entry_point_promise_private_symbol;
  return key ? Object(globalThis)[key] : first;
}

module.exports = {
  FOR_A_RUNNER,
  entryPromise,
  isModule,
  noticeFile,
  withEvsim,
  prepareEntry,
  runEntry,
};
