// Takes an operation on files through its system calls: at once, or on trips to the thread pool. The
// engine says when each trip ends, and whose calls come first (src/host/pool.c).
'use strict';

const { refuseUse } = require('../unmodelled');

/**
 * @typedef {object} Call A system call.
 * @property {number} uses As in src/host/calls.h.
 * @property {string} path
 * @property {string} [to] Where it moves the file.
 * @property {(takeBytes: () => Uint8Array) => any} make
 * @property {boolean} [follows] It is made on the trip of the call before it.
 * @property {number} [covers] The uses of all the calls of the trip that it begins.
 * @property {Uint8Array} [bytes] What that trip is to write.
 * @property {boolean} [isLent] The script can still change those bytes.
 * @property {boolean} [isLast] The script's callback comes after that trip.
 */
/** @typedef {Generator<Call, unknown, any>} Steps Yields each call, and gets what it gave. */

/** A buffer of the script's that a write will read at some moment, and what it has held so far. */
class Loan {
  /** @type {Set<Loan>} */
  static #open = new Set();

  static #isWatching = false;

  static #watch() {
    for (const loan of Loan.#open) loan.#look();
    Loan.#isWatching = Loan.#open.size > 0;
    if (Loan.#isWatching) host.watchBuffers(Loan.#watch);
  }

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.versions = [new Uint8Array(bytes)];
    Loan.#open.add(this);
    if (!Loan.#isWatching) Loan.#watch();
  }
  #look() {
    if (this.bytes.length !== this.versions[0].length)
      refuseUse('resizing or detaching a buffer that `fs` is to write');
    if (!host.areEqual(this.bytes, this.versions[0]))
      this.versions.unshift(new Uint8Array(this.bytes));
  }
  /** @param {CallSite} site */
  take(site) {
    this.#look();
    this.end();
    const changes = this.versions.length - 1;
    return this.versions[changes > 0 ? host.missedChanges(...site, changes) : 0];
  }
  end() {
    Loan.#open.delete(this);
  }
}

class Operation {
  /** @type {Call | undefined} The next. */
  call;
  /** @type {[error: unknown, result?: unknown]} */
  outcome = [null];
  /** @type {Uint8Array | undefined} */
  #bytes;
  /** @type {Loan | undefined} */
  #loan;

  /** @param {string} name @param {Steps} steps */
  constructor(name, steps) {
    /** @type {CallSite} */
    this.site = [name, ...host.here()];
    this.steps = steps;
    this.call = /** @type {Call} */ (steps.next().value);
  }

  /** Makes the next call, and any after it on the same trip that nothing can see. */
  #advance() {
    do {
      const call = /** @type {Call} */ (this.call);
      this.#bytes = call.bytes ?? this.#bytes;
      this.call = undefined;
      try {
        const { done, value } = this.#resume(call);
        if (!done) this.call = value;
        else if (value !== undefined) this.outcome = [null, value];
      } catch (error) {
        this.outcome = [error];
      }
    } while (this.call?.follows && this.call.uses === 0);
    return Boolean(this.call?.follows);
  }
  /** @param {Call} call */
  #resume(call) {
    let result;
    try {
      result = call.make(() => this.#loan?.take(this.site) ?? Object(this.#bytes));
    } catch (error) {
      return this.steps.throw(error);
    }
    return this.steps.next(result);
  }

  /** Makes what is left of a trip's calls, and lets those of other trips come between. */
  finishTrip() {
    do {
      const { uses, path, to = '' } = /** @type {Call} */ (this.call);
      if (uses !== 0) host.giveWay(...this.site, uses, path, to);
    } while (this.#advance());
  }

  /** @param {Callback} callback @param {Shown} shown */
  depart(callback, shown) {
    const { uses, covers = uses, path, to = '', bytes, isLent, isLast } = Object(this.call);
    let isWorking = true;
    if (isLent) this.#loan = new Loan(bytes);
    const run = (/** @type {true | undefined} */ isAhead) => {
      if (isAhead) return (isWorking = this.#advance());
      if (isWorking) this.finishTrip();
      this.#loan = void this.#loan?.end();
      return this.call ? this.depart(callback, shown) : callback(...this.outcome);
    };
    host.trip(run, isLast ? shown : undefined, ...this.site, covers, path, to);
  }
}

/** @type {(name: string, steps: Steps, callback: Callback, shown?: Shown) => void} */
const inPool = (name, steps, callback, shown) => new Operation(name, steps).depart(callback, shown);

/** @param {string} name @param {Steps} steps */
function atOnce(name, steps) {
  const operation = new Operation(name, steps);
  while (operation.call) operation.finishTrip();
  const [error, result] = operation.outcome;
  if (error) throw error;
  return result;
}

module.exports = { atOnce, inPool };
