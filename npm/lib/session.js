// The runs of one test: it begins each that the engine asks for, and sees that each ends.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const timers = require('node:timers');
const { aside, mendPatches, originalOf, realProcess } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { Stepper } = require('../guest/stepper.js');
const sockets = require('../shims/net/index.js');
const { FakeFinder } = require('./fake-finder.js');
const { Inquiry } = require('./inquiry.js');
const { Precedent } = require('./leaks.js');
const { TestRun } = require('./test-run.js');
const { Trails } = require('./trails.js');
const { watch } = require('./watch.js');
const words = require('./words.js');

/** @typedef {import('../guest/places.js').Place} Place */
/** @typedef {import('./explore.js').ExploreOptions} Options */
/** @typedef {import('./inquiry.js').Findings} Findings */

const [realTimeout, realClear] = [originalOf(timers.setTimeout), originalOf(timers.clearTimeout)];

/** In real milliseconds. */
const PATIENCE = {
  operation: 2000,
  /** For a promise from outside to show itself as the reason why a body is stuck. */
  outsider: 100,
  /** After the timeout, for the engine to end by itself; and after a stop, for the last run to. */
  ending: 500,
};
/** A body that is still going after so many steps is taken never to end. */
const MOST_STEPS = 20000;
const MOST_STEPS_TO_END = 2000;
/** A stack costs too much to take for every promise. So many of a run get one, if they are wanted. */
const PLACED_PROMISES = 300;

class Session {
  /** @type {Map<string, string>} What the runs have taken for granted, by kind. */
  assumptions = new Map();
  /** @type {Set<NodeJS.Timeout>} Real ones, its own and those that were refused, to clear at the end. */
  timers = new Set();
  trails = new Trails();
  precedent = new Precedent();
  fakes = new FakeFinder();
  epoch = { date: originalOf(Date.now)(), uptime: Math.ceil(realProcess.uptime() * 1000) };
  /** @type {TestRun | undefined} The latest. */
  run;
  /** @type {TestRun | undefined} The latest that failed with an error. */
  failedRun;
  /** How many have begun. */
  begun = 0;
  /** Something went unordered, so runs need not be alike. */
  isLoose = false;
  /** Why, if that showed only as a run ended. */
  untoldLooseness = '';
  /** A run has waited in vain for something outside, so no other need. */
  wasStuck = false;
  /** It was stopped because something outside settled a promise of a run. */
  wasResumed = false;
  /** @type {{ refusal: string } | { error: unknown } | undefined} Why it was stopped. */
  ending;

  /** @type {Stepper | undefined} The one at work. */
  #stepper;
  /** @type {Stepper | undefined} The search's. */
  #leader;
  /** @type {TestRun | undefined} One that has yet to be brought to its end. */
  #unended;
  /** `beforeEach` has been called, and `afterEach` has not. */
  #isSetUp = false;
  /** A run has been made since. */
  #needsCleanUp = false;
  #onStop = () => {};
  /** @type {Promise<unknown> | undefined} What is being done between two runs. */
  #interlude;
  /** @type {WeakMap<object, Place | undefined>} */
  #promisePlaces = new WeakMap();
  #placesLeft = 0;

  /** @param {(run: TestRun) => unknown} body @param {Options & { file: string }} options */
  constructor(body, options) {
    const { faults = 0, allow = [], late, isSuite = false, timeout = 0 } = options;
    this.startBody = body;
    this.options = options;
    /** @type {import('../guest/run.js').RunOptions} */
    this.runOptions = {
      faults,
      allow: [...allow],
      onlyWraps: options.onlyWraps,
      late,
      isSuite,
      dice: options.dice,
      sparesSockets: options.sparesSockets,
    };
    // With half, a call that hangs is named before the whole search runs out of time.
    this.patience = Math.max(PATIENCE.operation, timeout / 2);
  }

  /**
   * Runs the engine to its end, or until it is stopped. Nothing is left behind either way.
   * @returns {Promise<Findings | undefined>}
   */
  async perform() {
    const { signal, timeout } = this.options;
    mendPatches();
    const inquiry = new Inquiry(this.#request());
    const endWatch = watch();
    const abort = () => this.#stop({ error: signal?.reason });
    signal?.addEventListener('abort', abort);
    if (timeout) this.after(timeout, () => this.#runOutOfTime());
    try {
      await this.#drive(inquiry, {
        begin: AsyncResource.bind(this.#begin.bind(this, inquiry.wire)),
        prepare: () => this.#prepare(),
      });
      if (inquiry.findings?.hasFailed) await this.#lookForOutsiders();
      await this.#finish();
      return inquiry.findings;
    } finally {
      signal?.removeEventListener('abort', abort);
      for (const timer of this.timers) realClear(timer);
      endWatch();
    }
  }

  /** @returns {import('./inquiry.js').Request} */
  #request() {
    const { file, schedule, page, profile, ...rest } = this.options;
    const numbers = /** @type {any} */ ({ mostSteps: MOST_STEPS, ...rest });
    return { texts: { file, schedule, page, profile }, numbers };
  }

