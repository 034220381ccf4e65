// The waits of Node's timers/promises, for every guest. Each takes as many microtasks as Node's does.
'use strict';

const { Immediate, Timeout, clearImmediate, clearTimeout } = require('./timer-handles');

/** @typedef {import('./timer-handles').Callable} Callable */
/** @typedef {{ signal?: any, ref?: boolean }} Options */

/**
 * What a guest provides. `whenAborted` listens as Node's own code does, whom no other listener can
 * stop, and returns what undoes that. Early releases of Node 20 are not `isStrict` with arguments.
 * @typedef {import('./timer-handles').Loop & {
 *   whenAborted: (signal: any, react: () => void) => () => void,
 *   isStrict: boolean,
 *   abortError: (signal: any) => Error,
 * }} Loop
 */

/**
 * The argument that Node would reject, if there is one. The waits below take only sound ones.
 * @type {(loop: Loop, delay: unknown, options: any, repeats?: boolean) => [name: string, wanted: string, value: unknown] | undefined}
 */
function wrongArgument(loop, delay, options, repeats = false) {
  const { isStrict } = loop;
  if (isStrict && delay !== undefined && typeof delay !== 'number')
    return ['delay', 'number', delay];
  if (
    typeof options !== 'object' ||
    options === null ||
    ((isStrict || repeats) && Array.isArray(options))
  )
    return ['options', 'object', options];
  const { signal, ref = true } = options;
  if (signal !== undefined && !(typeof signal === 'object' && signal && 'aborted' in signal))
    return ['options.signal', 'AbortSignal', signal];
  return typeof ref === 'boolean' ? undefined : ['options.ref', 'boolean', ref];
}

/**
 * @param {Loop} loop
 * @param {(resolve: Callable) => { unref(): unknown }} start
 * @param {(loop: Loop, handle: unknown) => unknown} clear
 * @param {Options} options
 */
function wait(loop, start, clear, { signal, ref = true }) {
  if (signal?.aborted) return Promise.reject(loop.abortError(signal));
  /** @type {(() => void) | undefined} */
  let forget;
  const waited = new Promise((resolve, reject) => {
    const handle = start(resolve);
    if (!ref) handle.unref();
    if (!signal) return;
    forget = loop.whenAborted(signal, () => {
      clear(loop, handle);
      reject(loop.abortError(signal));
    });
  });
  if (!forget) return waited;
  // Node passes the result through two more promises, which takes microtasks that scripts can see.
  return new Promise((resolve, reject) => {
    waited.then().finally(forget).then(resolve, reject);
  });
}

/** @type {(loop: Loop, delay: unknown, value: unknown, options: Options) => Promise<unknown>} */
function setTimeout(loop, delay, value, options) {
  /** @param {Callable} resolve */
  const start = (resolve) => new Timeout(loop, 'setTimeout', resolve, delay, [value], false);
  return wait(loop, start, clearTimeout, options);
}

/** @type {(loop: Loop, value: unknown, options: Options) => Promise<unknown>} */
const setImmediate = (loop, value, options) =>
  wait(loop, (resolve) => new Immediate(loop, resolve, [value]), clearImmediate, options);

/** @type {(loop: Loop, delay: unknown, value: unknown, options: Options) => AsyncGenerator<unknown>} */
async function* setInterval(loop, delay, value, { signal, ref = true }) {
  if (signal?.aborted) throw loop.abortError(signal);
  let unread = 0;
  /** @type {Callable | undefined} */
  let wake;
  const beat = () => {
    unread++;
    wake?.();
    wake = undefined;
  };
  const interval = new Timeout(loop, 'setInterval', () => beat(), delay, [], true);
  if (!ref) interval.unref();
  const forget = loop.whenAborted(signal, () => {
    interval.close();
    wake?.(Promise.reject(loop.abortError(signal)));
    wake = undefined;
  });
  try {
    while (!signal?.aborted) {
      if (unread === 0) await new Promise((resolve) => (wake = resolve));
      for (; unread > 0; unread--) yield value;
    }
    throw loop.abortError(signal);
  } finally {
    interval.close();
    forget();
  }
}

module.exports = { setImmediate, setInterval, setTimeout, wrongArgument };
