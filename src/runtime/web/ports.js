// MessageChannel and its ports.
'use strict';

const { structuredClone } = require('./clone');
const { MessageEvent, stateOf } = require('./event');
const events = require('./events');
const { BY_HOST, needArguments, needHost, typeError } = require('./interfaces');
const { completeClass, refuse } = require('../unmodelled');

/** @type {WeakMap<object, unknown>} The value of each event that stands for a real message. */
const arrivals = new WeakMap();

/** @type {(data: unknown, cell: Cell) => object} */
function messageEvent(data, cell) {
  const event = new MessageEvent('message');
  const members = Object.assign(stateOf(event).members ?? {}, {
    data: host.isNode ? (data ?? null) : data,
  });
  arrivals.set(event, data);
  if (host.isNode || !host.isForWindow(cell)) return event;
  members.source = globalThis;
  return Object.defineProperty(event, 'origin', { get: () => refuse('MessageEvent.origin') });
}

/** @param {any} event */
const unwrap = (event) => (arrivals.has(event) ? arrivals.get(event) : event);

class MessagePort extends events.EventTarget {
  #port;
  #isStarted = false;
  #isReferenced = false;

  /**
   * @param {symbol} key
   * @param {Cell} port
   * @param {Cell} target
   */
  constructor(key, port, target) {
    if (host.isNode && key !== BY_HOST)
      throw typeError('ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
    needHost(key);
    super();
    this.#port = port;
    // On Node, listening is what starts a port and keeps the loop alive for it.
    events.adopt(this, target, (type, count, isAdded) => {
      if (host.isNode && type === 'message' && count === +isAdded) this.#set(isAdded, isAdded);
    });
  }
  /**
   * @param {boolean} isStarted
   * @param {boolean} isReferenced
   */
  #set(isStarted, isReferenced) {
    host.setPort(this.#port, (this.#isStarted = isStarted), (this.#isReferenced = isReferenced));
  }
  get onmessage() {
    return events.handlerOf(this, 'message');
  }
  set onmessage(handler) {
    events.setHandler(this, 'message', handler);
    if (!host.isNode) this.start();
  }
  /** @param {any[]} values A message, and what to transfer. */
  postMessage(...values) {
    needArguments(values.length, 'message');
    host.send(this.#port, structuredClone(values[0], values[1]));
  }
  start() {
    this.#set(true, this.#isReferenced);
  }
  /** @param {Callback} [callback] */
  close(callback) {
    if (host.isNode && typeof callback === 'function') this.once('close', callback);
    host.closePort(this.#port);
  }

  // The rest is only on Node.
  ref() {
    this.#set(this.#isStarted, true);
  }
  unref() {
    this.#set(this.#isStarted, false);
  }
  hasRef() {
    return this.#isReferenced && host.hasHandle(this.#port);
  }
  /** @type {(type: string, listener: Callback, once: boolean) => this} */
  #listen(type, listener, once) {
    if (events.isListener(listener))
      events.listen(this, `${type}`, listener, { name: once ? 'once' : 'on', once, unwrap });
    return this;
  }
  /** @type {(type: string, listener: Callback) => this} */
  on(type, listener) {
    return this.#listen(type, listener, false);
  }
  /** @type {(type: string, listener: Callback) => this} */
  once(type, listener) {
    return this.#listen(type, listener, true);
  }
  /** @type {(type: string, listener: Callback, options?: unknown) => this} */
  off(type, listener, options) {
    this.removeEventListener(type, listener, options);
    return this;
  }
  /** @param {string} type */
  listenerCount(type) {
    return events.countListeners(this, String(type));
  }
}

const { prototype } = MessagePort;
if (host.isNode) {
  Object.assign(prototype, { addListener: prototype.on, removeListener: prototype.off });
} else {
  for (const name of ['ref', 'unref', 'hasRef', 'on', 'once', 'off', 'listenerCount'])
    Reflect.deleteProperty(prototype, name);
}
events.defineHandlers(prototype, 'messageerror');
completeClass(MessagePort);

class MessageChannel {
  constructor() {
    const [port1, target1, port2, target2] = host.newChannel();
    this.port1 = new MessagePort(BY_HOST, port1, target1);
    this.port2 = new MessagePort(BY_HOST, port2, target2);
  }
}
completeClass(MessageChannel, 'port1 port2');

module.exports = { MessageChannel, MessagePort, messageEvent };
