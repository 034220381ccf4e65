// What else in Node can write a file, past `fs`. Each is refused, or else turned off where a program
// cannot tell the difference.
'use strict';
const { closeSync, openSync } = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const v8 = require('node:v8');
const { bindingOf, internal } = require('../internals.js');
const { placeOf } = require('./packages.js');
const { refuse, store } = require('./store.js');
const { tree } = require('./tree.js');

/** @type {any} */
const Module = require('node:module');

/** Many of V8's other flags make it keep a log. */
const QUIET_FLAG = /^--(no-?)?(allow-natives-syntax|expose-gc|flush-bytecode|harmony[\w-]*|lazy|max-(old|semi)-space-size|stack-(size|trace-limit)|use-strict)(=\d+)?$/; // prettier-ignore

/** Has `check` see the arguments before each use of a function or a class, and perhaps change them. @type {(owner: any, key: string, check: (values: any[]) => unknown) => void} */
function before(owner, key, check) {
  if (typeof owner?.[key] !== 'function') return;
  owner[key] = new Proxy(owner[key], {
    apply: (original, self, values) => (check(values), Reflect.apply(original, self, values)),
    construct: (original, values, target) => (
      check(values),
      Reflect.construct(original, values, target)
    ),
  });
}

/** Code that is not JavaScript can do anything. @param {string} what */
function checkAddon(what) {
  if (!store.allowsAddons)
    store.stop(
      `${what} could change real files, and so is refused; \`--allow-addons\` lets it run`,
    );
}

function barAddons() {
  before(process, 'dlopen', (values) => {
    checkAddon(`the native addon ${path.basename(String(values[1]))}`);
    if (tree.isChanged) values[1] = placeOf(values[1]);
  });
  const ffi = bindingOf('ffi');
  for (const key of ['DynamicLibrary', 'dlopen']) before(ffi, key, () => checkAddon('node:ffi'));
  before(bindingOf('crypto'), 'setEngine', () => checkAddon('an engine of OpenSSL'));
}

/** @param {any} report The binding. */
function turnOffReports(report) {
  for (const event of ['FatalError', 'Signal', 'UncaughtException']) {
    let isAskedFor = report[`shouldReportOn${event}`]();
    report[`setReportOn${event}`](false);
    report[`setReportOn${event}`] = (/** @type {boolean} */ value) => (isAskedFor = value);
    if (event !== 'UncaughtException') report[`shouldReportOn${event}`] = () => isAskedFor;
  }
}

function install() {
  /** @type {[owner: any, key: string, what: string][]} */
  const refused = [
    [v8, 'writeHeapSnapshot', '`v8.writeHeapSnapshot`'],
    [v8, 'setHeapSnapshotNearHeapLimit', '`v8.setHeapSnapshotNearHeapLimit`'],
    [bindingOf('report'), 'writeReport', '`process.report.writeReport`'],
    [bindingOf('trace_events')?.CategorySet?.prototype, 'enable', 'tracing with node:trace_events'],
    [bindingOf('wasi'), 'WASI', 'WASI'],
    [bindingOf('spawn_sync'), 'spawn', 'a child process'],
    [bindingOf('process_wrap').Process.prototype, 'spawn', 'a child process'],
    [bindingOf('worker').Worker.prototype, 'startThread', 'a worker'],
    [bindingOf('pipe_wrap').Pipe.prototype, 'bind', 'a socket with a path'],
  ];
  for (const [owner, key, what] of refused) before(owner, key, () => refuse(what));
  before(v8, 'setFlagsFromString', ([flags]) => {
    for (const flag of typeof flags === 'string' ? (flags.match(/\S+/g) ?? []) : [])
      if (!QUIET_FLAG.test(flag.replaceAll('_', '-'))) refuse(`V8's flag \`${flag}\``);
  });
  if (internal('options').getOptionValue('--localstorage-file')) {
    const get = () => refuse('`localStorage` with a file');
    Object.defineProperty(globalThis, 'localStorage', { get, enumerable: false });
  }
  before(process, 'loadEnvFile', (values) => {
    if (!tree.isChanged) return;
    const file = values[0] ?? '.env';
    closeSync(openSync(file, 'r'));
    values[0] = placeOf(file instanceof URL ? fileURLToPath(file) : String(file));
  });
  if (Module.enableCompileCache)
    Module.enableCompileCache = () => ({ status: Module.constants.compileCacheStatus.DISABLED });
  turnOffReports(bindingOf('report'));
  barAddons();
}

module.exports = { checkAddon, install };
