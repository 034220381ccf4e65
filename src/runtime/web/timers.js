// Timers, immediates and queueMicrotask. Node hands out objects, and a browser numbers.
'use strict';

const errors = require('../errors');
const { completeClass, put, refuseUse } = require('../unmodelled');

const LONGEST_DELAY = 2 ** 31 - 1;
/** @type {symbol} */
const DISPOSE = Reflect.get(Symbol, 'dispose');

/** @type {Map<number, Timeout>} The timers that are known by a number. */
const numbered = new Map();
let lastNumber = 0;

/** @type {Set<string>} */
const warningsGiven = new Set();

/**
 * The delay as Node keeps it, with a warning if that is not what was asked for.
 * @param {number} delay
 */
function nodeDelay(delay) {
  if (delay >= 1 && delay <= LONGEST_DELAY) return delay;
  /** @type {(name: string, fault: string) => void} */
  const warn = (name, fault) =>
    require('../node/warnings').warn(`${delay} ${fault}.\nTimeout duration was set to 1.`, name);
  const name = delay < 0 ? 'TimeoutNegativeWarning' : 'TimeoutNaNWarning';
  if (delay > LONGEST_DELAY) {
    warn('TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer');
  } else if (!(delay >= 0) && host.nodeMajor >= 24 && !warningsGiven.has(name)) {
    warningsGiven.add(name);
    warn(name, delay < 0 ? 'is a negative number' : 'is not a number');
  }
  return 1;
}

/** Leads from a Proxy of a handle, such as a reactive store gives back, to the handle. */
const SELF = Symbol('self');

/** @type {<T>(handle: T) => T | undefined} */
const real = (handle) => Object(handle)[SELF]?.();

/** @type {(immediate: Immediate) => void} */
let clear;

class Immediate {
  /** @type {Cell | undefined} Until it begins or is cleared. */
  #task;
  #isReferenced = true;

  /**
   * @param {Callback} callback
   * @param {unknown[]} values
   */
  constructor(callback, values) {
    errors.needFunction(callback);
    put(this, SELF, () => this);
    this.#task = host.setImmediate(() => {
      this.#task = undefined;
      Reflect.apply(callback, this, values);
    }, callback);
  }
  get _destroyed() {
    return !this.#task;
  }
  ref() {
    if (this.#task) host.setReferenced(this.#task, (this.#isReferenced = true));
    return this;
  }
  unref() {
    if (this.#task) host.setReferenced(this.#task, (this.#isReferenced = false));
    return this;
  }
  hasRef() {
    return this.#isReferenced && !this._destroyed;
  }
  [DISPOSE]() {
    clearImmediate(this);
  }
  static {
    clear = (immediate) => {
      if (immediate.#task) host.cancel(immediate.#task);
      immediate.#task = undefined;
    };
  }
}

class Timeout {
  /** @type {Cell | undefined} Until it is cleared. */
  #task;
  #callback;
  #values;
  #delay;
  #repeats;
  #number = 0;
  #isReferenced = true;
  #isWaiting = true;
  #isOver = false;
  #wasCutShort = false;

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
    if (host.isNode) put(this, SELF, () => this);
    this.#callback = callback;
    this.#values = values;
    this.#delay = host.isNode ? nodeDelay(delay === undefined ? 1 : +delay) : +delay;
    this.#repeats = repeats;
    const name = repeats ? 'setInterval' : 'setTimeout';
    this.#task = host.setTimer(() => this.#fire(), callback, this.#delay, repeats, name);
  }
  #fire() {
    this.#isWaiting = this.#repeats;
    try {
      Reflect.apply(this.#callback, host.isNode ? this : globalThis, this.#values);
    } finally {
      if (!this.#isWaiting) this.#end();
    }
  }
  #end() {
    this.#isOver = true;
    if (this.#number !== 0) numbered.delete(this.#number);
  }
  get _destroyed() {
    return this.#isOver;
  }
  get _idleTimeout() {
    return this.#wasCutShort ? -1 : this.#delay;
  }
  get _repeat() {
    return this.#repeats ? this.#delay : null;
  }
  ref() {
    this.#isReferenced = true;
    if (this.#task) host.setReferenced(this.#task, true);
    return this;
  }
  unref() {
    this.#isReferenced = false;
    if (this.#task) host.setReferenced(this.#task, false);
    return this;
  }
  hasRef() {
    return this.#isReferenced;
  }
  refresh() {
    if (!this.#task) return this;
    this.#isWaiting = true;
    this.#isOver = false;
    host.refresh(() => this.#fire(), this.#callback, this.#task);
    return this;
  }
  close() {
    this.#wasCutShort ||= !this.#isOver;
    this.#end();
    if (this.#task) host.cancel(this.#task);
    this.#task = undefined;
    return this;
  }
  [DISPOSE]() {
    this.close();
  }
  [Symbol.toPrimitive]() {
    if (this.#number === 0) numbered.set((this.#number = ++lastNumber), this);
    return this.#number;
  }
}

/**
 * Node's handles are plain objects, so their members work through a Proxy, and do nothing to a stranger.
 * Their own fields may be read; to write one is to steer Node's lists by hand.
 * @param {Function} kind
 */
function openUp(kind) {
  for (const key of Reflect.ownKeys(kind.prototype).filter((it) => it !== 'constructor')) {
    const { get, value = get } = Object.getOwnPropertyDescriptor(kind.prototype, key) ?? {};
    /** @this {object} */
    function member() {
      const handle = real(this);
      const result = handle && value.call(handle);
      return result === handle ? this : result;
    }
    const set = () => void refuseUse(`setting \`${String(key)}\``);
    Object.defineProperty(kind.prototype, key, get ? { get: member, set } : { value: member });
  }
  // Whether it throws depends on Node's lists, which go round in a ring.
  put(kind.prototype, 'toJSON', () => refuseUse(`\`JSON.stringify\` of a \`${kind.name}\``));
  completeClass(kind);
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
  else if (!host.isNode) numbered.get(Number(timer) | 0)?.close();
  else if (timer instanceof Immediate && !timer._destroyed)
    refuseUse('`clearTimeout` of an immediate');
  else if (typeof timer !== 'object' && String(timer) === `${Number(String(timer))}`)
    numbered.get(Number(timer))?.close();
}

/**
 * @param {Callback} callback
 * @param {unknown[]} values
 */
function setImmediate(callback, ...values) {
  return new Immediate(callback, values);
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  if (real(immediate) !== immediate) refuseUse('`clearImmediate` of a Proxy');
  clear(immediate);
}

/** @param {Callback} callback */
function queueMicrotask(callback) {
  errors.needFunction(callback);
  host.queueMicrotask(callback);
}

if (host.isNode) {
  [Timeout, Immediate].forEach(openUp);
  const key = Symbol.for('nodejs.util.promisify.custom');
  Object.defineProperty(setTimeout, key, {
    get: () => require('../node/timers-promises').setTimeout,
  });
  Object.defineProperty(setImmediate, key, {
    get: () => require('../node/timers-promises').setImmediate,
  });
}

module.exports = {
  setTimeout,
  clearTimeout,
  setInterval,
  clearInterval: (/** @type {unknown} */ timer) => clearTimeout(timer),
  setImmediate,
  clearImmediate,
  queueMicrotask,
};
