// Event targets. The host does the dispatch; this file keeps the listeners.
'use strict';

const errors = require('../errors');
const kinds = require('./event');
const { needArguments, stateIn } = require('./interfaces');
const { completeClass } = require('../unmodelled');

const { Event, ErrorEvent } = kinds;

/**
 * @typedef {object} Listener
 * @property {any} callback
 * @property {boolean} captures
 * @property {Cell} cell
 * @property {number} place Among those of its type, once some capture and some do not.
 * @property {() => void} [forget] Takes it from its signal.
 *
 * @typedef {object} TargetState
 * @property {Cell} cell
 * @property {Map<string, Map<unknown, Listener>[]>} listeners By type, then by whether they capture.
 * @property {Map<string, {handler: any, listener: Callback, isIdle?: boolean}>} handlers Those of
 *   `onTYPE`. On Node one that was emptied stays among the listeners, but does not count.
 * @property {number} limit Node warns once of more listeners than this, unless it is 0.
 * @property {boolean} [hasWarned]
 * @property {object} [parent] The next on an event's path.
 * @property {(type: string, count: number, isAdded: boolean) => void} [onChange]
 *
 * @typedef {object} How
 * @property {string} name The call, as traces show it.
 * @property {unknown} [shown]
 * @property {boolean} [capture]
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {any} [signal]
 * @property {boolean} [resists] Node's own listeners outlast stopImmediatePropagation().
 * @property {(event: any) => unknown} [unwrap] What a port's `on` passes in place of the event.
 */

const SCROLLING = ['touchstart', 'touchmove', 'wheel', 'mousewheel'];

/** @type {WeakMap<object, TargetState>} */
const states = new WeakMap();

/** A browser's functions take the window for a missing `this`. @param {any} object */
function stateOf(object) {
  if (!host.isNode && (object ?? globalThis) === globalThis) require('../dom/window');
  return stateIn(states, object ?? globalThis, 'EventTarget');
}

/**
 * Makes `object` stand for a target of the host.
 * @param {object} object
 * @param {Cell} cell
 * @param {TargetState['onChange']} [onChange] Told when listeners come and go.
 */
function adopt(object, cell, onChange) {
  const limit = host.isNode ? require('../node/listening').usualLimit : 0;
  states.set(object, { cell, listeners: new Map(), handlers: new Map(), limit, onChange });
}

/** @type {(target: object | undefined) => object[]} */
const pathFrom = (target) => (target ? [target, ...pathFrom(stateOf(target).parent)] : []);

/** @type {(passes?: Map<unknown, Listener>[]) => Listener[]} As they were added. */
const inOrder = (passes = []) =>
  passes.flatMap((pass) => [...pass.values()]).sort((a, b) => a.place - b.place);

/** @type {(target: object, type: string) => unknown[]} */
const listenersOf = (target, type) =>
  inOrder(stateOf(target).listeners.get(type)).map((it) => it.callback);

/** @type {(target: object, type: string) => number} */
function countListeners(target, type) {
  const { listeners, handlers } = stateOf(target);
  const [plain, capturing] = listeners.get(type) ?? [];
  return (plain?.size ?? 0) + (capturing?.size ?? 0) - (handlers.get(type)?.isIdle ? 1 : 0);
}

/** @type {(target: object, type: string, isAdded: boolean) => void} */
function noteChange(target, type, isAdded) {
  const state = stateOf(target);
  const count = countListeners(target, type);
  state.onChange?.(type, count, isAdded);
  if (!isAdded || state.limit === 0 || count <= state.limit || state.hasWarned) return;
  state.hasWarned = true;
  const shown = require('../node/inspect').inspect(target, { depth: -1 });
  const name = shown === 'EventTarget {}' ? 'EventTarget' : shown.replace(/^(.*) \{\}$/, '[$1]');
  const limit = host.nodeMajor > 20 ? ` MaxListeners is ${state.limit}.` : '';
  const warning = new Error(
    `Possible EventTarget memory leak detected. ${count} ${type} listeners added to ${name}.` +
      `${limit} Use events.setMaxListeners() to increase limit`,
  );
  const facts = { name: 'MaxListenersExceededWarning', target, type, count };
  require('../node/warnings').warn(Object.assign(warning, facts));
}

/** @type {(target: object, type: string, callback: unknown, captures: boolean) => void} */
function unlisten(target, type, callback, captures) {
  const { cell, listeners } = stateOf(target);
  const passes = listeners.get(type);
  const listener = passes?.[+captures].get(callback);
  if (!passes || !listener) return;
  passes[+captures].delete(callback);
  if (passes.every((pass) => pass.size === 0)) listeners.delete(type);
  host.unlisten(cell, listener.cell);
  listener.forget?.();
  noteChange(target, type, false);
}

