// MessageChannel and its ports, within one thread.
//
// A run's port is an object of Node's own MessagePort class that has no handle. So Node's code keeps
// its listeners and makes its events, and only the methods that would use the handle are stood in for.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const threads = require('node:worker_threads');
const { aside, currentRun, originalOf, patch, replace } = require('../guest/patch.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */

const RealChannel = originalOf(threads.MessageChannel);
const receive = originalOf(threads.receiveMessageOnPort);
/** @type {any} */
const { prototype } = threads.MessagePort;
const NodeEventTarget = Object.getPrototypeOf(prototype).constructor;

/** The key of a hook that Node's EventTarget calls. @param {string} name */
const hook = (name) =>
  /** @type {symbol} */ (
    Object.getOwnPropertySymbols(Object.getPrototypeOf(NodeEventTarget.prototype)).find(
      (key) => key.description === name,
    )
  );

/** Leads the methods of each port in the returned table to its End. */
function takeMethods() {
  const table = new WeakMap();
  for (const name of ['close', 'drain', 'hasRef', 'postMessage', 'ref', 'start', 'unref']) {
    if (!prototype[name]) continue;
    prototype[name] = new Proxy(prototype[name], {
      apply(original, self, values) {
        const end = table.get(self);
        return Reflect.apply(end?.[name] ?? original, end ?? self, values);
      },
    });
  }
  Object.defineProperty(prototype, Symbol.for('evsim.ports'), { value: table });
  return table;
}

/** Jest loads a copy of evsim for each file, and they share this. @type {WeakMap<object, End>} */
const ends = prototype[Symbol.for('evsim.ports')] ?? takeMethods();
/** @type {InstanceType<typeof RealChannel> | undefined} */
let copier;

/** Takes a message through a real channel, which checks, clones and transfers. @param {any[]} values */
function copy(values) {
  const { port1, port2 } = (copier ??= new RealChannel());
  Reflect.apply(port1.postMessage, port1, values);
  return receive(port2)?.message;
}

/** @param {any} transfer A list, or options that hold one. */
function holdsPort(transfer) {
  const list = transfer?.transfer ?? transfer;
  return (Array.isArray(list) || list instanceof Set) && [...list].some((it) => ends.has(it));
}

/** What a port's handle would do. */
class End {
  /** @type {any} */
  port = Reflect.construct(NodeEventTarget, [], threads.MessagePort);
  peer = this;
  #context = new AsyncResource('MESSAGEPORT');
  #isStarted = false;
  #isReferenced = false;
  #isClosed = false;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.id = run.enrol(() => {
      this.#isClosed = true;
      this.port.dispatchEvent(new Event('close'));
    });
    ends.set(this.port, this);
    Reflect.get(threads, 'markAsUncloneable')?.(this.port);
    // Listening is what starts a port, and keeps the loop alive for it.
    this.#follow(hook('kNewListener'), 1, true);
    this.#follow(hook('kRemoveListener'), 0, false);
  }
  /** @type {(key: symbol, count: number, isHeard: boolean) => void} */
  #follow(key, count, isHeard) {
    /** @param {any[]} values The number of listeners, their type, and more. */
    const value = (...values) => {
      if (values[0] === count && values[1] === 'message') this.#set(isHeard, isHeard);
      return prototype[key].apply(this.port, values);
    };
    Object.defineProperty(this.port, key, { value });
  }
  /** @param {boolean} isStarted @param {boolean} isReferenced */
  #set(isStarted, isReferenced) {
    [this.#isStarted, this.#isReferenced] = [isStarted, isReferenced];
    this.run.tell(CALL.setPort, { id: this.id, a: Number(isStarted), b: Number(isReferenced) });
  }
  /** @param {any[]} values */
  postMessage(...values) {
    const { run, peer } = this;
    const current = currentRun();
    if (current && current !== run) current.refuse('a message port that an earlier run made');
    if (holdsPort(values[1])) run.refuse('sending a port through a port');
    const data = aside(() => copy(values));
    const deliver = () => prototype.emit.call(peer.port, 'message', data);
    const id = run.enrolOnce(() => peer.#context.runInAsyncScope(deliver));
    run.tell(CALL.send, { id, a: this.id, place: run.site('postMessage') });
  }
  start() {
    this.#set(true, this.#isReferenced);
  }
  /** @param {unknown} callback */
  close(callback) {
    if (typeof callback === 'function') this.port.once('close', callback);
    this.run.tell(CALL.close, { id: this.id, place: this.run.site('close') });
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
  drain() {
    this.run.refuse("a port's `drain`");
  }
}

/** @param {Run} run */
function openChannel(run) {
  const [one, other] = [new End(run), new End(run)];
  [one.peer, other.peer] = [other, one];
  run.tell(CALL.channel, { id: one.id, a: other.id, place: run.site('MessageChannel') });
  return { port1: one.port, port2: other.port };
}

function install() {
  for (const name of ['moveMessagePortToContext', 'receiveMessageOnPort']) {
    patch(threads, name, (run, values, original) =>
      ends.has(values[0]) ? run.refuse(`\`${name}\``) : original(...values),
    );
  }
  patch(globalThis, 'structuredClone', (run, values, original) =>
    holdsPort(values[1]) ? run.refuse('transferring a port') : original(...values),
  );
  for (const owner of [globalThis, threads]) {
    replace(owner, 'MessageChannel', {
      construct(original, values, target) {
        const run = currentRun();
        if (!run) return Reflect.construct(original, values, target);
        return Object.assign(Object.create(target.prototype), openChannel(run));
      },
    });
  }
}

module.exports = { holdsPort, install };
