// Notices fake timers on top of the shims, which would keep the body's timers from the engine.
'use strict';
const { context } = require('../guest/patch.js');

/** @typedef {import('./test-run.js').TestRun} TestRun */

const STARTERS = ['setTimeout', 'setInterval', 'setImmediate'];

require('../shims/index.js');
const globals = /** @type {Record<string, any>} */ (globalThis);
const shims = STARTERS.map((name) => globals[name]);

class FakeFinder {
  /** What is known to reach the shims. */
  #trusted = new Set(shims);
  /** @type {boolean | undefined} While a function is tried: whether it has reached a shim. */
  #hasReached;

  /** A shim asks, and does nothing more if it is only being tried. */
  isProbing() {
    if (this.#hasReached === undefined) return false;
    return (this.#hasReached = true);
  }

  /** @param {TestRun} run */
  findsAny(run) {
    // The fakes of Vitest, Jest and Sinon each point to their clock.
    if (globals.queueMicrotask.clock || /** @type {any} */ (process.nextTick).clock) return true;
    return STARTERS.some((name) => !this.#trusted.has(globals[name]) && !this.#tryOut(name, run));
  }

  /** Whatever lies on top of a shim must call it, as a spy does. @type {(name: string, run: TestRun) => boolean} */
  #tryOut(name, run) {
    const start = globals[name];
    const { stepping } = context;
    // A spy of Vitest or Jest would count the try, and one with no implementation only calls on.
    const fake = start?.getMockImplementation ? start.getMockImplementation() : start;
    context.stepping = run;
    this.#hasReached = fake === undefined;
    try {
      if (fake) globals[name.replace('set', 'clear')](fake(() => {}));
      if (this.#hasReached) this.#trusted.add(start);
      return this.#hasReached;
    } finally {
      this.#hasReached = undefined;
      context.stepping = stepping;
    }
  }
}

module.exports = { FakeFinder };
