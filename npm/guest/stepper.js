// Carries out the engine's orders.
//
// Each ordered callback runs in a real immediate of its own, so Node drains ticks and microtasks
// after it exactly as it would have. The next immediate reports that the drain is over.
'use strict';
const { aside, context, originalOf } = require('./patch.js');
const { CALL, ORDER } = require('./wire.js');

/** @typedef {import('./run.js').Run} Run */
/** @typedef {import('./wire.js').Order} Order */
/** @typedef {import('./wire.js').Wire} Wire */

const realImmediate = originalOf(require('node:timers').setImmediate);

/** Immediates that are queued together have nothing but drains between them. */
const BATCH = 64;

/**
 * @typedef {object} Client
 * @property {(order: Order) => Run | undefined} begin Takes an order that needs no run.
 * @property {(go: () => void) => void} wait Calls `go` once an order may have come.
 * @property {number} patience How many ms to wait for an order without letting Node's loop turn.
 */

class Stepper {
  /** @type {Run | undefined} */
  run;
  #wire;
  #client;
  #batch = 0;
  #isDraining = false;
  #isStopped = false;

  /** @param {Wire} wire @param {Client} client */
  constructor(wire, client) {
    this.#wire = wire;
    this.#client = client;
  }

  /** Starts, or goes on after a wait. */
  go = () => {
    const batch = ++this.#batch;
    aside(() => {
      for (let left = BATCH; left >= 0; left--)
        realImmediate(() => batch === this.#batch && this.#beat(left === 0));
    });
  };

  /** Goes on with a run that was held, once Node has drained. @param {Run} run */
  resume(run) {
    realImmediate(() => (run.isHeld = false));
    this.go();
  }

  /** What is left of a step still belongs to its run, where it can start nothing. */
  stop() {
    this.#isStopped = true;
    if (this.run) this.run.isOver = true;
  }

  /** @param {boolean} isLast */
  #beat(isLast) {
    const { run } = this;
    if (run && this.#isDraining) {
      if (run.isHeld && !this.#isStopped) {
        this.#batch++;
        return run.onHold();
      }
      const work = this.#isStopped ? undefined : run.checkAfterDrain();
      if (work) return this.#holdFor(run, work);
      this.#isDraining = false;
      run.endWith(CALL.drained, { a: Number(run.isCutShort) }, true);
      run.isCutShort = false;
      context.stepping = undefined;
    }
    if (this.#isStopped) this.#batch++;
    else if (isLast) this.go();
    else this.#obey();
  }

  /** @param {Run} run @param {Promise<unknown>} work */
  #holdFor(run, work) {
    this.#batch++;
    context.stepping = undefined;
    run.isHeld = true;
    const goOn = () => this.#isStopped || this.resume(run);
    aside(() => work.then(goOn, goOn));
  }

  /** Carries out orders until one calls for a drain. Once code has run, nothing may come between. */
  #obey() {
    for (let patience = this.#client.patience; !this.#isDraining;) {
      const order = this.#wire.peek(patience);
      if (typeof order === 'string') {
        context.stepping = undefined;
        this.#batch++;
        return order === 'silent' ? this.#client.wait(this.go) : this.stop();
      }
      if (order.kind === ORDER.call && this.run?.realWork.has(order.id)) {
        context.stepping = undefined;
        this.#batch++;
        return void this.run.realWork.set(order.id, this.go);
      }
      this.#wire.take();
      if (order.kind <= ORDER.begin) {
        context.stepping = undefined;
        this.run?.end();
        this.run = this.#client.begin(order);
      } else if (this.run && !this.run.isOver) {
        context.stepping = this.run;
        this.#isDraining = order.kind !== ORDER.call || this.run.call(order);
        patience = Infinity;
      }
    }
  }
}

module.exports = { Stepper };
