// Work for the thread pool. The engine says when each trip comes back; its work is done for real,
// and at once, by then. A trip may have done its work before something else looks at the same file.
'use strict';
const { sep } = require('node:path');
const { aside, patch } = require('./patch.js');
const { callerInNode } = require('./places.js');
const { CALL } = require('./wire.js');

/**
 * @typedef {import('./run.js').Run} Run
 * @typedef {{ paths: string[], writes: boolean }} Touch The files that some work deals with.
 * @typedef {Touch & { work: () => any }} Step
 * @typedef {Generator<Step, unknown, any>} Steps Yields each trip, and gets what its work gave.
 * @typedef {{ id: number, step: Step, place: number, outcome?: [failed: boolean, any] }} Trip
 */

/** @type {(inner: string, outer: string) => boolean} */
const isWithin = (inner, outer) => inner === outer || inner.startsWith(outer + sep);

/** @type {(a: Touch, b: Touch) => boolean} */
const conflict = (a, b) =>
  (a.writes || b.writes) &&
  a.paths.some((one) => b.paths.some((other) => isWithin(one, other) || isWithin(other, one)));

/** Lets the engine put the work of trips that are out before `touch`. @type {(run: Run, touch: Touch, place: number) => void} */
function giveWay(run, touch, place) {
  for (const trip of run.trips)
    if (conflict(trip.step, touch) && run.ask(CALL.effect, { id: trip.id, place })?.a)
      perform(run, trip);
}

/** @param {Run} run @param {Trip} trip */
function perform(run, trip) {
  run.trips.delete(trip);
  giveWay(run, trip.step, trip.place);
  try {
    trip.outcome = [false, aside(trip.step.work)];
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
  const place = run.site(name);
  /** @param {Step} step */
  function depart(step) {
    /** @type {Trip} */
    const trip = { step, place, id: run.enrolOnce(() => arrive(trip)) };
    run.trips.add(trip);
    run.tell(CALL.trip, { id: trip.id, place });
  }
  /** @param {Trip} trip */
  function arrive(trip) {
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
      return promiseOf(run, `WebAssembly.${name}`, oneTrip({ paths: [], writes: false, work }));
    });
  }
}

module.exports = { giveWay, install, oneTrip, promiseOf, travel };
