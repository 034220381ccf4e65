// What is watched while any call of everyOrder is in progress, and let go after the last: async
// resources, errors that reach the process, and output.
'use strict';
const { AsyncResource, createHook, executionAsyncResource } = require('node:async_hooks');
const net = require('node:net');
const { promiseHooks } = require('node:v8');
const vm = require('node:vm');
const { escapeBy } = require('../shims/escapes.js');
const { OWNER, PROMISED, aside, context, currentRun, realProcess } = require('../guest/patch.js');
const { callerInNode } = require('../guest/places.js');
const { isOrdered } = require('../shims/net/index.js');
const { currentWork, isCalledByUser } = require('./operation.js');

/** @typedef {import('./test-run.js').TestRun} TestRun */
/** @typedef {(run: TestRun, values: any[], callThrough: () => any) => any} Handler */

const testRun = () => /** @type {TestRun | undefined} */ (currentRun());

let watchers = 0;
/** While a stack is being put into words, no other can be taken. */
let isFormatting = false;
/** @type {(() => void)[]} */
const undoings = [];

const hook = createHook({
  /** @param {any} resource */
  init(_id, type, _trigger, resource) {
    const run = testRun();
    if (!run) {
      if (context.stepping) resource[OWNER] = null;
      else if (!(resource instanceof AsyncResource)) currentWork()?.noteResource(type, resource);
      return;
    }
    resource[OWNER] = run;
    if (type === 'PROMISE') return run.session.notePromise(resource);
    const escape = escapeBy(type, resource);
    if (escape && type === 'Timeout') run.session.timers.add(resource);
    run.notice(escape);
  },
  before() {
    if (context.stepping || context.isAside) return;
    const resource = /** @type {any} */ (executionAsyncResource());
    const run = resource[OWNER];
    run?.noteResumed(resource);
  },
});

/** Hears of each `await` and `then`. @type {(promise: object, parent: any) => void} */
function noteChained(promise, parent) {
  if (!parent) return;
  if (parent[PROMISED]) parent[PROMISED].isAwaited = true;
  const owner = parent[OWNER];
  if (!context.stepping || owner === null) return;
  if (owner === context.stepping) owner.session.inheritPlace(promise, parent);
  else testRun()?.noteForeign(parent);
}

/** Until the watch ends, has `handler` take the calls of a run. @type {(owner: any, key: string, handler: Handler, runOf?: (values: any[], self: any) => any) => void} */
function intercept(owner, key, handler, runOf = currentRun) {
  const before = Object.getOwnPropertyDescriptor(owner, key);
  const standIn = new Proxy(owner[key], {
    apply(original, self, values) {
      const run = runOf(values, self);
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

/** A tick that throws would leave the rest of the drain for a time when the run has no step. @type {Handler} */
function guardTick(run, values, callThrough) {
  const [callback] = values;
  if (typeof callback !== 'function') return callThrough();
  values[0] = (/** @type {unknown[]} */ ...given) => {
    try {
      callback(...given);
    } catch (error) {
      run.fail(error, 'uncaught');
    }
  };
  return callThrough();
}

/** What a fake decides by chance must be sampled and replayed too. @type {Handler} */
function drawInRun(run, _values, callThrough) {
  const { stepping, isAside } = context;
  Object.assign(context, { stepping: run, isAside: false });
  try {
    return callThrough();
  } finally {
    Object.assign(context, { stepping, isAside });
  }
}

/** A runner's source maps read files and, to sort them, draw random numbers. @type {Handler} */
function formatAside(_run, _values, callThrough) {
  isFormatting = true;
  try {
    return aside(callThrough);
  } finally {
    isFormatting = false;
  }
}

function start() {
  // Jest gives tests an Error of their own.
  for (const owner of new Set([Error, vm.runInThisContext('Error')]))
    if (owner.prepareStackTrace) intercept(owner, 'prepareStackTrace', formatAside, () => true);
  intercept(
    Math,
    'random',
    drawInRun,
    () => !isFormatting && currentWork() && isCalledByUser() && currentWork()?.run,
  );
  for (const owner of new Set([realProcess, process])) intercept(owner, 'nextTick', guardTick);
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
  // A pipe that was open already makes no resource.
  const refuseWrite = /** @type {Handler} */ (
    (run, _values, callThrough) => (run.refuse('a write to a pipe'), callThrough())
  );
  intercept(net.Socket.prototype, 'write', refuseWrite, (_values, socket) => {
    const operation = currentWork();
    if (operation) operation.isReal = true;
    if (!isOrdered(socket)) return currentRun();
    operation?.noteSocket(socket._host ?? socket.remoteAddress);
  });
  const connect = /** @type {Handler} */ ((_run, _values, callThrough) => callThrough());
  intercept(net.Socket.prototype, 'connect', connect, () => currentWork()?.noteSocket(undefined));
  context.clockOf = () => {
    const operation = currentWork();
    return operation && !isFormatting && !operation.isReal && !callerInNode()
      ? operation.run
      : undefined;
  };
  hook.enable();
  undoings.push(/** @type {() => void} */ (promiseHooks.onInit(noteChained)), () => {
    hook.disable();
    context.clockOf = undefined;
  });
}

/** Returns what ends this watch. */
function watch() {
  if (watchers++ === 0) start();
  return () => {
    if (--watchers > 0) return;
    for (const undo of undoings.splice(0).reverse()) undo();
  };
}

module.exports = { watch };
