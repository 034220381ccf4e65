// Event and its kinds. events.js has their targets.
'use strict';

const { wrongType } = require('../errors');
const { dictionary, needArguments, showAs, stateIn } = require('./interfaces');
const { completeClass } = require('../unmodelled');

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {boolean} bubbles
 * @property {boolean} cancelable
 * @property {boolean} composed
 * @property {Record<string, unknown>} [members] Those of its kind.
 * @property {Cell} [cell] The host's event, during a dispatch.
 * @property {any} [target]
 * @property {any} [current]
 * @property {boolean} [isTrusted]
 * @property {boolean} [isPrevented]
 * @property {boolean} [isPassive] The listener that runs may not cancel it.
 * @property {boolean} [isStopped]
 * @property {boolean} [isStoppedAtOnce]
 * @property {boolean} [isStopStale] It was stopped for a dispatch, which may be over.
 * @property {boolean} [seemsOver] Node marks a dispatch as over once one listener has returned.
 * @property {boolean} [isSwallowed] A click on a disabled element, which no listener hears.
 */

const PHASES = ['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'];

/** Up to Node 20, events were further from the standard. */
const isOldNode = host.isNode && host.nodeMajor <= 20;

/** @type {WeakMap<object, EventState>} */
const states = new WeakMap();

/**
 * The host does not say when one of its own dispatches ends, so that is noticed here.
 * @param {object} event
 */
function stateOf(event) {
  const state = stateIn(states, event, 'Event');
  if (state.cell && host.phase(state.cell) === 0) state.cell = undefined;
  return state;
}

/**
 * A dispatch takes back a stop when it ends, but not on Node, nor at a target that is no node in
 * Chromium. That is settled only when it comes to matter.
 * @param {object} event
 */
function settledState(event) {
  const state = stateOf(event);
  if (!host.isNode && !state.cell && state.isStopStale) {
    state.isStopStale = false;
    if (state.target instanceof require('../dom/nodes').Node || host.isFirefox('stopPropagation'))
      state.isStopped = state.isStoppedAtOnce = false;
  }
  return state;
}

/** @param {EventState} state */
const isUnderWay = (state) => Boolean(state.cell) && !state.seemsOver;

/** @param {EventState} state */
function tellHost(state) {
  if (!state.cell) return;
  state.isStopStale = state.isStopped;
  host.markEvent(state.cell, state.isStopped, state.isStoppedAtOnce, state.isPrevented);
}

/** @type {(event: object, changes: Partial<EventState>) => void} */
const change = (event, changes) => tellHost(Object.assign(settledState(event), changes));

/** @param {object} event */
function cancel(event) {
  const { cancelable, isPassive } = stateOf(event);
  if (cancelable && (!isPassive || isOldNode)) change(event, { isPrevented: true });
}

