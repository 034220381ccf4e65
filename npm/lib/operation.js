// A wrapped call. It is two events: it takes effect, and later its caller hears.
//
// It takes effect by doing its real work, as code outside the run, while the run is held. Work that
// would make that picture false is refused.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const { inspect } = require('node:util');
const { callWithoutCredentials } = require('../guest/credentials.js');
const { record } = require('../guest/history.js');
const { tellResult } = require('../guest/jobs.js');
const { PROMISED, aside, context } = require('../guest/patch.js');
const { callerOf, frames, here } = require('../guest/places.js');
const { CALL } = require('../guest/wire.js');
const { abortable, isSignal } = require('../shims/abortable.js');
const { show } = require('./data.js');
const { callDirectly } = require('./direct.js');
const words = require('./words.js');

/** @typedef {import('../guest/places.js').Place} Place */
/** @typedef {import('./test-run.js').TestRun} TestRun */

/**
 * @typedef {object} Request
 * @property {string} name
 * @property {unknown[]} values The arguments.
 * @property {readonly [number, number]} takes
 * @property {boolean} mayFail
 * @property {string} origin Where its target was wrapped.
 * @property {() => unknown} work
 * @property {() => Error} [fault] What the caller gets if the call is made to fail.
 */

/** On a resource: the operation whose work made it. */
const WORK = Symbol('evsim.work');

const FAULT = { none: 0, requestLost: 1, replyLost: 2 };
const LONGEST_ARGUMENTS = 40;
const IN_MEMORY = /^(PROMISE|TickObject|Microtask)$/;
const FRAMES_OF_OTHERS = /^node:|[\\/]npm[\\/](lib|guest|shims)[\\/]/;

/** @param {unknown} value */
const showArgument = (value) =>
  Object(value) === value ? '…' : inspect(value, { breakLength: Infinity });

/** `db.get('tea')`, if the arguments are short enough to tell calls apart by. @param {Request} request */
function spell({ name, values }) {
  const shown = callWithoutCredentials(name, values.map(showArgument)).join(', ');
  return /[^…, ]/.test(shown) && shown.length <= LONGEST_ARGUMENTS ? `${name}(${shown})` : '';
}

/** The signal that a call was given, by itself or among its options. @param {any[]} values */
const signalAmong = (values) => values.flatMap((value) => [value, value?.signal]).find(isSignal);

/** Directly, and not by a package. */
function isCalledByUser() {
  const files = frames().map((frame) => frame.getFileName());
  const caller = files.find((file) => file && !FRAMES_OF_OTHERS.test(file));
  return Boolean(caller && !/[\\/]node_modules[\\/]/.test(caller));
}

/** The operation whose real work the calling code is part of. @returns {Operation | undefined} */
function currentWork() {
  const operation = /** @type {any} */ (executionAsyncResource())[WORK];
  return operation?.isWorking ? operation : undefined;
}

class Operation {
  isWorking = false;
  /** Its work has reached a socket, a file or a thread. */
  isReal = false;
  isAwaited = false;
  /** Its target returned a value at once, which the caller may have expected. */
  isSynchronous = false;
  /** @type {Operation | undefined} The first wrapped call that its work made. */
  inner;
  /** @type {number | undefined} The time, once its work has asked. */
  reading;
  readings = 0;

  #request;
  #spelt = '';
  /** @type {[failed: boolean, result: unknown]} */
  #outcome = [true, undefined];
  #hasActed = false;
  /** @type {{ timer: any, place: Place | undefined, isUsers: boolean }[]} */
  #timers = [];

  /** @param {TestRun} run @param {Request} request */
  constructor(run, request) {
    this.run = run;
    this.name = request.name;
    this.place = run.placeOf(request.name);
    this.caller = run.isInDetail ? callerOf(this.place) : undefined;
    this.#request = request;
  }

