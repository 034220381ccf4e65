// One call of everyOrder: the engine's thread, and the runs that it asks this thread for.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const path = require('node:path');
const timers = require('node:timers');
const { Worker } = require('node:worker_threads');
const { WORKER_LIMITS, loadEngine } = require('../engine/node.js');
const { aside, mendPatches, originalOf, realProcess } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { Stepper } = require('../guest/stepper.js');
const { CALL, Wire } = require('../guest/wire.js');
const { channelEnd, channelMemory } = require('./channel.js');
const { FakeFinder } = require('./fake-finder.js');
const { Precedent } = require('./leaks.js');
const { TestRun } = require('./test-run.js');
const { watch } = require('./watch.js');
const words = require('./words.js');

/** @typedef {import('../guest/places.js').Place} Place */

const [realTimeout, realClear] = [originalOf(timers.setTimeout), originalOf(timers.clearTimeout)];

/** In real milliseconds: for the engine before Node's loop may turn, and for a wrapped call. */
const PATIENCE = { engine: 10, operation: 2000 };
/** How long a promise from outside has to show itself as the reason for a failure. */
const LINGER = 100;
/** A stack costs too much to take for every promise. So many get one, in the first runs, until a body ends. */
const PLACED = { promises: 300, runs: 5 };

/** @type {WebAssembly.Module | undefined} */
let engine;

class Session {
  /** @type {Map<string, string>} What the runs have taken for granted, by kind. */
  assumptions = new Map();
  /** @type {Set<NodeJS.Timeout>} Real ones, its own and those that were refused, to clear at the end. */
  timers = new Set();
  /** @type {import('../guest/run.js').RunOptions} */
  runOptions = { faults: 1, allow: [], isSuite: false };
  precedent = new Precedent();
  fakes = new FakeFinder();
  epoch = { date: originalOf(Date.now)(), uptime: Math.ceil(realProcess.uptime() * 1000) };

  #memory = channelMemory();
  #end = channelEnd(this.#memory);
  wire = new Wire(this.#end);
  #stepper;
  /** @type {(error: unknown) => void} */
  #abort = () => {};
  /** @type {WeakMap<object, Place | undefined>} */
  #promisePlaces = new WeakMap();
  #placesLeft = 0;
  #begun = 0;
  #isOver = false;

  /** @param {() => unknown} body @param {number | undefined} timeout */
  constructor(body, timeout) {
    this.startBody = body;
    // With half, a call that hangs is named before the whole search runs out of time.
    this.patience = Math.max(PATIENCE.operation, (timeout ?? 0) / 2);
    const begin = AsyncResource.bind((/** @type {import('../guest/wire.js').Order} */ order) => {
      const run = new TestRun(this, order);
      const isSuspect = ++this.#begun <= PLACED.runs && !this.run?.hasSettled;
      this.#placesLeft = isSuspect || run.isInDetail ? PLACED.promises : 0;
      return run;
    });
    this.#stepper = new Stepper(this.wire, {
      patience: PATIENCE.engine,
      wait: (go) => void this.#end.whenReady().then(() => this.#isOver || go()),
      begin,
    });
  }

  /** The latest. */
  get run() {
    return /** @type {TestRun | undefined} */ (this.#stepper.run);
  }

  /**
   * Runs the engine to its end, and gives what it wrote. Nothing is left behind either way.
   * @param {string[]} args
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<{ output: string, errors: string }>}
   */
  async perform(args, signal) {
    mendPatches();
    engine ??= loadEngine();
    const worker = new Worker(path.join(__dirname, 'worker.js'), {
      workerData: { args, module: engine, memory: this.#memory },
      resourceLimits: WORKER_LIMITS,
      execArgv: [],
      env: {},
      stdout: true,
      stderr: true,
    });
    const endWatch = watch();
    const abort = () => this.#abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.#abort = (error) => (this.#stop(), reject(error));
        worker.on('error', this.#abort).on('message', (written) => {
          const hasPassed = this.run?.hasSettled && !this.run.failure;
          this.after(hasPassed ? 0 : LINGER, () => resolve(written));
        });
        this.wire.putLast(CALL.hello, { a: parseInt(realProcess.versions.node) });
        this.#stepper.go();
      });
    } finally {
      this.#stop();
      await this.run?.end();
      signal?.removeEventListener('abort', abort);
      for (const timer of this.timers) realClear(timer);
      await worker.terminate();
      endWatch();
    }
  }

  #stop() {
    this.#isOver = true;
    this.#stepper.stop();
    this.#end.close();
  }

  /** A real timer that cannot outlive the session. Returns what clears it. @type {(ms: number, callback: () => void) => () => void} */
  after(ms, callback) {
    if (this.#isOver) return () => {};
    const timer = realTimeout(callback, ms);
    this.timers.add(timer);
    return () => (this.timers.delete(timer), realClear(timer));
  }

  /** Gives up without a verdict. @param {string} message */
  refuse(message) {
    aside(() => this.#abort(words.noVerdict(message)));
  }

  /** The real work that `run` was held for is over. @param {TestRun} run */
  resume(run) {
    if (!this.#isOver) this.#stepper.resume(run);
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
    if (!this.#isOver) this.refuse(words.resumed(this.#promisePlaces.get(resource)));
  }

  /** The first of each kind is kept. @param {string} kind @param {() => string} say */
  assume(kind, say) {
    if (!this.assumptions.has(kind)) this.assumptions.set(kind, say());
  }
}

module.exports = { Session };
