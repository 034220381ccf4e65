// Follows a script through the hooks that ../driver/instrument.js puts into it: where it is, which of
// its functions are running, and how many steps it has taken. No hook adds a microtask.
'use strict';

const { OVER } = require('./link.js');
const { Markers, NOTE, ORIGIN } = require('./markers.js');

/**
 * @typedef {import('./markers.js').Site} Site
 * @typedef {import('./markers.js').Job & { context: number, source?: import('./promises.js').State }} Job
 *
 * @typedef {object} Frame A call of one of the script's functions.
 * @property {string} name
 * @property {number} calledAt
 * @property {boolean} isTold Whether the engine has a note of the call.
 * @property {boolean} [mayLeaveLoop] The body of its `for await` has not come to its end.
 * @property {boolean} [isAway] Whether it is suspended.
 * @property {import('./promises.js').State} [state] Of an async function's promise.
 * @property {{ isThrow: boolean, value: unknown, place: number }} [outcome]
 * @property {{ kind: string, place: number, job?: Job, during?: object }} [pause]
 * @property {{ place: number, states: import('./promises.js').State[] }} [started]
 *   The async functions that the call at that place has started.
 */

/** Calls and passes of loops. */
const TICKS_PER_STEP = 2000;
const STEPS_PER_FILL = 50;
/** The engine hears of steps at least so often, and can then end a run that starves the loop. */
const MOST_STEPS_UNTOLD = 500;

/** The scheduler's context, as QuickJS's guest keeps it: the host's part, a flag, and a signal. */
const CONTEXT = { hosts: 7, throughReaction: 4, endsYield: 8, signalShift: 4 };

/** @type {Record<string, number>} */
const PAUSES = { await: ORIGIN.await, 'for await': ORIGIN.forAwait, yield: ORIGIN.yield };
/** @type {readonly never[]} */
const NO_ARGUMENTS = Object.freeze([]);
const PLACE_MARK = /\/\*#(\d+)\*\/}$/;

const { apply } = Reflect;
const { getOwnPropertyDescriptor } = Object;
const sourceOf = Function.prototype.toString;

/** The place that the instrumenter left at the end of a function or class. @param {Function} it */
const placeOf = (it) => +(PLACE_MARK.exec(apply(sourceOf, it, []).slice(-20))?.[1] ?? 0);

class Tracker {
  place = 0;
  fuel = TICKS_PER_STEP * STEPS_PER_FILL;
  /** Async functions that are at an `await`. */
  waiting = 0;
  context = 0;
  isDraining = false;
  /** The member whose `typeof` is being taken. */
  asked = '';
  /** @type {Frame[]} */
  frames = [];
  /** How many of them lie outside the running callback. */
  base = 0;
  /** Undefined unless the run is traced. @type {Markers | undefined} */
  markers;
  /** Where each value was last made as an error, thrown or rejected with. @type {Map<unknown, number>} */
  thrownAt = new Map();

  #steps = 0;
  #run;

  /** @param {import('./run.js').Run} run */
  constructor(run) {
    this.#run = run;
  }

