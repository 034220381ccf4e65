// Takes an operation through its system calls, for every guest: at once, or on trips to the thread
// pool. The engine says when each trip ends, and whose calls come first (src/host/pool.c).
'use strict';

/**
 * A system call. A guest adds what it needs to tell the engine which files that touches.
 * @typedef {object} Call
 * @property {(takeBytes: () => Uint8Array) => any} make
 * @property {boolean} [follows] It is made on the trip of the call before it.
 * @property {boolean} [isUnseen] No other call can tell when it was made.
 * @property {Uint8Array} [bytes] What the trip that it begins is to write.
 * @property {boolean} [isLent] The script can still change those bytes.
 * @property {boolean} [isLast] The script's callback comes after that trip.
 */
/**
 * Yields each call, and gets what it gave.
 * @template {Call} C
 * @typedef {Generator<C, any, any>} Steps
 */
/** @typedef {[error: unknown, result?: any]} Outcome The error is null if there was none. */
/**
 * What a guest provides. A `site` is its own record of who asked for an operation.
 * @template {Call} C
 * @template S
 * @typedef {object} Pool
 * @property {(site: S, call: C) => void} giveWay Lets trips that are out do their work before `call`.
 * @property {(site: S, call: C, run: (isAhead?: true) => any, mark: number) => void} trip Sends off a trip that
 *   begins with `call`, with `mark` among its uses. `run(true)` makes its next call and says whether it has more; `run()` ends it.
 * @property {(look: () => void) => void} watchBuffers Calls `look` once, when the script has next run.
 * @property {(site: S, changes: number) => number} missedChanges How many came after the write.
 * @property {(bytes: Uint8Array, others: Uint8Array) => boolean} areEqual
 * @property {(what: string) => void} refuse
 * @property {Set<Loan>} loans Empty at first.
 */

/** As in src/host/calls.h. */
const GOES_ON = 16;

/** A buffer of the script's that a write will read at some moment, and what it has held so far. */
class Loan {
  /** @param {Pool<any, any>} pool */
  static #watch(pool) {
    for (const loan of pool.loans) loan.#look();
    if (pool.loans.size > 0) pool.watchBuffers(() => Loan.#watch(pool));
  }

  /** @param {Pool<any, any>} pool @param {Uint8Array} bytes */
  constructor(pool, bytes) {
    this.pool = pool;
    this.bytes = bytes;
    this.versions = [new Uint8Array(bytes)];
    if (pool.loans.add(this).size === 1) Loan.#watch(pool);
  }
  #look() {
    if (this.bytes.length !== this.versions[0].length)
      this.pool.refuse('resizing or detaching a buffer that `fs` is to write');
    else if (!this.pool.areEqual(this.bytes, this.versions[0]))
      this.versions.unshift(new Uint8Array(this.bytes));
  }
  /** @param {unknown} site */
  take(site) {
    this.#look();
    this.end();
    const changes = this.versions.length - 1;
    return this.versions[changes > 0 ? this.pool.missedChanges(site, changes) : 0];
  }
  end() {
    this.pool.loans.delete(this);
  }
}

/**
 * @template {Call} C
 * @template S
 */
class Operation {
  /** @type {C | undefined} The next. */
  call;
  /** @type {Outcome} */
  outcome = [null];
  /** @type {Uint8Array | undefined} */
  #bytes;
  /** @type {Loan | undefined} */
  #loan;

  /** @param {Pool<C, S>} pool @param {S} site @param {Steps<C>} steps */
  constructor(pool, site, steps) {
    this.pool = pool;
    this.site = site;
    this.steps = steps;
    this.call = steps.next().value;
  }

  /** Makes the next call, and any after it on the same trip that nothing can see. */
  #advance() {
    do {
      const call = /** @type {C} */ (this.call);
      this.#bytes = call.bytes ?? this.#bytes;
      this.call = undefined;
      try {
        const { done, value } = this.#resume(call);
        if (!done) this.call = value;
        else if (value !== undefined) this.outcome = [null, value];
      } catch (error) {
        this.outcome = [error];
      }
    } while (this.call?.follows && this.call.isUnseen);
    return Boolean(this.call?.follows);
  }
  /** @param {C} call */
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
      if (!this.call?.isUnseen) this.pool.giveWay(this.site, /** @type {C} */ (this.call));
    } while (this.#advance());
  }

  /** @param {(...outcome: Outcome) => unknown} callback */
  depart(callback, mark = 0) {
    const call = /** @type {C} */ (this.call);
    let isWorking = true;
    if (call.isLent && call.bytes) this.#loan = new Loan(this.pool, call.bytes);
    this.pool.trip(
      this.site,
      call,
      (isAhead) => {
        if (isAhead) return (isWorking = this.#advance());
        if (isWorking) this.finishTrip();
        this.#loan = void this.#loan?.end();
        return this.call ? this.depart(callback, GOES_ON) : callback(...this.outcome);
      },
      mark,
    );
  }
}

/** @type {<C extends Call, S>(pool: Pool<C, S>, site: S, steps: Steps<C>, callback: (...outcome: Outcome) => unknown) => void} */
const inPool = (pool, site, steps, callback) => new Operation(pool, site, steps).depart(callback);

/** @type {<C extends Call, S>(pool: Pool<C, S>, site: S, steps: Steps<C>) => any} */
function atOnce(pool, site, steps) {
  const operation = new Operation(pool, site, steps);
  while (operation.call) operation.finishTrip();
  const [error, result] = operation.outcome;
  if (error) throw error;
  return result;
}

module.exports = { atOnce, inPool };
