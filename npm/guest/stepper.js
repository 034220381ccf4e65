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
const BATCH = { least: 8, most: 64 };

/**
 * @typedef {object} Client
 * @property {(order: Order) => Run | undefined} begin Takes an order that needs no run.
 * @property {() => Promise<unknown> | undefined} [prepare] Comes before that. If it returns a
 *   promise, it is called again once that is fulfilled.
 * @property {() => void} [stopped] No order will be carried out any more, and no step is in progress.
 */

class Stepper {
  /** @type {Run | undefined} */
  run;
  #wire;
  #client;
  #batch = 0;
  #size = BATCH.least;
  #isDraining = false;
  /** No beat is on its way. */
  #isWaiting = true;
  #isStopped = false;

  /** @param {Wire} wire @param {Client} client */
  constructor(wire, client) {
    this.#wire = wire;
    this.#client = client;
  }

  /** Starts, or goes on after a wait. */
  go = () => {
    if (this.#isStopped) return;
    const batch = ++this.#batch;
    this.#size = this.#isWaiting ? BATCH.least : Math.min(2 * this.#size, BATCH.most);
    this.#isWaiting = false;
    aside(() => {
      for (let left = this.#size; left >= 0; left--) realImmediate(this.#beat, batch, left === 0);
    });
  };

  /** Goes on with a run that was held, once Node has drained. @param {Run} run */
  resume(run) {
    if (this.#isStopped || run !== this.run) return;
    aside(() => realImmediate(() => this.#isStopped || (run.isHeld = false)));
    this.go();
  }

  /** What is left of a step still belongs to its run, where it can start nothing. */
  stop() {
    if (this.#isStopped) return;
    if (this.#isWaiting) this.go();
    this.#isStopped = true;
    if (this.run) this.run.isOver = true;
  }

  /** Drops the beats that are on their way. */
  #wait() {
    context.stepping = undefined;
    this.#isWaiting = true;
    this.#batch++;
  }

  /** @type {(batch: number, isLast: boolean) => void} */
  #beat = (batch, isLast) => {
    if (batch !== this.#batch) return;
    const { run } = this;
    if (this.#isStopped) return (this.#wait(), this.#client.stopped?.());
    if (run && this.#isDraining) {
      if (run.isHeld) return (this.#wait(), run.onHold());
      // Node's loop is about to turn. Where a run takes in what that brings, its step must be open.
      const work = run.checkAfterDrain() ?? (isLast && run.options.isSuite && Promise.resolve());
      if (work) return this.#holdFor(run, work);
      // A check may have stopped it.
      if (this.#isStopped) return this.#beat(batch, isLast);
      this.#isDraining = false;
      run.endWith(CALL.drained, { a: Number(run.isCutShort) }, true);
      run.isCutShort = false;
      context.stepping = undefined;
    }
    if (this.#isStopped) this.#beat(batch, isLast);
    else if (isLast) this.go();
    else this.#obey();
  };

  /** @param {Run} run @param {Promise<unknown>} work */
  #holdFor(run, work) {
    this.#wait();
    run.isHeld = true;
    const goOn = () => this.resume(run);
    aside(() => work.then(goOn, goOn));
  }

  /** Carries out orders until one calls for a drain. Once code has run, nothing may come between. */
  #obey() {
    for (let patience = 0; !this.#isDraining && !this.#isStopped;) {
      const order = this.#wire.peek(patience);
      if (typeof order === 'string') {
        this.#wait();
        return order === 'silent' ? this.go() : this.stop();
      }
      if (order.kind === ORDER.call && this.run?.realWork.has(order.id)) {
        this.#wait();
        return void this.run.realWork.set(order.id, this.go);
      }
      if (order.kind <= ORDER.begin) {
        context.stepping = undefined;
        if (this.run) this.run.isOver = true;
        this.run = undefined;
        const work = this.#client.prepare?.();
        if (work) return (this.#wait(), void work.then(this.go));
        this.#wire.take();
        this.run = this.#client.begin(order);
        continue;
      }
      this.#wire.take();
      if (this.run && !this.run.isOver) {
        context.stepping = this.run;
        this.#isDraining = order.kind !== ORDER.call || this.run.call(order);
        patience = Infinity;
      }
    }
  }
}

module.exports = { Stepper };