/**
 * Node treats a listener's rejection as it does a throw.
 * @param {any} result
 */
function rethrowRejection(result) {
  if (typeof result?.then !== 'function') return;
  result.then(undefined, (/** @type {unknown} */ error) => {
    host.nextTick(() => {
      throw error;
    }, undefined);
  });
}

/** @type {(callback: any, target: object, value: unknown) => unknown} */
function call(callback, target, value) {
  if (typeof callback === 'function') return Reflect.apply(callback, target, [value]);
  if (!host.isNode) {
    const method = callback.handleEvent;
    const isSkipped = typeof method !== 'function' && !host.isFirefox('handleEvent');
    return isSkipped ? undefined : Reflect.apply(method, callback, [value]);
  }
  return (async () => {
    if (callback.handleEvent) await callback.handleEvent(value);
  })();
}

/** @type {(target: object, type: string, callback: any, how: How) => void} */
function listen(target, type, callback, how) {
  const { cell, listeners } = stateOf(target);
  const { name, shown = callback, once, signal, unwrap } = how;
  const captures = Boolean(how.capture);
  if (signal?.aborted) return;
  const remove = () => unlisten(target, type, callback, captures);
  // Node never takes this reaction back, and adds it even for a listener that it already has.
  if (signal && host.isNode) require('./abort').whenAborted(signal, remove);
  if (listeners.get(type)?.[+captures].has(callback)) return;

  /** @param {object} event */
  function run(event) {
    const state = kinds.stateOf(event);
    if (state.isSwallowed) return;
    state.target ??= target;
    Object.assign(state, { current: target, isPassive: how.passive });
    if (once) remove();
    try {
      const result = call(callback, target, unwrap ? unwrap(event) : event);
      if (host.isNode && !unwrap) state.seemsOver = true;
      if (host.isNode) rethrowRejection(result);
    } finally {
      state.isPassive = false;
    }
  }
  const resists = Boolean(how.resists) && host.nodeMajor > 18;
  const passes = listeners.get(type) ?? [new Map(), new Map()];
  listeners.set(type, passes);
  passes[+captures].set(callback, {
    callback,
    captures,
    place: passes[+!captures].size > 0 ? (inOrder(passes).at(-1)?.place ?? 0) + 1 : 0,
    cell: host.listen(run, shown, cell, type, captures, name, resists),
    forget: signal && !host.isNode ? require('./abort').whenAborted(signal, remove) : undefined,
  });
  noteChange(target, type, true);
}

/** @type {(listener: unknown) => boolean} */
function isListener(listener) {
  if (listener != null && Object(listener) !== listener)
    throw errors.wrongType('listener', 'EventListener', listener);
  return listener != null;
}

/** @type {(options: any) => Omit<How, 'name'>} */
function readOptions(options) {
  if (Object(options) !== options) {
    if (host.isNode && options != null && typeof options !== 'boolean')
      throw errors.wrongType('options', 'object', options);
    return { capture: options };
  }
  const { capture, once, passive, signal } = options;
  if (signal !== undefined) require('./abort').needSignal(signal, 'options.signal');
  return { capture, once, passive, signal };
}

/** @type {(options: any) => boolean} */
function isForCapture(options) {
  if (!host.isNode) return Boolean(Object(options) === options ? options.capture : options);
  return options?.capture === true || (options === true && host.nodeMajor >= 26);
}

/** @type {(target: object, event: object, isTrusted: boolean) => boolean} */
function dispatch(target, event, isTrusted) {
  const state = kinds.settledState(event);
  const outer = state.cell;
  const cell = host.newEvent(state.type, state.bubbles);
  const targetCell = stateOf(target).cell;
  kinds.tellHost(Object.assign(state, { cell, target, isTrusted, seemsOver: false }));
  host.dispatch(targetCell, cell, event);
  // On Node a later listener may dispatch the event that it was given.
  kinds.tellHost(Object.assign(kinds.stateOf(event), { cell: outer, seemsOver: true }));
  return !(state.isPrevented && state.cancelable);
}