  /** @param {(marker: () => void) => void} post */
  takeNotes(post) {
    this.markers = new Markers(post, (...note) => this.#run.link.note(...note));
  }

  get isOver() {
    return this.#run.link.isOver;
  }

  takeSteps() {
    const steps = this.#steps;
    this.#steps = 0;
    return steps;
  }

  /** A function's name and place, found without running code of the script's. @param {Function} it */
  locate(it) {
    const [name, length] = ['name', 'length'].map(
      (key) => getOwnPropertyDescriptor(it, key)?.value,
    );
    const place = placeOf(it);
    return { place, name: place && typeof name === 'string' ? name : '', length: length ? 1 : 0 };
  }

  // Jobs

  /** Gives notes to the calls that have none. A call is shown only if something happens in it. */
  tellCalls() {
    const { frames, markers } = this;
    if (!markers) return;
    this.noticeJob();
    let first = frames.length;
    while (first > this.base + 1 && !frames[first - 1].isTold) first--;
    for (; first < frames.length; first++) {
      const { name, calledAt: place } = frames[first];
      frames[first].isTold = true;
      const site = name
        ? { name, place }
        : { name: '(anonymous)', place, origin: ORIGIN.anonymous };
      markers.note(NOTE.called, site);
    }
  }

  /** A job is about to be made. @type {(call: Site, isQueued: boolean, source?: Job['source']) => Job} */
  makeJob(call, isQueued, source) {
    const job = { call, isQueued, source, context: this.context & ~CONTEXT.endsYield };
    this.tellCalls();
    // `await` resolves a promise of its own with what is no plain promise.
    const cause = { name: 'resolve', place: call.place, origin: ORIGIN.resolve };
    this.markers?.make(job, call.origin === ORIGIN.await ? cause : undefined);
    return job;
  }

  /** @type {(job: Job, callback?: Partial<Site>) => void} */
  beginJob(job, callback) {
    const { context, source } = job;
    const isKept = !source || (source.endsYield && !job.isQueued) || !(context & CONTEXT.hosts);
    this.context = isKept ? context : context | CONTEXT.throughReaction;
    this.place = callback?.place || job.call.place || 0;
    this.#spend(1);
    this.markers?.begin(job, callback);
  }

  /**
   * Code is running. If no hook has seen its job begin, the markers know what led to it.
   * @param {Partial<Site>} [callback]
   * @param {boolean} [isCalled] Only a thenable's `then` is called, and not resumed, by such a job.
   */
  noticeJob(callback, isCalled) {
    const { markers } = this;
    if (!markers || !this.isDraining || markers.running) return;
    const call = markers.cause ?? { name: 'promise job', place: this.place };
    const name = call.origin === ORIGIN.finally ? call.name : 'resolve';
    markers.begin({ call: isCalled ? { ...call, name, origin: ORIGIN.thenable } : call }, callback);
  }

  /** @param {number} steps */
  #spend(steps) {
    if (this.isOver) throw OVER;
    if ((this.#steps += steps) >= MOST_STEPS_UNTOLD) this.#run.link.ask('checkIn', [], this.place);
  }

  #refuel() {
    this.#spend(STEPS_PER_FILL);
    this.fuel = TICKS_PER_STEP * STEPS_PER_FILL;
  }

  /** @param {Frame} frame */
  #pop(frame) {
    this.frames.pop();
    if (frame.isTold) this.markers?.note(NOTE.returned);
    frame.isTold = false;
    if (this.frames.length > 0) this.place = frame.calledAt;
  }

  // The hooks

  /** @type {<T>(place: number, value?: T) => T | undefined} */
  at(place, value) {
    this.place = place;
    return value;
  }

  /** The same, for a call with no arguments. @param {number} place */
  none(place) {
    this.place = place;
    return NO_ARGUMENTS;
  }

  /** @param {number} place */
  loop(place) {
    this.place = place;
    if (--this.fuel < 0) this.#refuel();
  }

  /** @param {string} name */
  asks(name) {
    this.asked = name;
  }

  /** @type {<T>(type: T) => T} */
  told(type) {
    this.asked = '';
    return type;
  }

