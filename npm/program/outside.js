// What a whole program does to the world around it: its output, its end, and what is refused.
'use strict';
const { constants } = require('node:os');
const { Writable } = require('node:stream');
const { inspect } = require('node:util');
const vm = require('node:vm');
const { installDates } = require('../shims/clock.js');
const { patch } = require('../guest/patch.js');
const { callerInNode, isUsersCall } = require('../guest/places.js');
const { startOf } = require('../shims/start.js');
const random = require('../shims/random.js');
const unordered = require('../shims/unordered.js');

/** @typedef {import('./program.js').ProgramRun} ProgramRun */

/** Signals that do nothing to a Node that does not listen, and those that do not end it. */
const IGNORED = /^SIG(CHLD|CONT|PIPE|URG|WINCH|XFSZ)$/;
const NOT_FATAL = /^SIG(STOP|TSTP|TTIN|TTOU|USR1)$/;
/** A shell reports this much more than the number of the signal that ended a process. */
const BY_SIGNAL = 128;

/** @param {ProgramRun} run */
function takeStreams(run) {
  for (const [index, name] of ['stdout', 'stderr'].entries()) {
    const decoder = new TextDecoder('utf8', { ignoreBOM: true });
    const stream = new Writable({
      write(bytes, _encoding, done) {
        run.print(decoder.decode(bytes, { stream: true }));
        done();
      },
    });
    Object.assign(stream, { fd: index + 1, _isStdio: true, end: () => stream });
    Object.defineProperty(process, name, { get: () => stream, configurable: true });
  }
}

/** @type {(run: ProgramRun, pid: number, number: number, send: () => number) => number} */
function signal(run, pid, number, send) {
  const name = Object.entries(constants.signals).find(([, value]) => value === number)?.[0];
  if (number === 0) return send();
  if (Number(pid) !== process.pid) run.refuse('a signal to another process');
  if (name === undefined) return -constants.errno.EINVAL;
  if (process.listenerCount(name) > 0 || NOT_FATAL.test(name))
    run.stop(`a real ${name} is not modelled; to call its listeners, use process.emit('${name}')`);
  if (!IGNORED.test(name)) run.die(BY_SIGNAL + number, 'process.kill');
  return 0;
}

/** @param {ProgramRun} run */
function takeProcess(run) {
  const { emit } = process;
  /** @type {any} */ (process).emit = (/** @type {any[]} */ ...values) => {
    if (values[0] !== 'uncaughtException' || values.length < 3)
      return Reflect.apply(emit, process, values);
    run.report(values[1], values[2]);
    return true;
  };
  process.exit = (code) => /** @type {never} */ (run.exit(code));
  patch(process, 'reallyExit', (_run, [code]) => run.die(code | 0, 'process.reallyExit'));
  patch(process, 'abort', () => run.die(BY_SIGNAL + constants.signals.SIGABRT, 'process.abort'));
  patch(process, '_kill', (_run, [pid, number], original) =>
    signal(run, pid, number, () => original(pid, number)),
  );
  patch(process, 'setUncaughtExceptionCaptureCallback', (_run, [callback]) => {
    if (callback) run.refuse('capturing uncaught exceptions, as `domain` does,');
  });
  Object.defineProperty(process, Symbol.for('evsim.choose'), { value: run.choose.bind(run) });
  Object.defineProperty(performance, 'timeOrigin', { get: () => startOf(run), configurable: true });
}

/** What would escape the engine and make no async resource. Done before a run needs it. */
function installRefusals() {
  unordered.install((run, what) => run.refuse(what));
  for (const key of ['execve', 'getActiveResourcesInfo', '_getActiveHandles', '_getActiveRequests'])
    patch(process, key, (run) => run.refuse(`\`${key}\``));
  // A package's hook only carries a context along, which evsim's resources do as well as Node's.
  patch(require('node:async_hooks'), 'createHook', (run, values, original) =>
    isUsersCall() ? run.refuse('`createHook` of node:async_hooks') : original(...values),
  );
  const stamp = { get: Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp')?.get };
  // Node reads it to print an event.
  patch(stamp, 'get', (run) => (callerInNode() ? 0 : run.refuse("an event's `timeStamp`")));
  Object.defineProperty(Event.prototype, 'timeStamp', stamp);
  // Newer Nodes print the real one.
  patch(Event.prototype, /** @type {any} */ (inspect.custom), (_run, values, original, self) =>
    String(original.apply(self, values)).replace(/(timeStamp: (?:\S\[33m)?)[\d.]+/, '$10'),
  );
}

/** Each context of `vm` has a Date and a Math of its own. */
function installInContexts() {
  /** @type {WeakSet<object>} */
  const seen = new WeakSet();
  patch(vm.Script.prototype, 'runInContext', (_run, values, original, self) => {
    const [sandbox] = values;
    if (Object(sandbox) === sandbox && vm.isContext(sandbox) && !seen.has(sandbox)) {
      seen.add(sandbox);
      const realm = original.call(new vm.Script('this'), sandbox);
      if (typeof realm.Date?.UTC === 'function' && realm.Intl) installDates(realm);
      random.installInRealm(realm);
    }
    return original.apply(self, values);
  });
}

/** @param {ProgramRun} run */
function surround(run) {
  takeStreams(run);
  takeProcess(run);
}

module.exports = { installInContexts, installRefusals, surround };
