// Takes over a real timer or immediate that a run has started: through a function that was saved
// before the shims, from outside a runner's sandbox, or in one of Node's own modules.
//
// The caller keeps the real object, and a virtual twin does the waiting.
'use strict';
const { OWNER, aside, originalOf, realProcess } = require('../guest/patch.js');
const { callerInNode, frames } = require('../guest/places.js');
const { startImmediate, startTimer } = require('./timers.js');

/** @typedef {import('../guest/run.js').Run} Run */

const STAYS_REAL = /^node:internal\/test_runner|node_modules[\\/]((@vitest[\\/]runner|jest-circus|mocha)[\\/]|vitest[\\/]dist[\\/]chunks[\\/]run\.)/; // prettier-ignore

const nextTick = originalOf(realProcess.nextTick);
const afterNode = (/** @type {() => void} */ work) => aside(() => nextTick(work));

/** A runner's limit on a test is in real time, and Node's buffer of timings fills over many runs. */
function staysReal() {
  const stack = frames();
  const caller = stack[stack.findLastIndex((frame) => frame.getFileName() === 'node:timers') + 1];
  const file = caller?.getFileName() ?? '';
  if (file === 'node:internal/perf/observe') return caller.getFunctionName() === 'bufferResourceTiming'; // prettier-ignore
  return STAYS_REAL.test(file);
}

/** @type {(owner: object, key: PropertyKey, how: PropertyDescriptor) => void} */
const redefine = (owner, key, how) => void Object.defineProperty(owner, key, { ...how, configurable: true }); // prettier-ignore

/** @type {(run: Run, real: any) => void} */
function adoptImmediate(run, real) {
  /** @type {any} */
  const twin = startImmediate(run, real._onImmediate, real._argv ?? []);
  let isSpent = false;
  real._onImmediate = () => {};
  // This is the first thing that `clearImmediate` asks, also once Node has run the empty callback.
  redefine(real, '_destroyed', {
    get() {
      if (callerInNode() === 'node:timers') twin[Symbol.dispose]();
      return isSpent;
    },
    set: (value) => (isSpent = value),
  });
}

/** @type {(run: Run, real: any) => void} */
function adoptTimeout(run, real) {
  const { close, unref } = Object.getPrototypeOf(real);
  let callback = real._onTimeout;
  const values = real._timerArgs ?? [];
  const fire = () => {
    real._destroyed = !real._repeat;
    if (callback) Reflect.apply(callback, real, values);
  };
  const name = real._repeat ? 'setInterval' : 'setTimeout';
  const twin = startTimer(run, name, fire, real._idleTimeout, Boolean(real._repeat));
  if (!real.hasRef()) twin.unref();
  const methods = {
    hasRef: () => twin.hasRef(),
    ref: () => (twin.ref(), real),
    unref: () => (twin.unref(), real),
    refresh() {
      if (!callback) return real;
      // Node gives a socket's timer another length, and uses it again.
      twin._idleTimeout = real._idleTimeout;
      real._destroyed = false;
      twin.refresh();
      return real;
    },
    [Symbol.toPrimitive]: () => Number(twin),
  };
  for (const key of Reflect.ownKeys(methods))
    redefine(real, key, { value: Reflect.get(methods, key), writable: true });
  let isLeaving = false;
  // To clear a timer is to set this to null.
  redefine(real, '_onTimeout', {
    enumerable: true,
    get: () => callback,
    set(value) {
      if (isLeaving) return;
      callback = value;
      if (typeof value !== 'function') twin.close();
    },
  });
  // Node has yet to put it in its own list, from which it must be taken again.
  afterNode(() => {
    const { _destroyed, _idleTimeout } = real;
    isLeaving = true;
    close.call(real);
    isLeaving = false;
    unref.call(real);
    Object.assign(real, { _destroyed, _idleTimeout });
  });
}

/**
 * What takes over a new resource, if it is one of these.
 * @type {(type: string, resource: any) => ((run: Run) => void) | undefined}
 */
function adopterOfTimer(type, resource) {
  if (type !== 'Timeout' && type !== 'Immediate') return undefined;
  return (run) => {
    resource[OWNER] = null;
    if (aside(staysReal)) return;
    if (type === 'Timeout') adoptTimeout(run, resource);
    else adoptImmediate(run, resource);
  };
}

module.exports = { adopterOfTimer };
