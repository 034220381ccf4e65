// Node's `events` module. Packages read `_events`, so the listeners are kept as Node keeps them: under
// each name a function, or a list of two or more.
'use strict';

const shared = require('./listening');
const { complete, defineLazily, refuseUse } = require('../unmodelled');

/** @typedef {string | symbol} Name */

const errorMonitor = Symbol('events.errorMonitor');

/** @param {unknown} listener */
function needListener(listener) {
  if (typeof listener !== 'function')
    throw require('../errors').wrongType('listener', 'function', listener);
}

/** @type {(limit: any, name: string) => number} */
function checkedLimit(limit, name) {
  const errors = require('../errors');
  errors.needType(limit, 'number', name);
  if (limit >= 0) return limit;
  throw errors.outOfRange(name, '>= 0', limit);
}

/** @type {(emitter: any, name: Name) => any[]} A copy. */
function listOf(emitter, name) {
  const held = emitter._events?.[name] ?? [];
  return typeof held === 'function' ? [held] : [...held];
}

/** @param {any} emitter */
function empty(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @type {(emitter: any, name: Name) => void} */
function forget(emitter, name) {
  if (--emitter._eventsCount === 0) empty(emitter);
  else delete emitter._events[name];
  emitter[shared.CHANGED]?.();
}

/**
 * @this {any}
 * @param {{captureRejections?: boolean}} [options]
 */
function start(options) {
  if (options?.captureRejections) refuseUse('`captureRejections`');
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events)
    empty(this);
  this._maxListeners ||= undefined;
}

/** @type {any} A function and no class, since older code calls it on an object of its own. */
const EventEmitter = Object.defineProperty(start, 'name', { value: 'EventEmitter' });

