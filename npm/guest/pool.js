// Work for the thread pool. The engine says when each trip comes back; its work is done for real,
// and at once, by then. A trip may have done its work before something else looks at the same file.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const { sep } = require('node:path');
const { aliasesOf } = require('./links.js');
const { aside, patch } = require('./patch.js');
const { bequeath, callerInNode, here } = require('./places.js');
const { CALL } = require('./wire.js');

/**
 * @typedef {import('./run.js').Run} Run
 * @typedef {{ paths: string[], writes: boolean }} Touch The files that some work deals with.
 * @typedef {Touch & { work: (bytes?: Buffer) => any, bytes?: Buffer }} Step `bytes` are what it
 *   writes, if the program can still change them.
 * @typedef {Generator<Step, unknown, any>} Steps Yields each trip, and gets what its work gave.
 * @typedef {{ id: number, step: Step, place: number, versions: Buffer[], outcome?: [failed: boolean, any] }} Trip
 */

/** @type {(inner: string, outer: string) => boolean} */
const isWithin = (inner, outer) => inner === outer || inner.startsWith(outer + sep);

/** @type {(a: Touch, b: Touch) => boolean} */
function conflict(a, b) {
  if (!(a.writes || b.writes) || a.paths.length === 0 || b.paths.length === 0) return false;
  const [ours, theirs] = aside(() => [a, b].map(({ paths }) => paths.flatMap(aliasesOf)));
  return ours.some((one) => theirs.some((other) => isWithin(one, other) || isWithin(other, one)));
}

/** Lets the engine put the work of trips that are out before `touch`. @type {(run: Run, touch: Touch, place: number) => void} */
function giveWay(run, touch, place) {
  for (const trip of run.trips)
    if (conflict(trip.step, touch) && run.ask(CALL.effect, { id: trip.id, place })?.a)
      perform(run, trip);
}

/** The pool may read a buffer at any moment, so each state that it is seen in counts. @param {Trip} trip */
function noteVersion({ step: { bytes }, versions }) {
  if (bytes && !versions.at(-1)?.equals(bytes)) versions.push(Buffer.from(bytes));
}

/** @param {Run} run @param {Trip} trip */
function perform(run, trip) {
  run.trips.delete(trip);
  giveWay(run, trip.step, trip.place);
  noteVersion(trip);
  const { id, place, versions } = trip;
  const older = versions.slice(0, -1).find(() => run.ask(CALL.effect, { id, place })?.a);
  try {
    trip.outcome = [false, aside(() => trip.step.work(older))];
  } catch (error) {
    trip.outcome = [true, error];
  }
  return trip.outcome;
}

/**
 * Takes an operation through its trips, and calls `done` from the last.
 * @param {Run} run
 * @param {string} name
 * @param {Steps} steps
 * @param {(failed: boolean, result: any) => void} done
 */
function travel(run, name, steps, done) {
  const origin = here();
  const place = run.wire.site(name, origin);
  /** @param {Step} step */
  function depart(step) {
    /** @type {Trip} */
    const trip = { step, place, versions: [], id: run.enrolOnce(() => arrive(trip)) };
    run.trips.add(trip);
    noteVersion(trip);
    run.tell(CALL.trip, { id: trip.id, place });
  }
  /** @param {Trip} trip */
  function arrive(trip) {
    bequeath(executionAsyncResource(), origin);
    const [failed, value] = trip.outcome ?? perform(run, trip);
    let next;
    try {
      next = failed ? steps.throw(value) : steps.next(value);
    } catch (error) {
      return done(true, error);
    }
    if (next.done) done(false, next.value);
    else depart(next.value);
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

module.exports = { emptyTrip, giveWay, install, noteVersion, oneTrip, promiseOf, travel };