  /** @type {(inquiry: Inquiry, client: import('../guest/stepper.js').Client) => Promise<void>} */
  #drive({ wire }, client) {
    return new Promise((stopped) => {
      this.#stepper = new Stepper(wire, { ...client, stopped });
      this.#leader ??= this.#stepper;
      this.#stepper.go();
    });
  }

  /** @param {import('../guest/wire.js').Wire} wire @param {import('../guest/wire.js').Order} order */
  #begin(wire, order) {
    this.begun++;
    this.#placesLeft = this.options.placesPromises ? PLACED_PROMISES : 0;
    return (this.run = this.#unended = new TestRun(this, wire, order));
  }

  // ---- Between runs ----

  /** Returns a promise unless the next run can begin at once. */
  #prepare() {
    const work = this.#endRun() ?? this.#callHook() ?? sockets.prepare();
    if (!work && this.options.direct?.hasLearnt) this.refuse('the search has to start again');
    this.#interlude = work?.catch((error) => this.#stop({ error }));
    return this.#interlude;
  }

  /** The next hook that is due before a run, if any is. */
  #callHook() {
    const { beforeEach, afterEach } = this.options;
    if (this.#isSetUp && this.#needsCleanUp) return this.#cleanUp();
    if (this.#isSetUp || !(beforeEach || afterEach)) return undefined;
    this.#isSetUp = true;
    return (async () => beforeEach?.())();
  }

  async #cleanUp() {
    this.#isSetUp = this.#needsCleanUp = false;
    await this.options.afterEach?.();
  }

  /** @returns {Promise<unknown> | undefined} */
  #endRun() {
    const run = this.#unended;
    if (!run) return undefined;
    this.#unended = undefined;
    this.#needsCleanUp = true;
    return run.wasCutShort() ? this.#leadOn(run).then(() => run.end()) : run.end();
  }

  /** Has another engine make the rest of a run, in the usual order, so that its `finally` blocks run. @param {TestRun} run */
  async #leadOn(run) {
    const numbers = { onlyEnds: true, mostSteps: MOST_STEPS_TO_END };
    const inquiry = new Inquiry({ texts: { file: this.options.file }, numbers });
    const ended = this.#drive(inquiry, { begin: () => run.passTo(inquiry.wire) });
    const stepper = /** @type {Stepper} */ (this.#stepper);
    const clear = this.after(this.ending ? PATIENCE.ending : this.patience, () => stepper.stop());
    await ended;
    clear();
    this.#stepper = this.#leader;
  }

  /** After the last run. A hook that hangs does not outlast a stop by much. */
  async #finish() {
    const work = (async () => {
      await this.#interlude;
      await this.#endRun();
      if (this.#isSetUp) await this.#cleanUp();
    })().catch((error) => (this.ending ??= { error }));
    await new Promise((resolve) => {
      this.#onStop = () => void this.after(2 * PATIENCE.ending, () => resolve(undefined));
      if (this.ending) this.#onStop();
      work.then(resolve);
    });
  }

  /** A failure is not believed if the body was waiting for something outside the run. */
  async #lookForOutsiders() {
    const { run } = this;
    if (!run || (run.options.isSuite && run.failure)) return;
    if (!run.failure && !run.options.isSuite)
      await new Promise((resolve) => this.after(PATIENCE.outsider, () => resolve(undefined)));
    const doubt = run.doubt();
    if (doubt) this.refuse(doubt);
  }

  // ---- Stopping ----

  /** @param {NonNullable<Session['ending']>} ending */
  #stop(ending) {
    if (this.ending) return;
    this.ending = ending;
    aside(() => (this.#leader?.stop(), this.#onStop()));
  }

  /** The engine looks at the time only between runs. */
  #runOutOfTime() {
    const stop = () => this.refuse(words.outOfTime(this.begun));
    if (this.run?.isHeld || !this.#leader?.run) stop();
    else this.after(PATIENCE.ending, stop);
  }

  /** Gives up without a verdict. @param {string} refusal */
  refuse(refusal) {
    this.#stop({ refusal });
  }

  // ---- For runs ----

  /** A real timer that cannot outlive the session. Returns what clears it. @type {(ms: number, callback: () => void) => () => void} */
  after(ms, callback) {
    const timer = aside(() => realTimeout(callback, ms));
    this.timers.add(timer);
    return () => (this.timers.delete(timer), realClear(timer));
  }

  /** The real work that `run` was held for is over. @param {TestRun} run */
  resume(run) {
    this.#stepper?.resume(run);
  }

  /** @param {object} promise */
  notePromise(promise) {
    if (this.#placesLeft-- > 0) this.#promisePlaces.set(promise, here());
  }

  /** What Node chains to a promise has no place of its own. @type {(promise: object, parent: object) => void} */
  inheritPlace(promise, parent) {
    if (this.#placesLeft > 0 && !this.#promisePlaces.get(promise))
      this.#promisePlaces.set(promise, this.#promisePlaces.get(parent));
  }

  /** Code of a run is running, and the engine did not order that. @param {object} resource */
  noteResumed(resource) {
    this.wasResumed ||= !this.ending;
    this.refuse(words.resumed(this.#promisePlaces.get(resource)));
  }

  /** The first of each kind is kept. @param {string} kind @param {() => string} say */
  assume(kind, say) {
    if (!this.assumptions.has(kind)) this.assumptions.set(kind, say());
  }
}

module.exports = { Session };