/** @type {(emitter: any, type: Name, list: any[]) => void} */
function warnOfLeak(emitter, type, list) {
  const limit = emitter._maxListeners ?? shared.usualLimit;
  if (limit === 0 || list.length <= limit || Reflect.get(list, 'warned')) return;
  Reflect.set(list, 'warned', true);
  const whose = require('./inspect').inspect(emitter, { depth: -1 });
  const message =
    `Possible EventEmitter memory leak detected. ${list.length} ${String(type)} listeners added to ` +
    `${whose}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  const facts = { name: 'MaxListenersExceededWarning', emitter, type, count: list.length };
  require('./warnings').warn(Object.assign(new Error(message), facts));
}

/** @type {(emitter: any, name: Name, listener: any, goesFirst: boolean) => object} */
function add(emitter, name, listener, goesFirst) {
  needListener(listener);
  if (emitter._events === undefined) empty(emitter);
  if (emitter._events.newListener) emitter.emit('newListener', name, listener.listener ?? listener);
  const held = emitter._events[name];
  if (held === undefined) {
    emitter._events[name] = listener;
    emitter._eventsCount++;
    emitter[shared.CHANGED]?.(name);
    return emitter;
  }
  const list = (emitter._events[name] = typeof held === 'function' ? [held] : held);
  list[goesFirst ? 'unshift' : 'push'](listener);
  warnOfLeak(emitter, name, list);
  return emitter;
}

/** @type {(emitter: any, name: Name, listener: Callback) => Callback} */
function forOneCall(emitter, name, listener) {
  needListener(listener);
  let hasRun = false;
  /** @type {Callback} */
  const wrapper = (...values) => {
    if (hasRun) return undefined;
    emitter.removeListener(name, wrapper);
    hasRun = true;
    return Reflect.apply(listener, emitter, values);
  };
  return Object.assign(wrapper, { listener });
}

/** @param {unknown} value */
function unheard(value) {
  if (value instanceof Error) return value;
  let shown;
  try {
    shown = require('./inspect').inspect(value);
  } catch {
    shown = value;
  }
  const message = `Unhandled error. (${shown})`;
  return Object.assign(require('../errors').codedError('ERR_UNHANDLED_ERROR', message), {
    context: value,
  });
}

/** @type {Record<string, Callback> & ThisType<any>} */
const methods = {
  addListener(name, listener) {
    return add(this, name, listener, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  once(name, listener) {
    this.on(name, forOneCall(this, name, listener));
    return this;
  },
  prependOnceListener(name, listener) {
    this.prependListener(name, forOneCall(this, name, listener));
    return this;
  },
  removeListener(name, listener) {
    needListener(listener);
    const list = listOf(this, name);
    const index = list.findLastIndex((it) => it === listener || it.listener === listener);
    if (index < 0) return this;
    if (list.length === 1) {
      forget(this, name);
    } else if (list.length === 2) this._events[name] = list[1 - index];
    else this._events[name].splice(index, 1);
    const unwraps = list.length === 1 || host.nodeMajor >= 26;
    if (this._events.removeListener)
      this.emit('removeListener', name, (unwraps && list[index].listener) || listener);
    return this;
  },
  removeAllListeners(only) {
    const all = methods.eventNames.call(this);
    const others = all.filter((/** @type {Name} */ it) => it !== 'removeListener');
    for (const name of arguments.length > 0 ? [only] : [...others, 'removeListener']) {
      if (this._events?.removeListener) {
        for (const listener of listOf(this, name).reverse()) this.removeListener(name, listener);
      } else if (this._events?.[name] !== undefined) forget(this, name);
    }
    return this;
  },
  emit(name, ...values) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...values);
    const list = listOf(this, name);
    if (name === 'error' && list.length === 0) throw unheard(values[0]);
    for (const listener of list) Reflect.apply(listener, this, values);
    return list.length > 0;
  },
  listeners(name) {
    return listOf(this, name).map((it) => it.listener ?? it);
  },
  rawListeners(name) {
    return listOf(this, name);
  },
  listenerCount(name, listener) {
    return listOf(this, name).filter(
      (it) => listener == null || [it, it.listener].includes(listener),
    ).length;
  },
  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
  setMaxListeners(limit) {
    this._maxListeners = checkedLimit(limit, 'setMaxListeners');
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? shared.usualLimit;
  },
};
Object.assign(EventEmitter.prototype, methods, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  on: methods.addListener,
  off: methods.removeListener,
});

/**
 * An emitter, or what stands for an EventTarget as one.
 * @type {(source: any, name?: string) => any}
 */
function asEmitter(source, name = 'emitter') {
  if (source instanceof EventEmitter) return source;
  const { isTarget, listenersOf, stateOf } = require('../web/events');
  if (!isTarget(source) && typeof source?.listeners === 'function') return source;
  if (!isTarget(source))
    throw require('../errors').wrongType(name, 'EventEmitter or EventTarget', source);
  return {
    listeners: (/** @type {string} */ type) => listenersOf(source, type),
    listenerCount: (/** @type {string} */ type) => listenersOf(source, type).length,
    getMaxListeners: () => stateOf(source).limit,
    setMaxListeners: (/** @type {number} */ limit) =>
      Object.assign(stateOf(source), { limit, hasWarned: false }),
  };
}

/** @type {Record<string, Callback>} */
const statics = {
  getEventListeners: (source, name) => asEmitter(source).listeners(name),
  getMaxListeners: (source) => asEmitter(source).getMaxListeners(),
  listenerCount(source, name) {
    // Releases of Node 20 differ in this.
    if (host.nodeMajor <= 20 && typeof source?.listenerCount !== 'function')
      refuseUse('`events.listenerCount` of an `EventTarget`');
    return asEmitter(source).listenerCount(name);
  },
  setMaxListeners(limit = shared.usualLimit, ...sources) {
    checkedLimit(limit, 'setMaxListeners');
    if (sources.length === 0) shared.usualLimit = limit;
    for (const source of sources) asEmitter(source, 'eventTargets').setMaxListeners(limit);
  },
};
Object.assign(EventEmitter, statics, { EventEmitter, errorMonitor });
Object.defineProperty(EventEmitter, 'defaultMaxListeners', {
  get: () => shared.usualLimit,
  set(limit) {
    shared.usualLimit = checkedLimit(limit, 'defaultMaxListeners');
  },
  enumerable: true,
});
for (const name of ['addAbortListener', 'on', 'once'])
  defineLazily(EventEmitter, name, () => Object(require('./awaited-events'))[name], true);

module.exports = complete(EventEmitter, 'node:events');
