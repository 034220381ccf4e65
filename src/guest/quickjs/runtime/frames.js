// Animation frames and idle callbacks.
'use strict';

const errors = require('./errors');

const LONGEST_IDLE_PERIOD = 50;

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
  /** @param {number} number */
  cancel(number) {
    const task = this.#waiting.get(+number);
    this.#waiting.delete(+number);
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

/** @param {boolean} didTimeout */
function idleDeadline(didTimeout) {
  /** @type {number | undefined} */
  let end;
  function timeRemaining() {
    if (didTimeout) return 0;
    const now = host.now();
    end ??= now + LONGEST_IDLE_PERIOD;
    return Math.max(end - now, 0);
  }
  return { didTimeout, timeRemaining };
}

/**
 * @param {Callback} callback
 * @param {{timeout?: number}} [options]
 */
function requestIdleCallback(callback, options) {
  errors.needFunction(callback);
  return idlers.add((begin) => {
    /** @param {number} didTimeout */
    const run = (didTimeout) => {
      begin();
      callback(idleDeadline(didTimeout === 1));
    };
    return host.requestIdle(run, callback, Number(options?.timeout ?? 0));
  });
}

module.exports = {
  requestAnimationFrame,
  requestIdleCallback,
  cancelAnimationFrame: (/** @type {number} */ number) => frames.cancel(number),
  cancelIdleCallback: (/** @type {number} */ number) => idlers.cancel(number),
};
