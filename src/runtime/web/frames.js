// Animation frames and idle callbacks.
'use strict';

const errors = require('../errors');
const { BY_HOST, dictionary, needHost } = require('./interfaces');
const { completeClass } = require('../unmodelled');

/** Requests of one kind, which scripts know by number. */
class Requests {
  /** @type {Map<number, Cell>} */
  #waiting = new Map();
  #last = 0;

  /** @param {(begin: () => void) => Cell} request */
  add(request) {
    const number = ++this.#last;
    this.#waiting.set(
      number,
      request(() => this.#waiting.delete(number)),
    );
    return number;
  }
  /** @param {any} handle */
  cancel(handle) {
    const number = handle >>> 0;
    const task = this.#waiting.get(number);
    this.#waiting.delete(number);
    if (task) host.cancel(task);
  }
}

const frames = new Requests();
const idlers = new Requests();

/**
 * A search must try every time that a script can see, so it pays to know when it sees none.
 * @param {Function} callback
 */
function ignoresArguments(callback) {
  const text = Function.prototype.toString.call(callback);
  return /^[\w$\s*]*\(\s*\)/.test(text) && !/\barguments\b|\[native code\]/.test(text);
}

/** @param {Callback} callback */
function requestAnimationFrame(callback) {
  errors.needFunction(callback);
  return frames.add((begin) => {
    /** @param {number} [time] */
    const run = (time) => {
      begin();
      callback(time);
    };
    return host.requestFrame(ignoresArguments(callback) ? () => run() : run, callback);
  });
}

/** @type {IdleDeadline | undefined} The one that the host can answer for. */
let latestDeadline;

class IdleDeadline {
  #didTimeout;
  /** @type {number | undefined} */
  #end;

  /**
   * @param {symbol} key
   * @param {boolean} didTimeout
   */
  constructor(key, didTimeout) {
    needHost(key);
    this.#didTimeout = didTimeout;
  }
  get didTimeout() {
    return this.#didTimeout;
  }
  /** @returns {number} */
  timeRemaining() {
    this.#end ??= this === latestDeadline ? host.idleDeadline() : 0;
    return this.#end === 0 ? 0 : Math.max(this.#end - host.now(), 0);
  }
}
completeClass(IdleDeadline);

/** @type {(callback: Callback, options?: unknown) => number} */
function requestIdleCallback(callback, options = undefined) {
  errors.needFunction(callback);
  const timeout = Math.min(dictionary(options).timeout >>> 0, 2 ** 31 - 1);
  return idlers.add((begin) => {
    /** @param {number} didTimeout */
    const run = (didTimeout) => {
      begin();
      callback((latestDeadline = new IdleDeadline(BY_HOST, didTimeout === 1)));
    };
    return host.requestIdle(run, callback, timeout);
  });
}

module.exports = {
  IdleDeadline,
  requestAnimationFrame,
  requestIdleCallback,
  cancelAnimationFrame: (/** @type {unknown} */ handle) => frames.cancel(handle),
  cancelIdleCallback: (/** @type {unknown} */ handle) => idlers.cancel(handle),
};
