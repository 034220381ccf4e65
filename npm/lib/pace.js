// Keeps a run's timers from firing before their real time, for a test that waits on another clock,
// such as for a key to expire. Their order is still the engine's.
'use strict';

class Pace {
  /** @type {Map<number, { ms: number, repeats: boolean, clear: () => void }>} */
  #timers = new Map();
  #run;

  /** @param {import('./test-run.js').TestRun} run */
  constructor(run) {
    this.#run = run;
  }

  /** @param {number} id @param {import('../guest/wire.js').Fields} timer */
  noteTimer(id, { a: ms = 0, b }) {
    // What the body has left behind is not worth waiting for.
    if (this.#run.hasSettled) return;
    const finish = this.#run.beginRealWork(id);
    const stop = this.#run.session.after(ms, finish);
    this.#timers.set(id, { ms, repeats: Boolean(b), clear: () => (stop(), finish()) });
  }

  /** @param {number} id */
  noteCall(id) {
    const timer = this.#timers.get(id);
    if (timer?.repeats) this.noteTimer(id, { a: timer.ms, b: 1 });
  }

  /** @param {number} id */
  forget(id) {
    this.#timers.get(id)?.clear();
    this.#timers.delete(id);
  }

  /** The body has ended. */
  forgetAll() {
    for (const id of this.#timers.keys()) this.forget(id);
  }
}

module.exports = { Pace };
