// A run's watch over its peers: child processes and workers, which keep real time.
//
// While one lives, the run's clock never gets ahead of the real one. The run waits for real, then sets
// a timer for as long, and that timer hands the engine what the peers did meanwhile.
'use strict';
const timers = require('node:timers');
const { KINDS, arrive } = require('../../guest/arrivals.js');
const { aside, originalOf, perRun, realProcess } = require('../../guest/patch.js');
const { CALL } = require('../../guest/wire.js');

/** @typedef {[kind: number, fields: import('../../guest/wire.js').Fields]} Call */
/** @typedef {import('./peer.js').Peer} Peer */
/** @typedef {import('../../guest/run.js').Run & { hasSettled: boolean, failure: unknown, awaitsAny: (test: (call: Call) => boolean) => boolean }} Run */

/** In real ms. */
const WAIT = {
  /** At a time, while the run has something else to do. What comes within it may come in any order. */
  short: 5,
  /** The same while it has nothing else. */
  long: 200,
  /** After news, for the rest of what the peers are about to say. */
  linger: 20,
  /** In all, for peers to end by themselves once the body has. */
  afterBody: 50,
  /** For those that were then stopped. */
  stopped: 1000,
};
/** These calls leave nothing to wait for. */
const STANDING = new Set([CALL.channel, CALL.handle, CALL.reference, CALL.setPort]);

/** Whether the run waits for something that is no news of a peer. @param {Call} call */
const isOwnWork = ([kind, { a }]) =>
  kind === CALL.arrive ? a !== KINDS.process : !STANDING.has(kind);

const [realTimeout, realClear] = [originalOf(timers.setTimeout), originalOf(timers.clearTimeout)];
const realUptime = originalOf(realProcess.uptime);

class Vigil {
  /** In the order of their first use. @type {Peer[]} */
  peers = [];
  /** Ends the real wait in progress, if news can. @type {(() => void) | undefined} */
  wake;
  #isTimerSet = false;
  #waitedAfterBody = 0;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    run.afterDrain(() => this.#check());
    run.atEnd(() => this.#end());
  }

  /** @param {number} ms @param {boolean} mayWake @returns {Promise<void>} */
  #wait(ms, mayWake) {
    return new Promise((resolve) => {
      const done = () => (realClear(timer), (this.wake = undefined), resolve());
      const timer = realTimeout(done, ms);
      if (mayWake) this.wake = done;
    });
  }

  #check() {
    if (this.#isTimerSet || this.#waitedAfterBody >= WAIT.afterBody) return undefined;
    if (!this.peers.some((peer) => peer.isAlive || peer.hasNews)) return undefined;
    const isComing = this.peers.some((peer) => peer.hasNewsOnItsWay);
    const isBusy = this.run.awaitsAny(isOwnWork);
    // Runs repeat better if that comes before any more is taken, which only another peer's could pass.
    if (!isBusy && this.peers.every((peer) => peer.hasNewsOnItsWay || !peer.isAlive) && isComing)
      return undefined;
    this.#isTimerSet = true;
    return aside(() => this.#passTime(isBusy || isComing || this.run.hasSettled));
  }

  /** Returns how many ms have passed. */
  async #waitForNews() {
    const start = realUptime();
    if (!this.peers.some((peer) => peer.hasNews)) await this.#wait(WAIT.long, true);
    const deadline = realUptime() + WAIT.linger / 1000;
    do await this.#wait(1, false);
    while (this.peers.some((peer) => peer.maySayMore) && realUptime() < deadline);
    return Math.max(1, Math.floor((realUptime() - start) * 1000));
  }

  /** @param {boolean} isBusy */
  async #passTime(isBusy) {
    const { run } = this;
    const ms = isBusy
      ? (await this.#wait(WAIT.short, false), WAIT.short)
      : await this.#waitForNews();
    if (run.hasSettled) this.#waitedAfterBody += ms;
    const id = run.enrolOnce(() => this.#handOver());
    run.tell(CALL.timer, {
      id,
      a: ms,
      place: run.wire.site('tick of real time', this.peers[0].place),
    });
  }

  #handOver() {
    this.#isTimerSet = false;
    for (const [index, peer] of this.peers.entries()) {
      for (const { lane, what, deliver } of peer.takeNews()) {
        const describe = () => `${what} of ${peer.name}`;
        const { place, caller } = peer;
        const event = { lane: `${lane} of peer ${index + 1}`, name: lane, describe, place, caller };
        arrive(this.run, { kind: 'process', ...event }, deliver);
      }
    }
  }

  /** What the run has started and left would pile up, run after run. */
  async #end() {
    const { run, peers } = this;
    // What their last events wake still belongs to this run, where it can start nothing.
    run.isHeld = true;
    const stopped = peers.filter((peer) => peer.leave(Boolean(run.failure)));
    const deadline = realUptime() + WAIT.stopped / 1000;
    do await this.#wait(1, false);
    while (stopped.some((peer) => peer.isAlive) && realUptime() < deadline);
    run.isHeld = false;
  }
}

const vigilOf = perRun((run) => new Vigil(/** @type {Run} */ (run)));

module.exports = { Vigil, vigilOf };
