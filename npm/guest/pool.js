// Work for the thread pool. The engine says when each trip comes back; its work is done for real,
// and at once, by then. A trip may have done its work before something else looks at the same file.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const { aside, patch } = require('./patch.js');
const { bequeath, blame, callerInNode, here } = require('./places.js');
const { fieldsOf, mayContend } = require('./touches.js');
const { CALL } = require('./wire.js');

/**
 * @typedef {import('./run.js').Run} Run
 * @typedef {import('./touches.js').Touch} Touch
 * @typedef {Touch & { work: (bytes?: Buffer) => any, bytes?: Buffer, parts?: Steps }} Step One system
 *   call, or else all its `parts`. `bytes` are what it writes, if the program can still change them.
 * @typedef {Generator<Step, unknown, any>} Steps Yields each step, and gets what its work gave.
 * @typedef {[failed: boolean, result: any]} Outcome
 * @typedef {{ id: number, place: number, step: Step, next: Step, versions: Buffer[], outcome?: Outcome }} Trip
 */

/** Lets the engine put the work of trips that are out before `touch`. @type {(run: Run, touch: Touch, site: string | number) => void} */
function giveWay(run, touch, site) {
  if (!mayContend(run, touch)) return;
  const place = typeof site === 'string' ? run.site(site) : site;
  run.ask(CALL.effect, { place, ...fieldsOf(run, touch) });
}

/** The pool may read a buffer at any moment, so each state that it is seen in counts. @param {Trip} trip */
function noteVersion({ step: { bytes }, versions }) {
  if (bytes && !versions.at(-1)?.equals(bytes)) versions.push(Buffer.from(bytes));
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
  const { step, next, place, versions } = trip;
  noteVersion(trip);
  const changes = next.bytes ? versions.length - 1 : 0;
  const missed = changes > 0 && run.ask(CALL.missed, { a: changes, place })?.a;
  /** @type {Step | Outcome} */
  let outcome;
  try {
    outcome = [false, aside(() => next.work(missed ? versions[changes - missed] : undefined))];
  } catch (error) {
    outcome = [true, error];
  }
  if (step.parts) outcome = resume(step.parts, outcome);
  if (Array.isArray(outcome)) {
    trip.outcome = outcome;
    run.trips.delete(trip.id);
  } else {
    trip.next = outcome;
  }
  return !trip.outcome;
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
    const next = /** @type {Step} */ (step.parts?.next().value ?? step);
    /** @type {Trip} */
    const trip = { step, next, place, versions: [], id: run.enrolOnce(() => arrive(trip)) };
    run.tell(CALL.trip, { id: trip.id, place, ...fieldsOf(run, step) });
    run.trips.set(trip.id, trip);
    noteVersion(trip);
  }
  /** @param {Trip} trip */
  function arrive(trip) {
    bequeath(executionAsyncResource(), (run.lastOrigin = origin));
    run.trips.delete(trip.id);
    while (!trip.outcome) {
      giveWay(run, trip.next, place);
      advance(run, trip);
    }
    const next = resume(steps, trip.outcome);
    if (!Array.isArray(next)) return depart(next);
    if (next[0]) blame(next[1], origin);
    done(...next);
  }
  depart(/** @type {Step} */ (steps.next().value));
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

module.exports = { advance, emptyTrip, giveWay, install, noteVersion, oneTrip, promiseOf, travel };