  /** @type {(place: number, name: string, isAsync?: boolean) => Frame} */
  enter(place, name, isAsync) {
    const { frames } = this;
    /** @type {Frame} */
    const frame = { name, calledAt: this.place, isTold: false };
    if (frames.length >= this.#run.mostFrames) throw this.#run.overflow();
    this.loop(place);
    if (frames.length === 0) this.noticeJob({ name, place }, true);
    if (isAsync) {
      frame.state = { state: 0 };
      const caller = frames.at(-1);
      if (caller?.started?.place === frame.calledAt) caller.started.states.push(frame.state);
      else if (caller) caller.started = { place: frame.calledAt, states: [frame.state] };
    }
    frames.push(frame);
    return frame;
  }

  /** The call at `place` has given a value, which may be the promise of an async function. @type {<T>(place: number, value: T, isMap?: boolean) => T} */
  got(place, value, isMap) {
    const caller = this.frames[this.frames.length - 1];
    if (caller?.started?.place !== place) return value;
    this.#run.promises.bind(isMap && Array.isArray(value) ? value : [value], caller.started.states);
    caller.started = undefined;
    return value;
  }

  /** `new` is about to be used on what the script calls `Promise`. @param {unknown} kind */
  watched(kind) {
    return kind === Promise ? this.#run.promises.Watched : kind;
  }

  /** @type {<T>(frame: Frame, place: number, value?: T) => T | undefined} */
  returns(frame, place, value) {
    frame.outcome = { isThrow: false, value, place };
    return value;
  }

  /** @type {<T>(place: number, value: T) => T} */
  throws(place, value) {
    this.thrownAt.set(value, (this.place = place));
    return value;
  }

  /** @type {(frame: Frame, error: unknown) => void} */
  caught(frame, error) {
    const { place } = this;
    this.back(frame);
    if (this.thrownAt.has(error)) return;
    this.thrownAt.set(error, place);
    this.#run.restack(error);
  }

  /**
   * Throws the error on. Once the run is over an async function returns, or its rejection would be logged.
   * @type {(frame: Frame, error: unknown) => void}
   */
  threw(frame, error) {
    if (this.isOver && frame.state) return;
    this.caught(frame, error);
    frame.outcome = { isThrow: true, value: error, place: this.place };
    throw error;
  }

  /** @type {(frame: Frame, place: number) => void} */
  leave(frame, place) {
    if (this.isOver) return;
    this.back(frame);
    const { markers } = this;
    if (frame.state) {
      const { isThrow = false, value = undefined, ...end } = frame.outcome ?? { place };
      const origin = isThrow ? ORIGIN.exception : ORIGIN.asyncReturn;
      const site = { name: 'resolve', place: end.place, origin };
      if (markers && frame.pause && this.frames.length === 1) markers.stop = site;
      this.#run.promises.settle(frame.state, isThrow, value, site);
    } else if (this.frames.length === 1) {
      // The language may go on to queue a job for a thenable that was returned.
      markers?.mark();
    }
    this.#pop(frame);
  }

  /**
   * The function is about to be suspended.
   * @type {<T>(frame: Frame, place: number, kind: string, value?: T) => T | undefined}
   */
  away(frame, place, kind, value) {
    const { markers } = this;
    const call = { name: kind, place, origin: PAUSES[kind] };
    const isAwait = kind === 'await' || kind === 'for await';
    /** @type {Job | undefined} */
    let job;
    if (kind === 'await') {
      const source = this.#run.promises.stateOfAwaited(value);
      job = this.makeJob(call, Boolean(source.state), source);
    } else if (kind !== '') {
      // Whether a loop that is left early waits, or a `yield` does, is known only afterwards.
      job = isAwait ? { call, context: this.context & ~CONTEXT.endsYield, source: {} } : undefined;
      if (job && !frame.mayLeaveLoop) {
        this.tellCalls();
        markers?.make(job, call);
      } else markers?.mark(call);
    }
    if (markers && isAwait && frame.pause && this.frames.length === 1)
      markers.stop = { name: '', place, origin: ORIGIN.await };
    this.waiting += +isAwait;
    frame.pause = { kind, place, job, during: markers?.running };
    frame.isAway = true;
    frame.mayLeaveLoop = false;
    this.#pop(frame);
    return value;
  }

  /** The function runs on, whether or not it was suspended. @type {<T>(frame: Frame, value?: T) => T | undefined} */
  back(frame, value) {
    if (this.isOver) throw OVER;
    if (!frame.isAway || !frame.pause) return value;
    const { kind, place, job, during } = frame.pause;
    const { frames, markers } = this;
    const callback = { name: frame.name, place };
    frame.isAway = false;
    frame.calledAt = this.place;
    this.waiting -= job ? 1 : 0;
    const isResumed = this.isDraining && frames.length === 0;
    if (isResumed && job && during && during === markers?.running) this.#spend(1);
    else if (isResumed && job) this.beginJob(job, callback);
    else if (isResumed) this.noticeJob(callback);
    if (kind === 'yield') markers?.mark();
    frames.push(frame);
    this.place = place;
    return value;
  }

  /** A function that was given another name to be hoisted by. @type {(it: Function, name: string) => Function} */
  named(it, name) {
    return Object.defineProperty(it, 'name', { value: name });
  }

  /** @param {string} what */
  refuse(what) {
    return () => this.#run.require('unmodelled').refuseUse(what);
  }
}

module.exports = { CONTEXT, Tracker, placeOf };
