// The thread pool of a run on a real Node: src/runtime/fs/trips.js over the wire. The engine says
// when each trip comes back, and its work is done for real, and at once, by then.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const { alone } = require('../../../src/runtime/fs/file-steps.js');
const { atOnce, inPool } = require('../../../src/runtime/fs/trips.js');
const { aside, patch } = require('../../guest/patch.js');
const { bequeath, blame, callerInNode, here } = require('../../guest/places.js');
const { fieldsOf, mayContend } = require('./touches.js');
const { CALL } = require('../../guest/wire.js');

/**
 * @typedef {import('../../guest/run.js').Run} Run
 * @typedef {import('./touches.js').Touch} Touch
 * @typedef {Touch & import('../../../src/runtime/fs/trips.js').Call} Call
 * @typedef {import('../../../src/runtime/fs/trips.js').Steps<Call>} Steps
 * @typedef {{ place: number, origin?: import('../../guest/places.js').Place }} Site
 */

class Pool {
  /** The trips whose work is yet to be done, by id. @type {Map<number, { touch: Touch, work: () => boolean }>} */
  trips = new Map();
  loans = new Set();
  /** @type {Site['origin']} Of the trip that came back last. */
  lastOrigin;
  /** @type {(() => void) | undefined} */
  #look;
  #run;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
  }

  /** What the trips that are out deal with. */
  get touches() {
    return Array.from(this.trips.values(), ({ touch }) => touch);
  }

  /** @param {Site | string} site Or the name of a call that is being made. @param {Touch} touch */
  giveWay(site, touch) {
    const { touches } = this;
    if (!mayContend(touch, touches)) return;
    const place = typeof site === 'string' ? this.#run.site(site) : site.place;
    this.#run.ask(CALL.effect, { place, ...fieldsOf(this.#run, touch, touches) });
  }

  /** @param {Site} site @param {Call} touch @param {(isAhead?: true) => any} go @param {number} mark */
  trip({ place, origin }, touch, go, mark) {
    const run = this.#run;
    const id = run.enrolOnce(() => {
      bequeath(executionAsyncResource(), (this.lastOrigin = origin));
      this.trips.delete(id);
      go();
    });
    const { b = 0, text } = fieldsOf(run, touch, this.touches);
    run.tell(CALL.trip, { id, place, b: b | mark, text });
    this.trips.set(id, { touch, work: () => go(true) || !this.trips.delete(id) });
  }

  /** @param {() => void} look */
  watchBuffers(look) {
    this.#look = look;
  }

  /** The program's code has run. */
  lookAtBuffers() {
    const look = this.#look;
    this.#look = undefined;
    look?.();
  }

  /** @param {Site} site @param {number} changes */
  missedChanges({ place }, changes) {
    return this.#run.ask(CALL.missed, { a: changes, place })?.a ?? 0;
  }

  /** @param {Uint8Array} bytes @param {Uint8Array} others */
  areEqual(bytes, others) {
    return Buffer.compare(bytes, others) === 0;
  }

  /** @param {string} what */
  refuse(what) {
    this.#run.refuse(what);
  }
}

/** @param {Run} run */
const poolOf = (run) => (run.pool ??= new Pool(run));

/** Lets the engine put the work of trips that are out before `touch`. @type {(run: Run, touch: Touch, name: string) => void} */
const giveWay = (run, touch, name) => poolOf(run).giveWay(name, touch);

/**
 * Takes an operation through its trips, and calls `done` from the last.
 * @type {(run: Run, name: string, steps: Steps, done: (failed: boolean, result: any) => void) => void}
 */
function travel(run, name, steps, done) {
  const pool = poolOf(run);
  // Node's own code goes on from a promise with no word of who called it.
  const origin = here() ?? pool.lastOrigin;
  inPool(pool, { place: run.wire.site(name, origin), origin }, steps, (error, result) => {
    blame(error, origin);
    done(error !== null, error ?? result);
  });
}

/** Takes a synchronous operation through its system calls. @type {(run: Run, name: string, steps: Steps) => unknown} */
function stepThrough(run, name, steps) {
  try {
    return atOnce(poolOf(run), { place: run.site(name) }, steps);
  } catch (error) {
    blame(error, here());
    throw error;
  }
}

/** @type {(run: Run, name: string, steps: Steps) => Promise<any>} */
const promiseOf = (run, name, steps) =>
  new Promise((resolve, reject) =>
    travel(run, name, steps, (failed, result) => (failed ? reject : resolve)(result)),
  );

/** One that deals with no file. @param {() => unknown} work */
const emptyTrip = (work = () => {}) => alone({ paths: [], writes: false, make: () => aside(work) });

/** V8 compiles on threads of its own, which no async resource stands for. */
function install() {
  /** @type {Record<string, (source: any, imports: any) => unknown>} */
  const ways = {
    compile: (bytes) => new WebAssembly.Module(bytes),
    instantiate(source, imports) {
      if (source instanceof WebAssembly.Module) return new WebAssembly.Instance(source, imports);
      const module = new WebAssembly.Module(source);
      return { module, instance: new WebAssembly.Instance(module, imports) };
    },
  };
  for (const [name, way] of Object.entries(ways)) {
    patch(globalThis.WebAssembly, name, (run, [source, imports]) => {
      const work = () => way(source, imports);
      if (callerInNode()) return new Promise((resolve) => resolve(work()));
      return promiseOf(run, `WebAssembly.${name}`, emptyTrip(work));
    });
  }
}

module.exports = { Pool, emptyTrip, giveWay, install, poolOf, promiseOf, stepThrough, travel };
