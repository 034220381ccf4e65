// Node's `events` module.
'use strict';

const errors = require('./errors');
const { withhold } = require('./unmodelled');

/** @typedef {string | symbol} Name */

/** @type {WeakMap<object, Map<Name, any[]>>} A list is replaced, never changed, during an emit. */
const tables = new WeakMap();
/** @type {WeakMap<object, number>} */
const limits = new WeakMap();

/** @param {object} emitter */
function tableOf(emitter) {
  const table = tables.get(emitter) ?? new Map();
  tables.set(emitter, table);
  return table;
}

/** @type {(emitter: object, name: Name) => any[]} */
const listOf = (emitter, name) => tableOf(emitter).get(name) ?? [];

/**
 * A function and no class, since older code calls it on an object of its own.
 * @type {any}
 * @param {{captureRejections?: boolean}} [options]
 */
const EventEmitter = function EventEmitter(options) {
  if (options?.captureRejections) host.refuse('`captureRejections` is not modelled');
};

/** @type {(emitter: any, name: Name, listener: any, goesFirst: boolean) => object} */
function add(emitter, name, listener, goesFirst) {
  errors.needFunction(listener, 'listener');
  if (tableOf(emitter).has('newListener'))
    emitter.emit('newListener', name, Reflect.get(listener, 'listener') ?? listener);
  const list = listOf(emitter, name);
  if (goesFirst) tableOf(emitter).set(name, [listener, ...list]);
  else if (list.push(listener) === 1) tableOf(emitter).set(name, list);
  return emitter;
}

/** @type {(emitter: any, name: Name, listener: Callback) => Callback} */
function forOneCall(emitter, name, listener) {
  errors.needFunction(listener, 'listener');
  let hasRun = false;
  /** @type {Callback} */
  const wrapper = (...values) => {
    if (hasRun) return undefined;
    hasRun = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, values);
  };
  return Object.assign(wrapper, { listener });
}

/** @type {Record<string, Callback> & ThisType<any>} */
const methods = {
  on(name, listener) {
    return add(this, name, listener, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  once(name, listener) {
    return this.on(name, forOneCall(this, name, listener));
  },
  prependOnceListener(name, listener) {
    return this.prependListener(name, forOneCall(this, name, listener));
  },
  removeListener(name, listener) {
    errors.needFunction(listener, 'listener');
    const list = listOf(this, name);
    const index = list.findLastIndex((it) => it === listener || it.listener === listener);
    if (index < 0) return this;
    if (list.length === 1) tableOf(this).delete(name);
    else tableOf(this).set(name, list.toSpliced(index, 1));
    if (tableOf(this).has('removeListener'))
      this.emit('removeListener', name, list[index].listener ?? listener);
    return this;
  },
  removeAllListeners(...names) {
    const others = this.eventNames().filter((/** @type {Name} */ it) => it !== 'removeListener');
    for (const name of names.length > 0 ? [names[0]] : [...others, 'removeListener'])
      for (const listener of listOf(this, name).toReversed()) this.removeListener(name, listener);
    return this;
  },
  emit(name, ...values) {
    const list = listOf(this, name);
    if (name === 'error' && list.length === 0) {
      if (values[0] instanceof Error) throw values[0];
      const shown = require('./inspect').inspect(values[0]);
      throw errors.codedError('ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`);
    }
    const count = list.length;
    for (let i = 0; i < count; i++) list[i].apply(this, values);
    return count > 0;
  },
  listeners(name) {
    return listOf(this, name).map((it) => it.listener ?? it);
  },
  rawListeners(name) {
    return [...listOf(this, name)];
  },
  listenerCount(name) {
    return listOf(this, name).length;
  },
  eventNames() {
    return [...tableOf(this).keys()];
  },
  setMaxListeners(limit) {
    limits.set(this, limit);
    return this;
  },
  getMaxListeners() {
    return limits.get(this) ?? EventEmitter.defaultMaxListeners;
  },
};
Object.assign(EventEmitter.prototype, methods, {
  addListener: methods.on,
  off: methods.removeListener,
});

/**
 * Listens to an emitter or an EventTarget for `name`, and for what would end the wait.
 * @param {any} source
 * @param {Name} name
 * @param {any} signal
 * @param {(values: unknown[]) => void} onEvent
 * @param {Callback} onError
 * @returns {() => void} What stops it.
 */
function subscribe(source, name, signal, onEvent, onError) {
  const isEmitter = typeof source.on === 'function';
  /** @type {Callback} */
  const listener = (...values) => onEvent(values);
  const onAbort = () => onError(new errors.AbortError(signal));
  const hearsErrors = isEmitter && name !== 'error';
  source[isEmitter ? 'on' : 'addEventListener'](name, listener);
  if (hearsErrors) source.on('error', onError);
  signal?.addEventListener('abort', onAbort);
  return () => {
    source[isEmitter ? 'removeListener' : 'removeEventListener'](name, listener);
    if (hearsErrors) source.removeListener('error', onError);
    signal?.removeEventListener('abort', onAbort);
  };
}

/**
 * It is async, as in Node, so the result takes two more microtasks than the promise inside.
 * @type {(source: unknown, name: Name, options?: {signal?: any}) => Promise<unknown>}
 */
async function once(source, name, { signal } = {}) {
  if (signal?.aborted) throw new errors.AbortError(signal);
  return new Promise((resolve, reject) => {
    /** @type {(settle: Callback) => Callback} */
    const ending = (settle) => (value) => {
      stop();
      settle(value);
    };
    const stop = subscribe(source, name, signal, ending(resolve), ending(reject));
  });
}

/** @type {(source: unknown, name: Name, options?: {signal?: any, close?: unknown}) => object} */
function on(source, name, { signal, close } = {}) {
  if (close) host.refuse('the `close` option of `events.on` is not modelled');
  if (signal?.aborted) throw new errors.AbortError(signal);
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
    isOver = true;
    for (const reader of readers.splice(0)) reader.resolve(done);
    return Promise.resolve(done);
  }
  const stop = subscribe(
    source,
    name,
    signal,
    (value) =>
      readers.length > 0 ? readers.shift()?.resolve({ value, done: false }) : unread.push(value),
    (error) => {
      if (readers.length > 0) readers.shift()?.reject(error);
      else failure.push(error);
      end();
    },
  );
  function next() {
    if (unread.length > 0) return Promise.resolve({ value: unread.shift(), done: false });
    if (failure.length > 0) return Promise.reject(failure.pop());
    return isOver ? end() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
  }
  const iterator = { next, return: end, [Symbol.asyncIterator]: () => iterator };
  return iterator;
}

Object.assign(EventEmitter, {
  EventEmitter,
  once,
  on,
  defaultMaxListeners: 10,
  setMaxListeners() {},
});
module.exports = withhold(
  EventEmitter,
  'events.',
  'EventEmitterAsyncResource() addAbortListener() captureRejections errorMonitor getEventListeners()',
);
