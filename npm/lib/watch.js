// What is watched while any call of everyOrder is in progress, and let go after the last: async
// resources, errors that reach the process, and output.
'use strict';
const { createHook, executionAsyncResource } = require('node:async_hooks');
const net = require('node:net');
const { escapeBy } = require('../guest/escapes.js');
const { OWNER, aside, context, currentRun, realProcess } = require('../guest/patch.js');

/** @typedef {import('./test-run.js').TestRun} TestRun */
/** @typedef {import('./session.js').Session} Session */
/** @typedef {(run: TestRun, values: any[], callThrough: () => any) => any} Handler */

/** @type {WeakMap<object, Session>} */
const sessions = new WeakMap();
let watchers = 0;
/** @type {(() => void)[]} */
const undoings = [];

const hook = createHook({
  /** @param {any} resource */
  init(_id, type, _trigger, resource) {
    const run = currentRun();
    if (!run) {
      if (context.stepping) resource[OWNER] = null;
      return;
    }
    resource[OWNER] = run;
    if (type === 'PROMISE') return sessions.get(run)?.notePromise(resource);
    const escape = escapeBy(type, resource);
    if (escape && type === 'Timeout') sessions.get(run)?.strayTimers.push(resource);
    run.notice(escape);
  },
  before() {
    if (context.stepping || context.isAside) return;
    const resource = /** @type {any} */ (executionAsyncResource());
    const run = resource[OWNER];
    if (run && !run.isHeld) sessions.get(run)?.noteResumed(resource);
  },
});

/** Until the watch ends, has `handler` take the calls of a run. @type {(owner: any, key: string, handler: Handler, runOf?: (values: any[]) => any) => void} */
function intercept(owner, key, handler, runOf = currentRun) {
  const before = Object.getOwnPropertyDescriptor(owner, key);
  const standIn = new Proxy(owner[key], {
    apply(original, self, values) {
      const run = runOf(values);
      const callThrough = () => Reflect.apply(original, self, values);
      return run ? handler(run, values, callThrough) : callThrough();
    },
  });
  owner[key] = standIn;
  undoings.push(() => {
    if (owner[key] !== standIn) return;
    if (before) Object.defineProperty(owner, key, before);
    else delete owner[key];
  });
}

/** The runner's own listeners would end the test. @type {Handler} */
function takeError(run, [event, error], callThrough) {
  if (event === 'unhandledRejection') run.fail(error, 'rejection');
  else if (event === 'uncaughtException') run.fail(error, 'uncaught');
  else if (event !== 'uncaughtExceptionMonitor' && event !== 'rejectionHandled')
    return aside(callThrough);
  run.isCutShort ||= event === 'uncaughtException';
  return true;
}

function start() {
  intercept(realProcess, 'emit', takeError, ([event, , promise]) =>
    event === 'unhandledRejection' ? (context.stepping ?? promise?.[OWNER]) : context.stepping,
  );
  // A body is run hundreds of times. What it prints is shown for the run that fails.
  for (const key of ['debug', 'error', 'info', 'log', 'warn']) {
    const isSpy = 'mock' in Reflect.get(console, key);
    intercept(console, key, (run, values, callThrough) => {
      run.print(values);
      if (isSpy) aside(callThrough);
    });
  }
  for (const stream of [realProcess.stdout, realProcess.stderr]) {
    intercept(stream, 'write', (run, values) => {
      run.print([String(values[0]).replace(/\n$/, '')]);
      if (typeof values.at(-1) === 'function') process.nextTick(values.at(-1));
      return true;
    });
  }
  // A socket that was open already makes no resource.
  intercept(net.Socket.prototype, 'write', (run, _values, callThrough) => {
    run.refuse('a write to a socket');
    return callThrough();
  });
  hook.enable();
}

/** Returns what ends this watch. */
function watch() {
  if (watchers++ === 0) start();
  return () => {
    if (--watchers > 0) return;
    hook.disable();
    for (const undo of undoings.splice(0).reverse()) undo();
  };
}

module.exports = { sessions, watch };
