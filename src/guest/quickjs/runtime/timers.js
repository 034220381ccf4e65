// Timers, immediates and queueMicrotask. Node hands out objects, and a browser numbers.
'use strict';

const errors = require('./errors');

/** @type {Map<number, Timeout>} The timers that are known by a number. */
const numbered = new Map();
let lastNumber = 0;

/** What a Timeout and an Immediate share. */
class Handle {
  /** @type {Cell | undefined} Until it is cleared. */
  #task;
  #isReferenced = true;

  /** @param {(self: any) => Cell} start */
  constructor(start) {
    this.#task = start(this);
  }
  /** @param {Handle} handle */
  static taskOf(handle) {
    return handle.#task;
  }
  /** @param {Handle} handle */
  static clear(handle) {
    if (handle.#task) host.cancel(handle.#task);
    handle.#task = undefined;
  }
  /** @param {boolean} isReferenced */
  #reference(isReferenced) {
    this.#isReferenced = isReferenced;
    if (this.#task) host.setReferenced(this.#task, isReferenced);
    return this;
  }
  ref() {
    return this.#reference(true);
  }
  unref() {
    return this.#reference(false);
  }
  hasRef() {
    return this.#isReferenced;
  }
}

class Immediate extends Handle {}

class Timeout extends Handle {
  #callback;
  #values;
  #repeats;
  #number = 0;

  /**
   * @param {Callback} callback
   * @param {any} delay
   * @param {unknown[]} values
   * @param {boolean} repeats
   */
  constructor(callback, delay, values, repeats) {
    if (!host.isNode && typeof callback !== 'function')
      host.refuse('a timer whose callback is not a function is not modelled');
    errors.needFunction(callback);
    const name = repeats ? 'setInterval' : 'setTimeout';
    super((self) => host.setTimer(() => self.#fire(), callback, +delay, repeats, name));
    this.#callback = callback;
    this.#values = values;
    this.#repeats = repeats;
  }
  #fire() {
    if (!this.#repeats) this.#forget();
    Reflect.apply(this.#callback, host.isNode ? this : globalThis, this.#values);
  }
  #forget() {
    if (this.#number !== 0) numbered.delete(this.#number);
  }
  refresh() {
    const task = Handle.taskOf(this);
    if (task) host.refresh(() => this.#fire(), this.#callback, task);
    if (task && this.#number !== 0) numbered.set(this.#number, this);
    return this;
  }
  close() {
    this.#forget();
    Handle.clear(this);
    return this;
  }
  [Symbol.toPrimitive]() {
    if (this.#number === 0) numbered.set((this.#number = ++lastNumber), this);
    return this.#number;
  }
}

/** @param {Timeout} timer */
const handOut = (timer) => (host.isNode ? timer : +timer);

/** @type {(callback: Callback, delay?: unknown, ...values: unknown[]) => any} */
const setTimeout = (callback, delay, ...values) =>
  handOut(new Timeout(callback, delay, values, false));

/** @type {typeof setTimeout} */
const setInterval = (callback, delay, ...values) =>
  handOut(new Timeout(callback, delay, values, true));

/** @param {unknown} timer */
function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') numbered.get(+timer)?.close();
}

/**
 * @param {Callback} callback
 * @param {unknown[]} values
 */
function setImmediate(callback, ...values) {
  errors.needFunction(callback);
  return new Immediate((self) =>
    host.setImmediate(() => Reflect.apply(callback, self, values), callback),
  );
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) Handle.clear(immediate);
}

/** @param {Callback} callback */
function queueMicrotask(callback) {
  errors.needFunction(callback);
  host.queueMicrotask(callback);
}

if (host.isNode) {
  const key = Symbol.for('nodejs.util.promisify.custom');
  Object.defineProperty(setTimeout, key, { get: () => require('./timers-promises').setTimeout });
  Object.defineProperty(setImmediate, key, {
    get: () => require('./timers-promises').setImmediate,
  });
}

module.exports = {
  setTimeout,
  clearTimeout,
  setInterval,
  clearInterval: clearTimeout,
  setImmediate,
  clearImmediate,
  queueMicrotask,
};