class EventTarget {
  constructor() {
    adopt(this, host.newTarget());
  }
  /** @param {any[]} values A type, a listener and options. */
  addEventListener(...values) {
    const target = this ?? globalThis;
    stateOf(target);
    needArguments(values.length, 'type', 'listener');
    const [type, listener, options] = [`${values[0]}`, values[1], readOptions(values[2])];
    if (!host.isNode && SCROLLING.includes(type) && require('../dom/page').isTopmost(target))
      options.passive ??= true;
    if (isListener(listener)) {
      listen(target, type, listener, { ...options, name: 'addEventListener' });
    } else if (host.isNode && !options.signal?.aborted) {
      const warning = new Error(`addEventListener called with ${listener} which has no effect.`);
      const facts = { name: 'AddEventListenerArgumentTypeWarning', target, type };
      require('../node/warnings').warn(Object.assign(warning, facts));
    }
  }
  /** @param {any[]} values A type, a listener and options. */
  removeEventListener(...values) {
    stateOf(this);
    needArguments(values.length, 'type', 'listener');
    const [type, listener, captures] = [`${values[0]}`, values[1], isForCapture(values[2])];
    if (isListener(listener)) unlisten(this ?? globalThis, type, listener, captures);
  }
  /** @param {any[]} values An event. */
  dispatchEvent(...values) {
    stateOf(this);
    needArguments(values.length, 'event');
    const [event] = values;
    if (!(event instanceof Event)) throw errors.wrongType('event', 'Event', event);
    const state = kinds.stateOf(event);
    if (!kinds.isUnderWay(state))
      return dispatch(this ?? globalThis, event, host.isNode && Boolean(state.isTrusted));
    const message = `The event ${host.isNode ? `"${state.type}" ` : ''}is already being dispatched`;
    throw host.isNode
      ? errors.codedError('ERR_EVENT_RECURSION', message)
      : new errors.DOMException(`${message}.`, 'InvalidStateError');
  }
}
completeClass(EventTarget);
// The window is one.
if (!host.isNode && !Reflect.setPrototypeOf(host.backstop, EventTarget.prototype)) {
  // A worker's global object keeps the prototypes that it has.
  Object.defineProperty(EventTarget, Symbol.hasInstance, {
    /** @type {(this: unknown, value: unknown) => boolean} */
    value(value) {
      return (
        (this === EventTarget && value === globalThis) ||
        Reflect.apply(Function.prototype[Symbol.hasInstance], this, [value])
      );
    },
  });
}

/** @type {(target: object, type: string) => unknown} */
const handlerOf = (target, type) => stateOf(target).handlers.get(type)?.handler ?? null;

/** @type {(handler: any, target: object, event: any) => unknown} */
function callHandler(handler, target, event) {
  if (typeof handler !== 'function') return;
  const isError = event instanceof ErrorEvent && target === globalThis;
  const { message, error } = kinds.stateOf(event).members ?? {};
  const result = Reflect.apply(handler, target, isError ? [message, '', 0, 0, error] : [event]);
  if (!host.isNode && result === isError) event.preventDefault();
  return result;
}

/**
 * Sets `onTYPE`. A handler that replaces another keeps its place among the listeners. In a browser
 * null gives the place up.
 * @type {(target: object, type: string, handler: unknown) => void}
 */
function setHandler(target, type, handler) {
  const { handlers } = stateOf(target);
  const known = handlers.get(type);
  if (!host.isNode && Object(handler) !== handler) {
    handlers.delete(type);
    unlisten(target, type, known?.listener, false);
  } else if (!known) {
    /** @param {object} event */
    const listener = (event) => callHandler(entry.handler, target, event);
    const entry = { handler, listener };
    handlers.set(type, entry);
    const shown = typeof handler === 'function' ? handler : listener;
    listen(target, type, listener, { name: `on${type}`, shown });
  } else {
    known.handler = handler;
    if (!host.isNode || Boolean(known.isIdle) === (typeof handler !== 'function')) return;
    known.isIdle = !known.isIdle;
    noteChange(target, type, !known.isIdle);
  }
}

/** @type {(prototype: object, types: string) => void} */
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
function eventFor(facts) {
  const { type, value, promise } = facts;
  if (facts.element !== -1) return require('../dom/input').eventOfElement(facts);
  if (promise)
    return new kinds.PromiseRejectionEvent(type, { promise, reason: value, cancelable: true });
  if (type === 'message') return require('./ports').messageEvent(value, facts.cell);
  if (type !== 'error') return new Event(type);
  const message = `Uncaught ${require('../hooks').describe(value)}`;
  return new ErrorEvent(type, { error: value, message, cancelable: true });
}

/**
 * The object for an event that the host fires.
 * @param {HostEvent} facts
 */
function fromHost(facts) {
  const event = eventFor(facts);
  const state = kinds.stateOf(event);
  state.cell = facts.cell;
  state.isTrusted ??= !host.isNode;
  return event;
}

module.exports = {
  Event,
  CustomEvent: kinds.CustomEvent,
  MessageEvent: kinds.MessageEvent,
  ErrorEvent,
  PromiseRejectionEvent: kinds.PromiseRejectionEvent,
  EventTarget,
  adopt,
  countListeners,
  defineHandlers,
  dispatch,
  fromHost,
  handlerOf,
  isListener,
  isTarget: (/** @type {any} */ object) => states.has(object),
  listen,
  listenersOf,
  pathFrom,
  setHandler,
  stateOf,
  unlisten,
};
