// The functions of Node's `events` module that wait: `once`, `on` and `addAbortListener`.
'use strict';

const errors = require('../errors');
const { refuseUse } = require('../unmodelled');

/** @typedef {string | symbol} Name */

/** @type {(signal: any, react: Callback) => () => void} */
const whenAborted = (signal, react) => require('../web/abort').whenAborted(signal, react);

/** @type {(signal: any, name: string) => void} */
function needSignal(signal, name) {
  if (typeof signal !== 'object' || !('aborted' in Object(signal)))
    throw errors.wrongType(name, 'AbortSignal', signal);
}

/** @param {any} options */
function signalIn(options) {
  if (Object(options) !== options && host.nodeMajor <= 20) refuseUse('waiting with such options');
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw errors.wrongType('options', 'object', options);
  const { signal } = options;
  if (signal !== undefined) needSignal(signal, 'options.signal');
  if (signal?.aborted) throw new errors.AbortError(signal);
  return signal;
}

/**
 * Listens to an emitter or an EventTarget for `name`, and for what would end the wait.
 * @param {any} source
 * @param {Name} name
 * @param {any} signal
 * @param {(values: unknown[]) => void} onEvent
 * @param {Callback} onError
 * @param {boolean} [once]
 * @returns {() => void} What stops it.
 */
function subscribe(source, name, signal, onEvent, onError, once = false) {
  const isEmitter = typeof source?.on === 'function';
  if (!isEmitter && typeof source?.addEventListener !== 'function')
    throw errors.wrongType('emitter', 'EventEmitter', source);
  /** @type {Callback} */
  const listener = (...values) => onEvent(values);
  const onAbort = () => onError(new errors.AbortError(signal));
  const hearsErrors = isEmitter && name !== 'error';
  const add = once ? 'once' : 'on';
  if (isEmitter) source[add](name, listener);
  else source.addEventListener(name, listener, once ? { once } : undefined);
  if (hearsErrors) source[add]('error', onError);
  const forget = signal && whenAborted(signal, onAbort);
  return () => {
    source[isEmitter ? 'removeListener' : 'removeEventListener'](name, listener);
    if (hearsErrors) source.removeListener('error', onError);
    forget?.();
  };
}

/**
 * It is async, as in Node, so the result takes two more microtasks than the promise inside.
 * @type {(source: unknown, name: Name, options?: {signal?: any}) => Promise<unknown>}
 */
async function once(source, name, options = {}) {
  const signal = signalIn(options);
  return new Promise((resolve, reject) => {
    /** @type {(settle: Callback) => Callback} */
    const ending = (settle) => (value) => {
      stop();
      settle(value);
    };
    const stop = subscribe(source, name, signal, ending(resolve), ending(reject), true);
  });
}

/** @type {(source: any, name: Name, options?: Record<string, any>) => object} */
function on(source, name, options = {}) {
  const signal = signalIn(options);
  if (Object.keys(options).some((key) => /water/i.test(key)))
    refuseUse('a water mark for `events.on`');
  /** @type {Name[]} */
  const closers = (host.nodeMajor >= 20 && options.close) || [];
  const done = { value: undefined, done: true };
  /** @type {unknown[]} */
  const unread = [];
  /** @type {{resolve: Callback, reject: Callback}[]} */
  const readers = [];
  /** @type {unknown[]} */
  const failure = [];
  let isOver = false;
  function end() {
    stop();
    for (const closer of closers) source.removeListener(closer, end);
    isOver = true;
    for (const reader of readers.splice(0)) reader.resolve(done);
    return Promise.resolve(done);
  }
  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift()?.reject(error);
    else failure.push(error);
    end();
  }
  /** @param {unknown} value */
  const take = (value) =>
    readers.length > 0 ? readers.shift()?.resolve({ value, done: false }) : unread.push(value);
  const stop = subscribe(source, name, signal, take, fail);
  for (const closer of closers) source.on(closer, end);
  function next() {
    if (unread.length > 0) return Promise.resolve({ value: unread.shift(), done: false });
    if (failure.length > 0) return Promise.reject(failure.pop());
    return isOver ? end() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
  }
  /** @param {unknown} error */
  function abandon(error) {
    if (!(error instanceof Error)) throw errors.wrongType('error', 'Error', error);
    fail(error);
  }
  const iterator = { next, return: end, throw: abandon, [Symbol.asyncIterator]: () => iterator };
  return iterator;
}

/** @type {(signal: any, listener: Callback) => object} */
function addAbortListener(signal, listener) {
  needSignal(signal, 'signal');
  errors.needFunction(listener, 'listener');
  if (signal.aborted) host.queueMicrotask(() => listener());
  return {
    [Reflect.get(Symbol, 'dispose')]: signal.aborted ? () => {} : whenAborted(signal, listener),
  };
}

module.exports = { addAbortListener, on, once };