class Event {
  /** @param {any[]} values A type, and options. */
  constructor(...values) {
    needArguments(values.length, 'type');
    const [type, options] = values;
    if (host.isNode && (Array.isArray(options) || typeof options === 'function'))
      throw wrongType('options', 'object', options);
    if (isOldNode && options === null) throw wrongType('options', 'object', options);
    const name = `${type}`;
    const { bubbles, cancelable, composed } = dictionary(options);
    states.set(this, {
      type: name,
      bubbles: Boolean(bubbles),
      cancelable: Boolean(cancelable),
      composed: Boolean(composed),
    });
    if (!host.isNode) Object.defineProperty(this, 'isTrusted', ownTrust);
  }
  /** @param {any[]} values A type, whether it bubbles, and whether it is cancelable. */
  initEvent(...values) {
    needArguments(values.length, 'type');
    const [type, bubbles, cancelable] = values;
    if (isUnderWay(stateOf(this))) return;
    change(this, { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
    if (host.isNode) return;
    const off = { isStopped: false, isStoppedAtOnce: false, isPrevented: false, isTrusted: false };
    change(this, off);
    if (stateOf(this).target && host.isFirefox('initEvent')) change(this, { target: null });
  }
  get type() {
    return stateOf(this).type;
  }
  get bubbles() {
    return stateOf(this).bubbles;
  }
  get cancelable() {
    return stateOf(this).cancelable;
  }
  get composed() {
    return stateOf(this).composed;
  }
  get isTrusted() {
    return Boolean(stateOf(this).isTrusted);
  }
  get target() {
    return stateOf(this).target ?? null;
  }
  get srcElement() {
    return stateOf(this).target ?? null;
  }
  get currentTarget() {
    const state = stateOf(this);
    if (isOldNode) return state.target ?? null;
    return isUnderWay(state) ? state.current : null;
  }
  get eventPhase() {
    const state = stateOf(this);
    return state.cell && isUnderWay(state) ? host.phase(state.cell) : 0;
  }
  composedPath() {
    const state = stateOf(this);
    return isUnderWay(state) ? require('./events').pathFrom(state.target) : [];
  }

  preventDefault() {
    cancel(this);
  }
  get defaultPrevented() {
    const { isPrevented, cancelable } = stateOf(this);
    return Boolean(isPrevented) && cancelable;
  }
  get returnValue() {
    const { isPrevented, cancelable } = stateOf(this);
    return !isPrevented || !cancelable;
  }
  set returnValue(value) {
    if (!value) cancel(this);
  }
  stopPropagation() {
    change(this, { isStopped: true });
  }
  stopImmediatePropagation() {
    change(
      this,
      isOldNode ? { isStoppedAtOnce: true } : { isStopped: true, isStoppedAtOnce: true },
    );
  }
  get cancelBubble() {
    return Boolean(settledState(this).isStopped);
  }
  set cancelBubble(value) {
    if (value) change(this, { isStopped: true });
  }
}
/** In a browser it is each event's own, so that no script can forge it. */
const ownTrust = {
  get: Object.getOwnPropertyDescriptor(Event.prototype, 'isTrusted')?.get,
  enumerable: true,
};
PHASES.forEach((name, value) => {
  for (const owner of host.isNode ? [Event] : [Event, Event.prototype])
    Object.defineProperty(owner, name, { value, enumerable: true });
});
if (isOldNode) Reflect.defineProperty(Event.prototype, 'returnValue', { set: undefined });
Object.defineProperty(Event, 'length', { value: 1 });
if (host.isNode) {
  showAs(Event, ({ type, defaultPrevented, cancelable }) => ({
    type,
    defaultPrevented,
    cancelable,
    // On Node it is the real time, which differs in each run.
    timeStamp: 0,
  }));
}
completeClass(Event);

/**
 * A kind of event that takes members from its options.
 * @param {string} name
 * @param {Record<string, (given: any) => unknown>} readers
 */
function eventKind(name, readers) {
  class Kind extends Event {
    /** @param {any[]} values */
    constructor(...values) {
      super(...values);
      const read = Object.entries(readers).map(([key, reader]) => [key, reader(values[1]?.[key])]);
      stateOf(this).members = Object.fromEntries(read);
    }
  }
  for (const key of Object.keys(readers)) {
    Object.defineProperty(Kind.prototype, key, {
      get() {
        return stateOf(this).members?.[key];
      },
      configurable: true,
    });
  }
  return completeClass(
    Object.defineProperties(Kind, { name: { value: name }, length: { value: 1 } }),
  );
}

/** @param {unknown} value */
const orNull = (value) => value ?? null;
/** @param {unknown} value */
const asItIs = (value) => value;
/** @param {unknown} value */
function needed(value) {
  if (value === undefined) throw new TypeError('Required member is undefined.');
  return value;
}
const asText = (value = '') => `${value}`;

/** @type {(value: unknown, name: string) => unknown} */
function needPort(value, name) {
  if (value instanceof require('./ports').MessagePort || (!host.isNode && value === globalThis))
    return value;
  const shown = require('../node/inspect').inspect(value);
  throw new TypeError(
    `MessageEvent constructor: Expected eventInitDict.${name} ("${shown}") to be an instance of MessagePort.`,
  );
}

const MessageEvent = eventKind('MessageEvent', {
  data: orNull,
  lastEventId: asText,
  origin: asText,
  ports(ports = []) {
    if (Object(ports)[Symbol.iterator] === undefined)
      throw new TypeError(
        `MessageEvent constructor: eventInitDict.ports (${ports}) is not iterable.`,
      );
    return [...ports].map((port, index) => needPort(port, `ports[${index}]`));
  },
  source: (source) => (source == null ? null : needPort(source, 'source')),
});

module.exports = {
  Event,
  CustomEvent: eventKind('CustomEvent', { detail: orNull }),
  MessageEvent,
  ErrorEvent: eventKind('ErrorEvent', { error: asItIs, message: asText }),
  PromiseRejectionEvent: eventKind('PromiseRejectionEvent', { promise: needed, reason: asItIs }),
  eventKind,
  isUnderWay,
  settledState,
  stateOf,
  tellHost,
};
