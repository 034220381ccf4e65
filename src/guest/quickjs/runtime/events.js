// Events and their targets. The host does the dispatch; this file keeps the objects.
'use strict';

const errors = require('./errors');
const { withhold } = require('./unmodelled');

/**
 * @typedef {object} EventState
 * @property {Cell} cell
 * @property {any} [target]
 * @property {any} [current]
 * @property {boolean} [isTrusted]
 * @property {boolean} [isPrevented]
 * @property {boolean} [isSwallowed] A click on a disabled element, which no listener hears.
 *
 * @typedef {object} TargetState
 * @property {Cell} cell
 * @property {Map<string, Map<unknown, Cell>[]>} listeners By type, then by whether they capture.
 * @property {Map<string, {handler: any, listener: Callback}>} handlers Those of `onTYPE`.
 * @property {(type: string, count: number) => void} [onChange]
 *
 * @typedef {{capture?: boolean, once?: boolean, signal?: any}} ListenerOptions
 */

/** @type {WeakMap<object, any>} */
const states = new WeakMap();

/** @param {object} object */
function stateOf(object) {
  const state = states.get(object ?? globalThis);
  if (!state) throw new TypeError('Illegal invocation');
  return state;
}

class Event {
  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init) {
    this.type = String(type);
    this.bubbles = Boolean(init?.bubbles);
    this.cancelable = Boolean(init?.cancelable);
    states.set(this, { cell: host.newEvent(this.type, this.bubbles) });
  }
  get target() {
    return stateOf(this).target ?? null;
  }
  get currentTarget() {
    return this.eventPhase === 0 ? null : stateOf(this).current;
  }
  get eventPhase() {
    return host.phase(stateOf(this).cell);
  }
  get isTrusted() {
    return Boolean(stateOf(this).isTrusted);
  }
  get defaultPrevented() {
    return Boolean(stateOf(this).isPrevented);
  }
  preventDefault() {
    if (this.cancelable) stateOf(this).isPrevented = true;
  }
  stopPropagation() {
    host.stop(stateOf(this).cell, false);
  }
  stopImmediatePropagation() {
    host.stop(stateOf(this).cell, true);
  }
}
withhold(Event.prototype, 'Event.', 'composedPath() timeStamp');

/**
 * A kind of event that copies some members from its options.
 * @param {string} name
 * @param {Record<string, unknown>} defaults
 */
function eventKind(name, defaults) {
  class Kind extends Event {
    /**
     * @param {string} type
     * @param {any} [init]
     */
    constructor(type, init) {
      super(type, init);
      for (const [key, value] of Object.entries(defaults))
        Reflect.set(this, key, init && key in init ? init[key] : value);
    }
  }
  return Object.defineProperty(Kind, 'name', { value: name });
}

const CustomEvent = eventKind('CustomEvent', { detail: null });
const MessageEvent = eventKind('MessageEvent', { data: null, origin: '', source: null, ports: [] });
const ErrorEvent = eventKind('ErrorEvent', { message: '', error: undefined });
const PromiseRejectionEvent = eventKind('PromiseRejectionEvent', {
  promise: null,
  reason: undefined,
});

/**
 * Makes `object` stand for a target of the host.
 * @param {object} object
 * @param {Cell} cell
 * @param {TargetState['onChange']} [onChange] Told when listeners come and go.
 */
function adopt(object, cell, onChange) {
  states.set(object, { cell, listeners: new Map(), handlers: new Map(), onChange });
}

/**
 * @param {object} target
 * @param {string} type
 * @returns {Map<unknown, Cell>[]}
 */
function listenersOf(target, type) {
  const { listeners } = stateOf(target);
  if (!listeners.has(type)) listeners.set(type, [new Map(), new Map()]);
  return listeners.get(type);
}

/** @type {(target: object, type: string) => number} */
const countListeners = (target, type) =>
  listenersOf(target, type).reduce((sum, known) => sum + known.size, 0);

/**
 * @param {object} target
 * @param {string} type
 * @param {unknown} listener
 * @param {boolean} captures
 */
function unlisten(target, type, listener, captures) {
  const known = listenersOf(target, type)[+captures];
  const cell = known.get(listener);
  if (!cell) return;
  known.delete(listener);
  host.unlisten(stateOf(target).cell, cell);
  stateOf(target).onChange?.(type, countListeners(target, type));
}

/**
 * Node treats a listener's rejection as it does a throw.
 * @param {any} result
 */
function rethrowRejection(result) {
  if (!host.isNode || typeof result?.then !== 'function') return;
  result.then(undefined, (/** @type {unknown} */ error) => {
    host.nextTick(() => {
      throw error;
    }, undefined);
  });
}

/**
 * @param {object} target
 * @param {string} type
 * @param {any} listener
 * @param {ListenerOptions} options
 * @param {{name: string, shown?: unknown, call?: Callback}} how
 */
