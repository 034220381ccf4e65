// One run of the code: what the shims tell the engine through. stepper.js carries out the orders.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const { inspect, types } = require('node:util');
const { aside, context } = require('./patch.js');
const { here, placeInStack } = require('./places.js');
const { CALL, ID, ORDER } = require('./wire.js');

/** @typedef {import('./places.js').Place} Place */
/** @typedef {import('./wire.js').Fields} Fields */
/** @typedef {import('./wire.js').Order} Order */
/** @typedef {import('./wire.js').Wire} Wire */

/**
 * @typedef {object} RunOptions
 * @property {number} faults How many calls of one run may fail.
 * @property {string[]} allow The hosts beyond this machine that it may reach.
 * @property {number} [late] In ms, if it was given.
 * @property {boolean} [sparesSockets] Faults reset no connection.
 * @property {import('../shims/dice.js').Dice} [dice] A test's.
 * @property {boolean} [onlyWraps] No socket or mock has events: a schedule that names none is being replayed.
 * @property {boolean} isSuite It is a test under `evsim test`, of which nothing is being proved.
 */

const LONGEST_DESCRIPTION = 2000;

/** What was thrown, in words. @param {any} value */
function describe(value) {
  const isError = types.isNativeError(value) || value instanceof Error;
  let text = typeof value === 'string' ? value : '';
  try {
    if (isError) text = Error.prototype.toString.call(value);
    text ||= inspect(value, { breakLength: Infinity });
  } catch {
    text = 'a value that cannot be printed';
  }
  return text.slice(0, LONGEST_DESCRIPTION);
}

/** A program and a test each have their own kind. */
class Run {
  /** Its code may still finish what it is doing, but the engine no longer hears of it. */
  isOver = false;
  /** Its step waits for the real work of a wrapped call. */
  isHeld = false;
  /** Called if that work takes longer than a drain. */
  onHold = () => {};
  /** A throw has left ticks for a later drain. */
  isCutShort = false;
  /** The date, and `performance.now()`, when it starts. */
  epoch = { date: 0, uptime: 0 };
  /** Whether a file for import() is read as the program runs, and not as it is loaded. */
  hasLoaded = false;
  /** As against a whole program. */
  isTest = false;
  /** Of a test: time has passed before its body ended. */
  hasFiredTimer = false;
  /** @type {import('../shims/fs/pool.js').Pool | undefined} Once it has had work for the thread pool. */
  pool;
  /** Whether what it writes stays on the disk. */
  hasRealFiles = true;
  lastReading = 0;
  /** Of the clocks that have fractions. */
  fineReadings = 0;
  /** @type {Map<number, () => void>} Callbacks that wait for real work, and who waits for them. */
  realWork = new Map();

  /** @type {RunOptions} */
  options = { faults: 0, allow: [], isSuite: false };

  /** @type {(() => unknown)[]} */
  #endings = [];
  /** @type {(() => Promise<unknown> | undefined | void)[]} */
  #checks = [];
  /** @type {(((value: number) => void) | undefined)[]} */
  #callbacks = [];
  /** @type {number[]} */
  #freeIds = [];
  #nextId = ID.firstFree;

  /** @param {Wire} wire @param {Order} begin */
  constructor(wire, begin) {
    this.wire = wire;
    /** @type {{ script: string, filesInOneTrip: number, importsThroughPool: number, watchesFiles: number }} */
    this.rules = JSON.parse(begin.text);
    this.isInDetail = begin.a !== 0;
    this.mostSteps = begin.b || Infinity;
  }

  /** @param {number} kind @param {Fields} fields */
  tell(kind, fields) {
    if (!this.isOver) this.wire.put(kind, fields);
  }

  /**
   * Returns the engine's answer, or nothing if the run has been given up.
   * @param {number} kind
   * @param {Fields} fields
   */
  ask(kind, fields) {
    if (this.isOver) return undefined;
    this.wire.putLast(kind, fields);
    for (;;) {
      const order = this.wire.peek(Infinity);
      if (typeof order === 'string' || order.kind === ORDER.begin) {
        this.isOver = true;
        return undefined;
      }
      this.wire.take();
      if (order.kind === ORDER.answer) return order;
      if (order.kind !== ORDER.work) this.call({ ...order, b: 0 });
      else this.wire.putLast(CALL.returned, { a: this.pool?.trips.get(order.id)?.work() ? 1 : 0 });
    }
  }

  /** Milliseconds since the run began. @param {string} name @param {boolean} isDate */
  readClock(name, isDate) {
    const answer = this.ask(CALL.now, { a: Number(isDate), place: this.site(name) });
    // A loop that waits for the clock must end even in a run that was given up.
    return (this.lastReading = answer?.a ?? this.lastReading + 1);
  }

  /** The engine's number for the call in progress. @param {string} name */
  site(name) {
    return this.wire.site(name, this.placeOf(name));
  }

  /** Where the call in progress was made. @param {string} _name Of the call. */
  placeOf(_name) {
    return here();
  }