  /** Tells the engine, and returns what the caller is to wait for. */
  start() {
    const { run } = this;
    const { name, takes, mayFail, fault: makeFault = () => words.faultIn(name) } = this.#request;
    const place = run.wire.site(name, this.place);
    const text = (this.#spelt = run.isInDetail ? spell(this.#request) : '');
    const fault = (mayFail && run.ask(CALL.fault, { place, text })?.a) || FAULT.none;
    if (!mayFail) run.session.assume('faults', () => words.infallible(this));
    if (fault !== FAULT.none) this.#outcome = [true, makeFault()];
    const travel = () => this.#travel(fault, { place, a: takes[0], b: takes[1], text });
    const isDirect = fault !== FAULT.requestLost && run.session.options.direct?.has(this.#request);
    const promise = isDirect
      ? callDirectly(run, this.#request, (...outcome) => {
          if (fault === FAULT.none) this.#outcome = outcome;
          this.#hasActed = true;
          return travel();
        })
      : travel();
    const heard = abortable(promise, signalAmong(this.#request.values));
    Reflect.defineProperty(heard, PROMISED, { value: this });
    return heard;
  }

  /** @param {number} fault @param {import('../guest/wire.js').Fields} fields */
  #travel(fault, fields) {
    const { run } = this;
    return new Promise((resolve, reject) => {
      const id = run.enrol((isAnswer) => {
        run.waiting.delete(this);
        if (isAnswer) {
          run.release(id);
          const [failed, result] = this.#outcome;
          if (!failed) run.loans.lend(this, result);
          (failed ? reject : resolve)(result);
        } else if (!this.#hasActed) {
          // A run that is led to its end asks again for what it had asked for.
          this.#hasActed = true;
          if (fault === FAULT.requestLost) this.#record(() => 'was lost on its way');
          else this.#perform(fault === FAULT.none);
        }
      });
      run.waiting.add(this);
      run.tell(CALL.operation, { id, ...fields });
    });
  }

  /** Its work has reached a socket. @param {string | undefined} host */
  noteSocket(host) {
    if (!this.run.options.onlyWraps) this.run.session.options.direct?.learn(this.#request, host);
  }

  /** What it gave or threw, on one short line. @param {unknown} result */
  show(result) {
    const shown = this.#request.values.map(showArgument);
    return show(
      result,
      (text) => callWithoutCredentials(this.name, [...shown, text])[shown.length],
    );
  }

  /** Its caller is to hear of a failure, and not wait for work that may never end. */
  giveUp() {
    if (!this.isWorking) return;
    this.isWorking = false;
    this.#outcome = [true, new Error(`evsim gave up waiting for ${this.name}`)];
  }

  /** Its work has made an asynchronous resource. @param {string} type @param {any} resource */
  noteResource(type, resource) {
    resource[WORK] = this;
    if (IN_MEMORY.test(type)) return;
    if (type !== 'Timeout' && type !== 'Immediate') this.isReal = true;
    else if (!this.isReal)
      this.#timers.push({ timer: resource, place: here(), isUsers: isCalledByUser() });
  }

  /** The run's step lasts until the work has settled. @param {boolean} isHeard */
  #perform(isHeard) {
    const { run } = this;
    const { session } = run;
    const { values, work } = this.#request;
    /** @type {(() => void) | undefined} Once the work has outlasted a drain. */
    let stopWatching;
    run.isHeld = this.isWorking = true;
    run.working = this;
    run.onHold = () => {
      const complain = () => session.refuse(words.blocked(this, [...run.waiting][0]));
      if (this.inner) session.refuse(words.nested(this, this.inner));
      else stopWatching = session.after(session.patience, complain);
    };
    const changed = run.loans.recall(values);
    const settle = (/** @type {boolean} */ failed) => (/** @type {unknown} */ result) => {
      if (!this.isWorking) return;
      this.isWorking = false;
      if (isHeard) this.#outcome = [failed, result];
      this.#record(() => {
        if (!isHeard) return 'took effect, but its reply was lost';
        if (!failed && result === undefined) return '';
        return `${failed ? 'threw' : 'gave'} ${this.show(result)}`;
      });
      this.#checkTimers();
      if (!failed) run.noteResult(this, result, changed);
      if (!stopWatching) return void (run.isHeld = false);
      stopWatching();
      session.resume(run);
    };
    if (run.waiting.size > 0) session.assume('atomic', () => words.atomic(this));
    context.stepping = undefined;
    /** @type {any} */ (executionAsyncResource())[WORK] = this;
    aside(() => {
      new Promise((resolve) => {
        const result = /** @type {any} */ (work());
        if (typeof result?.then !== 'function') {
          if (typeof values.at(-1) === 'function') session.refuse(words.takesCallback(this));
          this.isSynchronous = result !== undefined;
        }
        resolve(result);
      }).then(settle(false), settle(true));
    });
  }

  /** Adds to the history that a failure shows. @param {() => string} say */
  #record(say) {
    if (!this.run.isInDetail) return;
    const { place, caller } = this;
    const [what, [key]] = [this.#spelt || this.name, this.#request.values];
    const outcome = say();
    record(this.run, { what, place, caller, key, kind: 'call', outcome });
    if (outcome) tellResult(this.run, what, place, outcome);
  }

  /** A real timer never keeps step with the run's. A driver's own, for idle sockets, need not. */
  #checkTimers() {
    const { session } = this.run;
    for (const { timer, place, isUsers } of this.#timers) {
      if (timer._destroyed) continue;
      if (!isUsers) {
        session.assume('timers', () => words.leftRealTimer(this, place));
        continue;
      }
      if ('_idleTimeout' in timer) session.timers.add(timer);
      session.refuse(words.timerInWork(this, place));
    }
  }
}

module.exports = { Operation, currentWork, isCalledByUser };
