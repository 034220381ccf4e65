// Node's Timeout and Immediate, for every guest. This file knows no `host`: a guest gives it a `Loop`.
//
// As in Node, what a handle does follows from its plain fields, so code that reads or sets them, holds
// the handle behind a Proxy, or calls a method on another object, gets what it would get there.
'use strict';

/** @typedef {(...values: any[]) => any} Callable */

/**
 * What a guest provides. A task is whatever it knows a timer or an immediate by, and `shown` is the
 * script's own callback, which traces name.
 * @typedef {object} Loop
 * @property {number} nodeMajor
 * @property {(fire: Callable, shown: unknown, delay: number, repeats: boolean, name: string, timer: Timeout) => any} setTimer
 * @property {(fire: Callable, shown: unknown, task: any) => void} refresh
 * @property {(fire: Callable, shown: unknown) => any} setImmediate
 * @property {(task: any, isReferenced: boolean) => void} setReferenced
 * @property {(task: any) => void} cancel
 * @property {(task: any) => void} [finish] It has run, and will not again unless it is refreshed.
 * @property {PropertyDescriptor} [idleStart] Each timer's own `_idleStart`, if it is to have one.
 * @property {(message: string, name: string) => void} warn
 * @property {(what: string) => void} refuse
 * @property {Map<string, Timeout>} numbered The timers that are known by a number.
 * @property {number} lastNumber
 * @property {Immediate | null} lastImmediate Of those that wait for the next check phase.
 */

const LONGEST_DELAY = 2 ** 31 - 1;
/** @type {symbol} */
const DISPOSE = Reflect.get(Symbol, 'dispose') ?? Symbol.for('nodejs.dispose');
const REFERENCED = Symbol('refed');
/** Holds a function that gives the handle itself. A reactive store wraps objects, but not functions. */
const SELF = Symbol('self');

/** Stands for Node's list of the timers that wait. It is a ring, so none can be turned into JSON. */
const LIST = { _idleNext: {}, _idlePrev: {} };
LIST._idleNext = LIST._idlePrev = LIST;

/** @type {Set<string>} */
const warningsGiven = new Set();

/** @type {<T>(handle: T) => T | undefined} */
const real = (handle) => Object(handle)[SELF]?.();

/** @param {object} handle */
const mark = (handle) => Object.defineProperty(handle, SELF, { value: () => handle });

/**
 * The delay as Node keeps it, with a warning if that is not what was asked for.
 * @type {(loop: Loop, delay: number) => number}
 */
function keptDelay(loop, delay) {
  if (delay >= 1 && delay <= LONGEST_DELAY) return delay;
  /** @type {(name: string, fault: string) => void} */
  const warn = (name, fault) => loop.warn(`${delay} ${fault}.\nTimeout duration was set to 1.`, name); // prettier-ignore
  const name = delay < 0 ? 'TimeoutNegativeWarning' : 'TimeoutNaNWarning';
  if (delay > LONGEST_DELAY) {
    warn('TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer');
  } else if (!(delay >= 0) && loop.nodeMajor > 22 && !warningsGiven.has(name)) {
    warningsGiven.add(name);
    warn(name, delay < 0 ? 'is a negative number' : 'is not a number');
  }
  return 1;
}

/** @type {(timer: Timeout, wasByNode?: boolean) => void} Node's own code has then marked it already. */
let stopTimer;
/** @type {(immediate: Immediate) => void} */
let stopImmediate;

/** @param {Timeout} timer */
function clearTimer(timer) {
  const self = real(timer);
  if (!self?._onTimeout) return;
  self._onTimeout = null;
  stopTimer(self);
}

class Timeout {
  #loop;
  #name;
  /** @type {unknown} Until it is cancelled. */
  #task;
  /** What the task was given. The fields may since have been changed. */
  #delay = 0;
  #repeats = false;
  #number = 0;