  /** @param {any} error */
  thrown(error) {
    const place = aside(() => placeInStack(types.isNativeError(error) ? error.stack : ''));
    return { place: this.wire.site('', place), text: describe(error) };
  }

  /**
   * Gives `callback` an id, by which the engine can have it called in the present async context.
   * @param {(value: number) => void} callback
   */
  enrol(callback, id = this.#freeIds.pop() ?? this.#nextId++) {
    const resource = new AsyncResource('evsim');
    this.#callbacks[id] = (value) => resource.runInAsyncScope(callback, undefined, value);
    return id;
  }

  /** The same for a single call. @param {(value: number) => void} callback */
  enrolOnce(callback) {
    const id = this.enrol((value) => {
      this.release(id);
      callback(value);
    });
    return id;
  }

  /** @param {number} id */
  release(id) {
    this.#callbacks[id] = undefined;
    this.#freeIds.push(id);
  }

  /** The callback `id` cannot be called until the result has been. @param {number} id */
  beginRealWork(id) {
    this.realWork.set(id, () => {});
    return () => {
      const go = this.realWork.get(id);
      this.realWork.delete(id);
      go?.();
    };
  }

  /** Returns whether a drain is to follow. @param {Order} order */
  call({ id, a, b }) {
    try {
      this.#callbacks[id]?.(a);
    } catch (error) {
      if (!this.survives(error)) {
        this.endWith(CALL.threw, this.thrown(error), true);
        return false;
      }
    }
    this.endWith(CALL.returned, {}, b === 0);
    return b !== 0;
  }

  /** Ends a callback or a drain. @type {(kind: number, fields: Fields, isLast: boolean) => void} */
  endWith(kind, fields, isLast) {
    this.pool?.lookAtBuffers();
    if (this.isOver) return;
    if (isLast) this.wire.putLast(kind, fields);
    else this.wire.put(kind, fields);
  }

  /** Has `callback` called once the run has ended, outside it. The next waits for its promise. @param {() => unknown} callback */
  atEnd(callback) {
    this.#endings.push(callback);
  }

  /** Returns a promise if anything has to be waited for. */
  end() {
    this.isOver = true;
    const results = aside(() => this.#endings.splice(0).map((callback) => callback()));
    return results.some(types.isPromise) ? Promise.allSettled(results) : undefined;
  }

  /**
   * Has `check` called after each drain. If it returns a promise, the step lasts until that has
   * settled, and then it is called again. That is how a run waits for real work.
   * @param {() => Promise<unknown> | undefined | void} check
   */
  afterDrain(check) {
    this.#checks.push(check);
  }

  checkAfterDrain() {
    for (const check of this.isOver ? [] : this.#checks) {
      const work = check();
      if (work) return work;
    }
    return undefined;
  }

  /** Calls `work` as code of this run, from outside it. Its step must be in progress. @type {<T>(work: () => T) => T} */
  within(work) {
    const { stepping, isAside } = context;
    context.stepping = this;
    context.isAside = false;
    try {
      return work();
    } finally {
      context.stepping = stepping;
      context.isAside = isAside;
    }
  }

  /**
   * Something went unordered, or may not happen alike in another run. Nothing can then be proved.
   * @param {string} cause A clause, such as "a real server (db.js:4) has a clock of its own".
   */
  loosen(cause) {
    this.refuse(cause);
  }

  /** Adds to what the verdict assumes. The first of each kind is kept. @param {string} _kind @param {() => string} _say */
  assume(_kind, _say) {}

  /** Takes an error that left a callback. Returns false to have the host's rules deal with it. */
  survives(/** @type {unknown} */ _error) {
    return false;
  }

  /** Whether to start a timer at all. @param {import('../shims/timers.js').Timeout} _timer */
  admits(_timer) {
    return true;
  }

  /** Stops at something that cannot be modelled. @param {string} _what */
  refuse(_what, _place = here()) {}

  /** Ends the search with no verdict. @param {string} _text Why, with a remedy. */
  stop(_text) {}

  /** @param {ReturnType<typeof import('../shims/escapes.js').escapeBy>} escape */
  notice(escape) {
    if (escape?.adopt) escape.adopt(this);
    else if (escape) this.refuse(escape.what);
  }

  /** Does some work on files. @type {<T>(name: string, touch: import('../shims/fs/touches.js').Touch, work: () => T) => T} */
  workOnFiles(_name, _touch, work) {
    return work();
  }

  /** What Node's loader is to take for the text of an ES module. @param {Buffer} source */
  asModule(source) {
    return source;
  }

  /**
   * Has `request` made, through the run's sockets, if this kind of run does that for such a URL.
   * @type {(url: string, request: () => Promise<Response>) => Promise<Response> | undefined}
   */
  fetch(_url, _request) {
    return undefined;
  }

  /** @type {<T>(values: T[]) => T} */
  choose(values) {
    const index = this.ask(CALL.choose, { a: values.length, place: this.site('choose') })?.a;
    return values[index ?? 0];
  }
}

module.exports = { Run, describe };
