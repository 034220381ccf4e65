// Tells the engine of each tick and microtask of a run, for a trace (src/guest/remote/notes.h).
//
// V8's promise hooks do not say when a job is queued, but that follows from what they do say. A
// promise that is made with a parent stands for a reaction, which is queued once the parent has
// settled. A hook is called before its change is made, so each is judged at the next hook or message.
//
// No hook tells that a promise was resolved with a thenable. The job that follows the thenable is
// told in time if a `then` callback returned it, and otherwise only as it begins.
'use strict';
const { createHook, executionAsyncResource } = require('node:async_hooks');
const { inspect, types } = require('node:util');
const { promiseHooks } = require('node:v8');
const { aside, currentRun } = require('./patch.js');
const { here, promiseCall } = require('./places.js');
const { CALL } = require('./wire.js');

/**
 * @typedef {import('./places.js').Place} Place
 * @typedef {import('./run.js').Run} Run
 * @typedef {{ name: string, origin: number, place: Place | undefined, callback?: string }} Source
 * @typedef {Source & { id: number, isQueued?: boolean }} Job
 */

/** As in src/guest/remote/notes.h, and the table of notes.c. */
const NOTE = {
  waits: 0,
  queued: 1,
  began: 2,
  ended: 3,
  rejected: 6,
  tick: 7,
  result: 8,
  kinds: 16,
};
const ORIGIN = {
  call: 0,
  await: 3,
  then: 6,
  finally: 7,
  combinator: 8,
  thenReturn: 10,
  resolve: 11,
  following: 13,
};
/** The jobs after so many are shown together, as they are in a run that is not in detail. */
const MOST_JOBS = 10000;

