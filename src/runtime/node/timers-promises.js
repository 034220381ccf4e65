// Node's timers/promises.
'use strict';

const { AbortError, needType, wrongType } = require('../errors');
const timers = require('../web/timers');
const { complete } = require('../unmodelled');

/** @typedef {{signal?: any, ref?: boolean}} Options */

/** @type {(signal: any, react: () => void) => () => void} */
const whenAborted = (signal, react) =>
  signal ? require('../web/abort').whenAborted(signal, react) : () => {};

/** Throws if the wait cannot begin. @type {(delay: unknown, options: Options) => Options} */
function check(delay, options) {
  const isStrict = host.nodeMajor > 20;
  if (isStrict && delay !== undefined) needType(delay, 'number', 'delay');
  if (typeof options !== 'object' || options === null || (isStrict && Array.isArray(options)))
    throw wrongType('options', 'object', options);
  const { signal, ref = true } = options;
  if (signal !== undefined) require('../web/abort').needSignal(signal, 'options.signal');
  needType(ref, 'boolean', 'options.ref');
  if (signal?.aborted) throw new AbortError(signal);
  return { signal, ref };
}

/**
 * @param {(resolve: Callback) => {unref(): unknown}} start
 * @param {(handle: unknown) => void} clear
 * @param {unknown} delay
 * @param {Options} options
 */
function wait(start, clear, delay, options) {
  /** @type {(() => void) | undefined} */
  let forget;
  const waited = new Promise((resolve, reject) => {
    const { signal, ref } = check(delay, options);
    const handle = start(resolve);
    if (!ref) handle.unref();
    if (!signal) return;
    forget = whenAborted(signal, () => {
      clear(handle);
      reject(new AbortError(signal));
    });
  });
  if (!forget) return waited;
  // Node passes the result through two more promises, which takes microtasks that scripts can see.
  return new Promise((resolve, reject) => {
    waited.then().finally(forget).then(resolve, reject);
  });
}

/** @type {(delay?: unknown, value?: unknown, options?: Options) => Promise<unknown>} */
const setTimeout = (delay, value, options = {}) =>
  wait((resolve) => timers.setTimeout(resolve, delay, value), timers.clearTimeout, delay, options);

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
const setImmediate = (value, options = {}) =>
  wait((resolve) => timers.setImmediate(resolve, value), timers.clearImmediate, 0, options);

/**
 * @param {unknown} delay
 * @param {unknown} value
 * @param {Options} options
 */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = check(delay, options);
  let unread = 0;
  /** @type {Callback | undefined} */
  let wake;
  const interval = timers.setInterval(() => {
    unread++;
    wake?.();
    wake = undefined;
  }, delay);
  const cancel = () => {
    timers.clearInterval(interval);
    wake?.(Promise.reject(new AbortError(signal)));
    wake = undefined;
  };
  if (!ref) interval.unref();
  const forget = whenAborted(signal, cancel);
  try {
    while (!signal?.aborted) {
      if (unread === 0) await new Promise((resolve) => (wake = resolve));
      for (; unread > 0; unread--) yield value;
    }
    throw new AbortError(signal);
  } finally {
    timers.clearInterval(interval);
    forget();
  }
}

class Scheduler {
  constructor() {
    require('../web/interfaces').needHost(undefined);
  }
  /** @type {(delay: unknown, options?: Options) => Promise<unknown>} */
  wait(delay, options) {
    needScheduler(this);
    return setTimeout(delay, undefined, options);
  }
  yield() {
    needScheduler(this);
    return setImmediate();
  }
}
const scheduler = Object.create(Scheduler.prototype);

/** @param {unknown} receiver */
const needScheduler = (receiver) =>
  require('../web/interfaces').needReceiver(receiver, scheduler, 'Scheduler');

module.exports = complete(
  { setTimeout, setImmediate, setInterval, scheduler },
  'node:timers/promises',
);