function listen(target, type, listener, { capture, once, signal }, { name, shown, call }) {
  const captures = Boolean(capture);
  const known = listenersOf(target, type)[+captures];
  if (listener == null || signal?.aborted || known.has(listener)) return;
  const remove = () => unlisten(target, type, listener, captures);
  /** @param {Event} event */
  function run(event) {
    /** @type {EventState} */
    const state = stateOf(event);
    if (state.isSwallowed) return;
    state.target ??= target;
    state.current = target;
    if (once) remove();
    const callback = call ?? listener;
    rethrowRejection(
      typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent(event),
    );
  }
  const { cell, onChange } = stateOf(target);
  known.set(listener, host.listen(run, shown ?? listener, cell, type, captures, name));
  onChange?.(type, countListeners(target, type));
  signal?.addEventListener('abort', remove, { once: true });
}

/** @type {(options: any) => ListenerOptions} */
const readOptions = (options) => (Object(options) === options ? options : { capture: options });

class EventTarget {
  constructor() {
    adopt(this, host.newTarget());
  }
  /** @type {(type: string, listener: any, options?: unknown) => void} */
  addEventListener(type, listener, options) {
    listen(this ?? globalThis, String(type), listener, readOptions(options), {
      name: 'addEventListener',
    });
  }
  /** @type {(type: string, listener: any, options?: unknown) => void} */
  removeEventListener(type, listener, options) {
    unlisten(this ?? globalThis, String(type), listener, Boolean(readOptions(options).capture));
  }
  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw errors.wrongType('event', 'Event', event);
    if (event.eventPhase !== 0)
      throw new errors.DOMException('The event is already being dispatched.', 'InvalidStateError');
    Object.assign(stateOf(event), { target: this ?? globalThis, isTrusted: false });
    host.dispatch(stateOf(this).cell, stateOf(event).cell, event);
    return !event.defaultPrevented;
  }
}

/** @type {(target: object, type: string) => unknown} */
const handlerOf = (target, type) => stateOf(target).handlers.get(type)?.handler ?? null;

/**
 * Sets `onTYPE`. A handler that replaces another keeps its place among the listeners.
 * @param {object} target
 * @param {string} type
 * @param {unknown} handler
 */
function setHandler(target, type, handler) {
  /** @type {TargetState} */
  const { handlers } = stateOf(target);
  const known = handlers.get(type);
  if (typeof handler !== 'function') {
    handlers.delete(type);
    unlisten(target, type, known?.listener, false);
  } else if (known) {
    known.handler = handler;
  } else {
    /** @param {any} event */
    const listener = (event) =>
      event instanceof ErrorEvent && target === globalThis
        ? entry.handler.call(
            target,
            Reflect.get(event, 'message'),
            '',
            0,
            0,
            Reflect.get(event, 'error'),
          )
        : entry.handler.call(target, event);
    const entry = { handler, listener };
    handlers.set(type, entry);
    listen(target, type, listener, {}, { name: `on${type}`, shown: handler });
  }
}

/**
 * @param {object} prototype
 * @param {string} types
 */
function defineHandlers(prototype, types) {
  for (const type of types.split(/\s+/)) {
    Object.defineProperty(prototype, `on${type}`, {
      get() {
        return handlerOf(this, type);
      },
      set(handler) {
        setHandler(this, type, handler);
      },
      configurable: true,
    });
  }
}

/** @param {HostEvent} facts */
function eventFor({ type, value, promise, element, isInput }) {
  if (element >= 0) {
    const event = new Event(type, { bubbles: true, cancelable: true });
    /** @type {any} */
    const target = require('./page').elements[element];
    Object.assign(stateOf(event), { target, isSwallowed: type === 'click' && target.disabled });
    return value === undefined
      ? event
      : Object.assign(event, { key: value, data: value, detail: value });
  }
  if (type === 'message' && !isInput) return new MessageEvent(type, { data: value });
  if (promise) return new PromiseRejectionEvent(type, { promise, reason: value, cancelable: true });
  if (type !== 'error') return new Event(type);
  const message = `Uncaught ${require('./boot').describe(value)}`;
  return new ErrorEvent(type, { error: value, message, cancelable: true });
}

/**
 * The object for an event that the host fires.
 * @param {HostEvent} facts
 */
function fromHost(facts) {
  const event = eventFor(facts);
  Object.assign(stateOf(event), {
    cell: facts.cell,
    isTrusted: facts.isInput || facts.element < 0,
  });
  return event;
}

module.exports = {
  Event,
  CustomEvent,
  MessageEvent,
  ErrorEvent,
  PromiseRejectionEvent,
  EventTarget,
  adopt,
  countListeners,
  defineHandlers,
  fromHost,
  handlerOf,
  listen,
  setHandler,
  unlisten,
};
