// MessageChannel and its ports.
'use strict';

const { structuredClone } = require('./clone');
const events = require('./events');

class MessagePort extends events.EventTarget {
  #port;
  #isStarted = false;
  #isReferenced = false;

  /**
   * @param {Cell} port
   * @param {Cell} target
   */
  constructor(port, target) {
    super();
    this.#port = port;
    // On Node, listening is what starts a port and keeps the loop alive for it.
    let listeners = 0;
    events.adopt(this, target, (type, count) => {
      if (!host.isNode || type !== 'message') return;
      if (count === 0 || listeners === 0) this.#set(count > 0, count > 0);
      listeners = count;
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
  /** @type {(value: unknown, transfer?: unknown[]) => void} */
  postMessage(value, transfer) {
    host.send(this.#port, structuredClone(value, transfer));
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
    return this.#isReferenced;
  }
  /** @type {(type: string, listener: Callback, once: boolean) => this} */
  #listen(type, listener, once) {
    /** @param {any} event */
    const call = (event) => listener.call(this, event.data);
    events.listen(this, type, listener, { once }, { name: once ? 'once' : 'on', call });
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
  /** @type {(type: string, listener: Callback) => this} */
  off(type, listener) {
    events.unlisten(this, type, listener, false);
    return this;
  }
  /** @param {string} type */
  listenerCount(type) {
    return events.countListeners(this, type);
  }
}

const { prototype } = MessagePort;
if (host.isNode) {
  Object.assign(prototype, { addListener: prototype.on, removeListener: prototype.off });
} else {
  for (const name of ['ref', 'unref', 'hasRef', 'on', 'once', 'off', 'listenerCount'])
    Reflect.deleteProperty(prototype, name);
}

class MessageChannel {
  constructor() {
    const [port1, target1, port2, target2] = host.newChannel();
    this.port1 = new MessagePort(port1, target1);
    this.port2 = new MessagePort(port2, target2);
  }
}

module.exports = { MessageChannel, MessagePort };
