// Node's timers/promises.
'use strict';

const { AbortError, wrongType } = require('./errors');
const timers = require('./timers');

/** @typedef {{signal?: any, ref?: boolean}} Options */

/**
 * @param {(resolve: Callback) => {unref(): unknown}} start
 * @param {(handle: unknown) => void} clear
 * @param {Options} options
 */
function wait(start, clear, { signal, ref = true }) {
  if (signal?.aborted) return Promise.reject(new AbortError(signal));
  let cancel = () => {};
  const waited = new Promise((resolve, reject) => {
    const handle = start(resolve);
    if (!ref) handle.unref();
    cancel = () => {
      clear(handle);
      reject(new AbortError(signal));
    };
  });
  if (!signal) return waited;
  signal.addEventListener('abort', cancel);
  // Node passes the result through two more promises, which takes microtasks that scripts can see.
  return new Promise((resolve, reject) => {
    waited
      .then()
      .finally(() => signal.removeEventListener('abort', cancel))
      .then(resolve, reject);
  });
}

/** @type {(delay?: unknown, value?: unknown, options?: Options) => Promise<unknown>} */
const setTimeout = (delay, value, options = {}) =>
  host.name === 'node' && delay !== undefined && typeof delay !== 'number'
    ? Promise.reject(wrongType('delay', 'number', delay))
    : wait((resolve) => timers.setTimeout(resolve, delay, value), timers.clearTimeout, options);

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
const setImmediate = (value, options = {}) =>
  wait((resolve) => timers.setImmediate(resolve, value), timers.clearImmediate, options);

/**
 * @param {unknown} delay
 * @param {unknown} value
 * @param {Options} options
 */
async function* setInterval(delay, value, { signal, ref = true } = {}) {
  if (signal?.aborted) throw new AbortError(signal);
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
  signal?.addEventListener('abort', cancel, { once: true });
  try {
    while (!signal?.aborted) {
      if (unread === 0) await new Promise((resolve) => (wake = resolve));
      for (; unread > 0; unread--) yield value;
    }
    throw new AbortError(signal);
  } finally {
    timers.clearInterval(interval);
    signal?.removeEventListener('abort', cancel);
  }
}

const scheduler = {
  /** @type {(delay: unknown, options?: Options) => Promise<unknown>} */
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