  /**
   * @param {Loop} loop
   * @param {string} name The call, as traces show it.
   * @param {Callable} callback
   * @param {any} delay
   * @param {unknown[]} values
   * @param {boolean} repeats
   */
  constructor(loop, name, callback, delay, values, repeats) {
    this.#loop = loop;
    this.#name = name;
    this._idleTimeout = keptDelay(loop, delay === undefined ? 1 : delay * 1);
    /** @type {object | null} */
    this._idlePrev = LIST;
    /** @type {object | null} */
    this._idleNext = LIST;
    if (loop.idleStart) Object.defineProperty(this, '_idleStart', loop.idleStart);
    /** @type {Callable | null | undefined} */
    this._onTimeout = callback;
    this._timerArgs = values.length > 0 ? values : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this[REFERENCED] = true;
    mark(this);
    this.#start();
  }

  #start() {
    this.#cancel();
    this.#delay = this._idleTimeout;
    this.#repeats = Boolean(this._repeat);
    const fire = () => this.#fire();
    this.#task = this.#loop.setTimer(fire, this._onTimeout, +this.#delay, this.#repeats, this.#name, this); // prettier-ignore
    if (!this[REFERENCED]) this.#setReferenced(false);
  }
  #cancel() {
    if (this.#task) this.#loop.cancel(this.#task);
    this.#task = undefined;
  }
  #isAsGiven() {
    return this.#task && this.#delay === this._idleTimeout && this.#repeats === !!this._repeat;
  }
  #fire() {
    this._idlePrev = this._idleNext = null;
    const callback = this._onTimeout;
    try {
      if (callback) Reflect.apply(callback, this, this._timerArgs ?? []);
    } finally {
      if (callback && this._repeat && this._idleTimeout !== -1) {
        this._idleTimeout = this._repeat;
        this._idlePrev = this._idleNext = LIST;
        if (!this.#isAsGiven()) this.#start();
      } else if (!this._idleNext) {
        this.#end();
        if (this.#repeats) this.#cancel();
        else if (this.#task) this.#loop.finish?.(this.#task);
      }
    }
  }
  #end() {
    this._destroyed = true;
    if (this.#number !== 0) this.#loop.numbered.delete(`${this.#number}`);
  }
  /** @param {boolean} isReferenced */
  #setReferenced(isReferenced) {
    if (this.#task) this.#loop.setReferenced(this.#task, isReferenced);
  }
  /** @type {(timer: Timeout, isReferenced: boolean) => Timeout} */
  static #reference(timer, isReferenced) {
    const self = real(timer);
    if (self && timer[REFERENCED] !== isReferenced) self.#setReferenced(isReferenced);
    timer[REFERENCED] = isReferenced;
    return timer;
  }
  static {
    stopTimer = (timer, wasByNode = false) => {
      if (timer.#loop.nodeMajor >= 26) timer._onTimeout = timer._timerArgs = undefined;
      if (timer._destroyed && !wasByNode) return;
      timer._idlePrev = timer._idleNext = null;
      timer._idleTimeout = -1;
      timer.#end();
      timer.#cancel();
    };
  }

  /** The engine may not have fixed the time yet. */
  get _idleStart() {
    const self = real(this);
    return self && self.#loop.refuse("a timer's `_idleStart`");
  }
  set _idleStart(_time) {
    const self = real(this);
    if (self) self.#loop.refuse("setting a timer's `_idleStart`");
  }
  refresh() {
    const self = real(this);
    if (!self || !(self._idleTimeout >= 0)) return this;
    self._idlePrev = self._idleNext = LIST;
    self._destroyed = false;
    if (self.#isAsGiven()) self.#loop.refresh(() => self.#fire(), self._onTimeout, self.#task);
    else self.#start();
    return this;
  }
  unref() {
    return Timeout.#reference(this, false);
  }
  ref() {
    return Timeout.#reference(this, true);
  }
  hasRef() {
    return this[REFERENCED];
  }
  close() {
    clearTimer(this);
    return this;
  }
  [DISPOSE]() {
    clearTimer(this);
  }
  [Symbol.toPrimitive]() {
    const self = real(this);
    if (self && self.#number === 0)
      self.#loop.numbered.set(`${(self.#number = ++self.#loop.lastNumber)}`, self);
    return self && self.#number;
  }
}

class Immediate {
  #loop;
  /** @type {unknown} Until it begins or is cleared. */
  #task;

  /** @param {Loop} loop @param {Callable} callback @param {unknown[]} values */
  constructor(loop, callback, values) {
    this.#loop = loop;
    /** @type {Immediate | null} */
    this._idleNext = null;
    /** @type {Immediate | null} */
    this._idlePrev = loop.lastImmediate;
    /** @type {Callable | null | undefined} */
    this._onImmediate = callback;
    this._argv = values.length > 0 ? values : undefined;
    this._destroyed = false;
    /** @type {boolean | null} */
    this[REFERENCED] = true;
    mark(this);
    if (this._idlePrev) this._idlePrev._idleNext = this;
    loop.lastImmediate = this;
    this.#task = loop.setImmediate(() => this.#fire(), callback);
  }

  #fire() {
    // The first of a phase takes the whole list with it.
    if (!this._idlePrev) this.#loop.lastImmediate = null;
    this.#loop.finish?.(this.#task);
    this.#end();
    try {
      Reflect.apply(/** @type {Callable} */ (this._onImmediate), this, this._argv ?? []);
    } finally {
      this.#letGo();
    }
  }
  #letGo() {
    this._onImmediate = null;
    if (this.#loop.nodeMajor >= 26) this._onImmediate = this._argv = undefined;
  }
  #end() {
    this.#task = undefined;
    this._destroyed = true;
    this[REFERENCED] = null;
  }
  /** @type {(immediate: Immediate, isReferenced: boolean) => Immediate} */
  static #reference(immediate, isReferenced) {
    if (immediate[REFERENCED] !== !isReferenced) return immediate;
    immediate[REFERENCED] = isReferenced;
    const self = real(immediate);
    if (self) self.#loop.setReferenced(self.#task, isReferenced);
    return immediate;
  }
  static {
    stopImmediate = (immediate) => {
      const self = real(immediate);
      if (!self || !self.#task) return;
      // Node then crashes or not, by where in its list the immediate is.
      if (self !== immediate) self.#loop.refuse('`clearImmediate` of a Proxy');
      self.#loop.cancel(self.#task);
      self.#end();
      const { _idlePrev: before, _idleNext: after } = self;
      if (before) before._idleNext = after;
      if (after) after._idlePrev = before;
      if (self.#loop.lastImmediate === self) self.#loop.lastImmediate = before;
      self._idlePrev = self._idleNext = null;
      self.#letGo();
    };
  }

  ref() {
    return Immediate.#reference(this, true);
  }
  unref() {
    return Immediate.#reference(this, false);
  }
  hasRef() {
    return Boolean(this[REFERENCED]);
  }
  [DISPOSE]() {
    stopImmediate(this);
  }
}

/** Returns false if it is none of this loop's. @type {(loop: Loop, timer: any) => boolean} */
function clearTimeout(loop, timer) {
  const isNumber = typeof timer === 'number' || typeof timer === 'string';
  const handle = isNumber ? loop.numbered.get(`${timer}`) : timer;
  if (!(real(handle) instanceof Timeout)) return false;
  clearTimer(handle);
  return true;
}

/** The same for an immediate. @type {(loop: Loop, immediate: any) => boolean} */
function clearImmediate(loop, immediate) {
  const self = real(immediate);
  if (self instanceof Immediate) stopImmediate(immediate);
  // An older Node takes it for an immediate, and loses count of them.
  else if (self && loop.nodeMajor <= 22 && !self._destroyed)
    loop.refuse('`clearImmediate` of a timer');
  return self !== undefined;
}

module.exports = { Immediate, Timeout, clearImmediate, clearTimeout, stopTimer };