/** @param {object} promise */
function stateOf(promise) {
  const options = { depth: 0, customInspect: false, showProxy: true, maxStringLength: 0 };
  return /^[^{]*{\s*<(pending|rejected)>/.exec(aside(() => inspect(promise, options)))?.[1];
}

/** @type {(run: Run, kind: number, source: Partial<Job>, text?: string) => void} */
function tell(run, kind, { id = 0, name = '', origin = 0, place }, text = '') {
  if (run.isOver || !run.isInDetail) return;
  const a = kind + NOTE.kinds * origin;
  run.wire.put(CALL.note, { id, a, place: run.wire.site(name, place), text });
}

class Jobs {
  #run;
  #count = 0;
  /** Until then only Node's loader is at work. */
  #hasMetUser = false;
  /** @type {WeakMap<object, Job>} The next job that each promise or resource stands for. */
  #jobOf = new WeakMap();
  /** @type {WeakMap<object, Place | undefined>} */
  #madeAt = new WeakMap();
  /** @type {WeakMap<object, Job[]>} */
  #waitingFor = new WeakMap();
  /** @type {{ key: object, job: Job } | undefined} */
  #running;
  /** @type {{ promise: object, judge: () => void } | undefined} */
  #unjudged;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
  }

  catchUp = () => {
    const unjudged = this.#unjudged;
    this.#unjudged = undefined;
    unjudged?.judge();
  };

  /** Where the user's code is, if what happens now is to be told. */
  #look() {
    if (currentRun() !== this.#run) return undefined;
    this.catchUp();
    const place = this.#count < MOST_JOBS ? here() : undefined;
    this.#hasMetUser ||= place !== undefined;
    return this.#hasMetUser ? { place: place ?? this.#running?.job.place } : undefined;
  }

  /** @param {object} key @param {number} kind @param {Source} source */
  #add(key, kind, source) {
    const job = { ...source, id: ++this.#count, isQueued: kind !== NOTE.waits };
    this.#jobOf.set(key, job);
    tell(this.#run, kind, job);
    return job;
  }

  /** @param {Place | undefined} place @returns {Source} */
  #reaction(place) {
    const { builtin, caller } = promiseCall();
    if (caller === undefined) {
      const { name = 'then', origin = ORIGIN.then } = this.#running?.job ?? {};
      return {
        name,
        origin: name === 'resolve' && origin !== ORIGIN.finally ? ORIGIN.following : origin,
        place,
      };
    }
    if (builtin === undefined)
      return { name: 'await', origin: ORIGIN.await, place, callback: caller };
    if (/^(then|catch|finally)$/.test(builtin))
      return { name: builtin, origin: builtin === 'finally' ? ORIGIN.finally : ORIGIN.then, place };
    return /^(all|allSettled|any|race)$/.test(builtin)
      ? { name: `Promise.${builtin}`, origin: ORIGIN.combinator, place }
      : { name: 'await', origin: ORIGIN.await, place, callback: caller };
  }

  /** @param {object} promise @param {object | undefined} parent */
  made(promise, parent) {
    const seen = this.#count < MOST_JOBS && this.#look();
    if (!seen) return;
    this.#madeAt.set(promise, seen.place);
    if (!parent) return;
    const source = this.#reaction(seen.place);
    const judge = () => {
      if (stateOf(parent) !== 'pending') return void this.#add(promise, NOTE.queued, source);
      const waiting = this.#waitingFor.get(parent) ?? [];
      this.#waitingFor.set(parent, waiting);
      waiting.push(this.#add(promise, NOTE.waits, source));
    };
    this.#unjudged = { promise, judge };
  }

  /** @param {object} promise */
  resolved(promise) {
    // An `await` wraps a plain value in a promise that has a parent, but is no reaction.
    if (this.#unjudged?.promise === promise) this.#unjudged = undefined;
    const seen = (this.#count < MOST_JOBS || this.#waitingFor.has(promise)) && this.#look();
    if (!seen) return;
    const judge = () => {
      if (stateOf(promise) === 'rejected') tell(this.#run, NOTE.rejected, seen);
      for (const job of this.#waitingFor.get(promise) ?? []) {
        job.isQueued = true;
        tell(this.#run, NOTE.queued, { ...seen, id: job.id });
      }
      this.#waitingFor.delete(promise);
    };
    this.#unjudged = { promise, judge };
  }

  /** @param {string} type @param {any} resource */
  queued(type, resource) {
    const isTick = type === 'TickObject';
    const seen = (isTick || type === 'Microtask') && this.#count < MOST_JOBS && this.#look();
    // Each line that is printed leaves such a tick, which only tidies up.
    if (!seen || resource.callback?.name === 'afterWriteTick') return;
    const name = isTick ? 'nextTick' : 'queueMicrotask';
    this.#add(resource, isTick ? NOTE.tick : NOTE.queued, { ...seen, name, origin: ORIGIN.call });
  }

  /** @param {object} promise @param {number} origin @param {Place | undefined} place */
  #follower(promise, origin, place) {
    if (!this.#madeAt.has(promise) || this.#count >= MOST_JOBS) return undefined;
    return this.#add(promise, NOTE.queued, { name: 'resolve', origin, place });
  }

  /** @param {object} key */
  began(key) {
    if (currentRun() !== this.#run) return;
    this.catchUp();
    const job = this.#jobOf.get(key) ?? this.#follower(key, ORIGIN.resolve, this.#madeAt.get(key));
    if (!job) return;
    this.#jobOf.delete(key);
    // Its promise was settled by real work, outside the run.
    if (!job.isQueued) tell(this.#run, NOTE.queued, { id: job.id });
    this.#running = { key, job };
    tell(this.#run, NOTE.began, { ...job, name: job.callback ?? job.name });
  }

  /** @param {object} key */
  ended(key) {
    if (this.#running?.key !== key) return;
    this.catchUp();
    const { name, origin, place } = this.#running.job;
    if (/^(then|catch|finally)$/.test(name) && stateOf(key) === 'pending') {
      this.#follower(key, origin === ORIGIN.finally ? origin : ORIGIN.thenReturn, place);
    }
    this.#running = undefined;
    tell(this.#run, NOTE.ended, {});
  }
}

/** Tells the engine of the run's jobs, until it ends. @param {Run} run */
function followJobs(run) {
  const jobs = new Jobs(run);
  const { wire } = run;
  /** @type {(take: (resource: object) => void) => () => void} Promises have hooks of their own. */
  const withResource = (take) => () => {
    const resource = executionAsyncResource();
    if (!types.isPromise(resource)) take(resource);
  };
  const hook = createHook({
    init: (_id, type, _trigger, resource) => jobs.queued(type, resource),
    before: withResource((resource) => jobs.began(resource)),
    after: withResource((resource) => jobs.ended(resource)),
  }).enable();
  const stop = promiseHooks.createHook({
    init: (promise, parent) => jobs.made(promise, parent),
    settled: (promise) => jobs.resolved(promise),
    before: (promise) => jobs.began(promise),
    after: (promise) => jobs.ended(promise),
  });
  wire.beforePut = jobs.catchUp;
  run.atEnd(() => {
    hook.disable();
    stop();
    if (wire.beforePut === jobs.catchUp) wire.beforePut = undefined;
  });
}

/**
 * Tells what a wrapped call gave, during the step in which it takes effect.
 * @type {(run: Run, name: string, place: Place | undefined, outcome: string) => void}
 */
const tellResult = (run, name, place, outcome) => tell(run, NOTE.result, { name, place }, outcome);

module.exports = { followJobs, tellResult };
