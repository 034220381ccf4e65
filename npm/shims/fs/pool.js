// Work for the thread pool. The engine says when each trip comes back; its work is done for real,
// and at once, by then. A trip may have done its work before something else looks at the same file.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const { aside, patch } = require('../../guest/patch.js');
const { bequeath, blame, callerInNode, here } = require('../../guest/places.js');
const { fieldsOf, mayContend } = require('./touches.js');
const { CALL } = require('../../guest/wire.js');

/**
 * @typedef {import('../../guest/run.js').Run} Run
 * @typedef {import('./touches.js').Touch} Touch
 * @typedef {object} Call
 * @property {(bytes?: Buffer) => any} work Given older bytes, it writes those.
 * @property {Buffer} [bytes] What it writes, which the program can still change.
 * @property {Buffer} [holds] The same, for a later call of the trip that it begins.
 * @property {boolean} [leads] The next may be made on the same trip,
 * @property {boolean} [follows] and is if it has this.
 * @property {boolean} [isRest] Of a write that is under way.
 * @typedef {Touch & Call} Step A system call.
 * @typedef {Generator<Step, any, any>} Steps Yields each step, and gets what its work gave.
 * @typedef {[failed: boolean, result: any]} Outcome
 * @typedef {object} Trip
 * @property {number} id
 * @property {number} place
 * @property {Steps} steps Of its operation.
 * @property {Step} step Its first, whose touch covers all.
 * @property {Step} next
 * @property {Buffer[]} versions Of the bytes that it writes.
 * @property {() => Step | Outcome} [sequel] Once its work is done: what the operation does next.
 */

/** Lets the engine put the work of trips that are out before `touch`. @type {(run: Run, touch: Touch, site: string | number) => void} */
function giveWay(run, touch, site) {
  if (!mayContend(run, touch)) return;
  const place = typeof site === 'string' ? run.site(site) : site;
  run.ask(CALL.effect, { place, ...fieldsOf(run, touch) });
  finishWrites(run, touch);
}

/** The system lets no write come into the middle of another. @type {(run: Run, touch: Touch) => void} */
function finishWrites(run, touch) {
  for (const trip of touch.writes ? run.tornTrips : []) {
    if (trip.next !== touch && trip.next.paths[0] === touch.paths[0]) advance(run, trip);
  }
}

/** The pool may read a buffer at any moment, so each state that it is seen in counts. @param {Trip} trip */
function noteVersion({ step, versions }) {
  const bytes = step.holds ?? step.bytes;
  if (bytes && !versions.at(-1)?.equals(bytes)) versions.push(Buffer.from(bytes));
}

/** @type {(step: Step, bytes?: Buffer) => Outcome} */
function attempt(step, bytes) {
  try {
    return [false, aside(() => step.work(bytes))];
  } catch (error) {
    return [true, error];
  }
}

/** Returns the next of the steps, or how they have ended. @type {(steps: Steps, outcome: Outcome) => Step | Outcome} */
function resume(steps, [failed, result]) {
  try {
    const next = failed ? steps.throw(result) : steps.next(result);
    return next.done ? [false, next.value] : next.value;
  } catch (error) {
    return [true, error];
  }
}

/** Makes the next system call of a trip. Returns whether it has more. @type {(run: Run, trip: Trip) => boolean} */
function advance(run, trip) {
  const { steps, next, place, versions } = trip;
  run.tornTrips.delete(trip);
  finishWrites(run, next);
  noteVersion(trip);
  const changes = next.bytes ? versions.length - 1 : 0;
  const missed = changes > 0 && run.ask(CALL.missed, { a: changes, place })?.a;
  const outcome = attempt(next, missed ? versions[changes - missed] : undefined);
  const after = next.leads ? resume(steps, outcome) : undefined;
  if (after && !Array.isArray(after) && after.follows) {
    trip.next = after;
    if (after.isRest) run.tornTrips.add(trip);
    return true;
  }
  trip.sequel = () => after ?? resume(steps, outcome);
  run.trips.delete(trip.id);
  return false;
}

/**
 * Takes an operation through its trips, and calls `done` from the last.
 * @param {Run} run
 * @param {string} name
 * @param {Steps} steps
 * @param {(failed: boolean, result: any) => void} done
 */
function travel(run, name, steps, done) {
  // Node's own code goes on from a promise with no word of who called it.
  const origin = here() ?? run.lastOrigin;
  const place = run.wire.site(name, origin);
  /** @param {Step} step */
  function depart(step) {
    /** @type {Trip} */
    const trip = {
      steps,
      step,
      next: step,
      place,
      versions: [],
      id: run.enrolOnce(() => arrive(trip)),
    };
    run.tell(CALL.trip, { id: trip.id, place, ...fieldsOf(run, step) });
    run.trips.set(trip.id, trip);
    noteVersion(trip);
  }
  /** @param {Trip} trip */
  function arrive(trip) {
    bequeath(executionAsyncResource(), (run.lastOrigin = origin));
    run.trips.delete(trip.id);
    while (!trip.sequel) {
      giveWay(run, trip.next, place);
      if (!trip.sequel) advance(run, trip);
    }
    const next = trip.sequel();
    if (!Array.isArray(next)) return depart(next);
    if (next[0]) blame(next[1], origin);
    done(...next);
  }
  depart(/** @type {Step} */ (steps.next().value));
}

/** Takes a synchronous operation through its system calls. @type {(run: Run, name: string, steps: Steps) => unknown} */
function stepThrough(run, name, steps) {
  let next = resume(steps, [false, undefined]);
  while (!Array.isArray(next)) {
    giveWay(run, next, name);
    next = resume(steps, attempt(next));
  }
  if (!next[0]) return next[1];
  blame(next[1], here());
  throw next[1];
}

/** @type {(run: Run, name: string, steps: Steps) => Promise<any>} */
const promiseOf = (run, name, steps) =>
  new Promise((resolve, reject) =>
    travel(run, name, steps, (failed, result) => (failed ? reject : resolve)(result)),
  );

/** @param {Step} step @returns {Steps} */
function* oneTrip(step) {
  return yield step;
}

/** One that deals with no file. @param {() => unknown} work */
const emptyTrip = (work = () => {}) => oneTrip({ paths: [], writes: false, work });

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

module.exports = {
  advance,
  emptyTrip,
  giveWay,
  install,
  noteVersion,
  oneTrip,
  promiseOf,
  stepThrough,
  travel,
};
