// MessageChannel and its ports, within one thread.
'use strict';
const { getEventListeners } = require('node:events');
const { aside, currentRun, patch, replace } = require('../guest/patch.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/patch.js').Callable} Callable */

/** The value that each event brings. @type {WeakMap<Event, unknown>} */
const messages = new WeakMap();

class MessagePort extends EventTarget {
  #run;
  #id;
  /** @type {MessagePort | undefined} */
  #peer;
  #isStarted = false;
  #isReferenced = false;
  #isHeard = false;
  #isClosed = false;
  /** @type {Callable | null | undefined} Undefined until it is first set. */
  #handler;
  /** @type {WeakMap<Callable, Callable>} For listeners that take the bare value. */
  #adapters = new WeakMap();

  /** @param {import('../guest/run.js').Run} run */
  constructor(run) {
    super();
    this.#run = run;
    this.#id = run.enrol(() => {
      this.#isClosed = true;
      this.dispatchEvent(new Event('close'));
    });
  }
  /** @param {import('../guest/run.js').Run} run */
  static pair(run) {
    const [port1, port2] = [new MessagePort(run), new MessagePort(run)];
    [port1.#peer, port2.#peer] = [port2, port1];
    run.tell(CALL.channel, { id: port1.#id, a: port2.#id, place: run.site('MessageChannel') });
    return { port1, port2 };
  }
  /** @param {boolean} isStarted @param {boolean} isReferenced */
  #set(isStarted, isReferenced) {
    [this.#isStarted, this.#isReferenced] = [isStarted, isReferenced];
    this.#run.tell(CALL.setPort, { id: this.#id, a: Number(isStarted), b: Number(isReferenced) });
  }
  /** Listening is what starts a port, and keeps the loop alive for it. */
  #noteListeners() {
    const isHeard = this.listenerCount('message') > 0;
    if (isHeard !== this.#isHeard) this.#set(isHeard, isHeard);
    this.#isHeard = isHeard;
  }
  /** @param {Parameters<EventTarget['addEventListener']>} values */
  addEventListener(...values) {
    super.addEventListener(...values);
    this.#noteListeners();
  }
  /** @param {Parameters<EventTarget['removeEventListener']>} values */
  removeEventListener(...values) {
    super.removeEventListener(...values);
    this.#noteListeners();
  }
  get onmessage() {
    return this.#handler ?? null;
  }
  set onmessage(handler) {
    const isFirst = this.#handler === undefined;
    this.#handler = typeof handler === 'function' ? handler : null;
    if (isFirst) this.addEventListener('message', (event) => this.#handler?.call(this, event));
    else this.#noteListeners();
  }
  /** @param {any[]} values */
  postMessage(...values) {
    if (values.length === 0) {
      const error = new TypeError('Not enough arguments to MessagePort.postMessage');
      throw Object.assign(error, { code: 'ERR_MISSING_ARGS' });
    }
    const [value, transfer] = values;
    const list = Array.isArray(transfer) ? transfer : (transfer?.transfer ?? []);
    if (list.some((/** @type {unknown} */ item) => item instanceof MessagePort))
      this.#run.refuse('sending a port through a port');
    const data = aside(() => structuredClone(value, { transfer: list }));
    const event = Object.assign(new Event('message'), { data: data ?? null, ports: [] });
    messages.set(event, data);
    const id = this.#run.enrolOnce(() => this.#peer?.dispatchEvent(event));
    this.#run.tell(CALL.send, { id, a: this.#id, place: this.#run.site('postMessage') });
  }
  start() {
    this.#set(true, this.#isReferenced);
  }
  /** @param {Callable} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    this.#run.tell(CALL.close, { id: this.#id, place: this.#run.site('close') });
  }
  ref() {
    this.#set(this.#isStarted, true);
  }
  unref() {
    this.#set(this.#isStarted, false);
  }
  hasRef() {
    return this.#isReferenced && !this.#isClosed;
  }
  /** @param {string} type @param {Callable} listener */
  on(type, listener, once = false) {
    const adapter =
      this.#adapters.get(listener) ??
      ((event) => listener.call(this, messages.has(event) ? messages.get(event) : event));
    this.#adapters.set(listener, adapter);
    this.addEventListener(type, adapter, { once });
    return this;
  }
  /** @param {string} type @param {Callable} listener */
  once(type, listener) {
    return this.on(type, listener, true);
  }
  /** @param {string} type @param {Callable} listener */
  off(type, listener) {
    this.removeEventListener(type, this.#adapters.get(listener) ?? listener);
    return this;
  }
  /** @param {string} type */
  listenerCount(type) {
    const idle = Number(type === 'message' && this.#handler === null);
    return getEventListeners(this, type).length - idle;
  }
}
const { on, off } = MessagePort.prototype;
Object.assign(MessagePort.prototype, { addListener: on, removeListener: off });

function install() {
  const threads = require('node:worker_threads');
  const isInstance = threads.MessagePort[Symbol.hasInstance];
  Object.defineProperty(threads.MessagePort, Symbol.hasInstance, {
    value(/** @type {unknown} */ value) {
      return value instanceof MessagePort || isInstance.call(this, value);
    },
    configurable: true,
  });
  for (const name of ['moveMessagePortToContext', 'receiveMessageOnPort']) {
    patch(threads, name, (run, values, original) =>
      values[0] instanceof MessagePort ? run.refuse(`\`${name}\``) : original(...values),
    );
  }
  for (const owner of [globalThis, threads]) {
    replace(owner, 'MessageChannel', {
      construct(original, values, target) {
        const run = currentRun();
        return run ? MessagePort.pair(run) : Reflect.construct(original, values, target);
      },
    });
  }
}

module.exports = { install };
