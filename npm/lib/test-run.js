// One run of a test's body.
//
// Once the body has settled, what it left pending may still fail. So the run goes on for a while,
// but without its intervals, and with few new timers. A run that the engine gives up is passed to
// another, which only leads it to its end.
'use strict';
const { format, inspect } = require('node:util');
const { nameFor } = require('../shims/fetch.js');
const { isReachable } = require('../shims/net/hosts.js');
const { FAULT } = require('../shims/net/traffic.js');
const { followJobs } = require('../guest/jobs.js');
const { withoutCredentials } = require('../guest/credentials.js');
const { OWNER, aside } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { Run } = require('../guest/run.js');
const { CALL, ID } = require('../guest/wire.js');
const { partsOf } = require('./data.js');
const { Loans } = require('./leaks.js');
const { Operation, currentWork } = require('./operation.js');
const { Outstanding } = require('./outstanding.js');
const { OwnListeners } = require('./own-listeners.js');
const { Pace } = require('./pace.js');
const { fetchAsOneCall } = require('./whole-fetch.js');
const { Walk } = require('./trails.js');
const words = require('./words.js');

/** @typedef {import('../guest/places.js').Place} Place */
/** @typedef {import('../shims/timers.js').Timeout} Timeout */

const TASKS_AFTER_BODY = 100;
/** A runner goes on to the next test, so in a suite only what is due soon gets its turn. */
const AFTER_BODY_IN_SUITE = { tasks: 200, ms: 1000 };
/** In real ms: how long a test of a suite that has nothing pending may wait for something outside. */
const PATIENCE_WHEN_IDLE = 1000;
/** From each place. Enough for a few retries, and little for a timer that sets itself for ever. */
const TIMERS_AFTER_BODY = 5;
/** So that work which spins until a time does end. */
const READINGS_PER_MS = 1000;

/** @param {object} promise */
const isPending = (promise) =>
  /^[^{]*{\s*<pending>/.test(
    inspect(promise, { depth: 0, customInspect: false, maxStringLength: 0 }),
  );

class TestRun extends Run {
  /** @type {{ error: unknown, how: 'body' | 'uncaught' | 'rejection', isLeftover: boolean } | undefined} The first. */
  failure;
  /** Whether an error of what the body left pending fails it. */
  judgesLeftovers = true;
  hasSettled = false;
  isTest = true;
  /** @type {string[]} In detail: what it has printed. */
  printed = [];
  /** @type {Set<Operation>} Those that have not taken effect. */
  waiting = new Set();
  /** @type {Operation | undefined} The latest to take effect. */
  working;
  loans = new Loans();

  /** @type {Map<Timeout, Place | undefined>} */
  #intervals = new Map();
  /** @type {Map<Place | undefined, number>} */
  #lateTimers = new Map();
  /** @type {Map<any, Place | undefined>} Promises from outside that it has waited for. */
  #foreign = new Map();
  /** @type {Operation[]} */
  #synchronous = [];
  /**
   * Whether each timeout keeps the loop alive. The engine is told only once the body has settled,
   * since the runner keeps it alive until then.
   * @type {Map<number, boolean>}
   */
  #references = new Map();
  #tasksLeft = TASKS_AFTER_BODY;
  #outstanding = new Outstanding();
  /** @type {Set<number>} Timers that a body set after it had failed. Only its ending needs them. */
  #withheld = new Set();
  /** The body's own promise has settled. An uncaught error settles only the run. */
  #hasReturned = false;
  /** @type {number | undefined} Once it is being led to its end: what the clock had come to. */
  #timeWhenPassed;
  /** @type {(() => void) | undefined} While it waits for something outside. */
  #wake;
  /** @type {Pace | undefined} */
  #pace;
  #walk;
  /** @type {OwnListeners | undefined} */
  #listeners;

  /**
   * @param {import('./session.js').Session} session
   * @param {import('../guest/wire.js').Wire} wire
   * @param {import('../guest/wire.js').Order} begin
   */
  constructor(session, wire, begin) {
    super(wire, begin);
    this.session = session;
    this.#walk = new Walk(session.trails);
    this.epoch = session.epoch;
    this.options = session.runOptions;
    if (this.isInDetail && session.options.page) followJobs(this);
    if (session.options.keepsPace) this.#pace = new Pace(this);
    if (this.options.isSuite) this.afterDrain(() => this.#waitIfIdle());
    if (this.options.isSuite) this.#listeners = new OwnListeners();
    session.precedent.begin();
    this.enrol(() => this.#main(), ID.main);
  }

  #main() {
    const { untoldLooseness: text } = this.session;
    if (text) this.tell(CALL.loosen, { text });
    this.tell(CALL.awaits, { a: 1 });
    new Promise((resolve) => resolve(this.session.startBody(this))).then(
      () => ((this.#hasReturned = true), this.#settle()),
      (error) => ((this.#hasReturned = true), this.fail(error, 'body')),
    );
  }

  /** Whether a callback is still to come for a call of which `test` is true. @param {(call: import('./outstanding.js').Call) => boolean} test */
  awaitsAny(test) {
    return [...this.#outstanding].some(test);
  }

  /** Whether the engine has left it with work to do. */
  wasCutShort() {
    if (!this.#hasReturned) return this.#outstanding.hasAny(false);
    return this.#tasksLeft >= 0 && this.#outstanding.hasAny(true);
  }

  /** From now on it is led by the engine behind `wire`, and judged by none. @param {import('../guest/wire.js').Wire} wire */
  passTo(wire) {
    this.wire = wire;
    this.#timeWhenPassed = this.lastReading;
    this.isOver = this.isHeld = this.isInDetail = false;
    this.hasSettled = this.#hasReturned;
    this.#tasksLeft = TASKS_AFTER_BODY;
    this.#withheld.clear();
    this.working?.giveUp();
    this.enrol(() => {
      for (const call of this.#outstanding) this.#pass(...call);
    }, ID.main);
    return this;
  }

  /** Only its ending is being made. */
  get #isPassed() {
    return this.#timeWhenPassed !== undefined;
  }

  /** Such a test would be stuck, unless the runner or the loader is about to answer it. */
  #waitIfIdle() {
    if (this.hasSettled || this.#outstanding.hasAny(false) || this.session.wasStuck)
      return undefined;
    return new Promise((resolve) => {
      const clear = this.session.after(PATIENCE_WHEN_IDLE, () => {
        this.session.wasStuck = true;
        this.#wake?.();
      });
      this.#wake = () => ((this.#wake = undefined), clear(), resolve(undefined));
    });
  }

  /** Its code is running outside a step. @param {object} resource */
  noteResumed(resource) {
    if (this.#wake) {
      this.loosen(words.tookIn);
      this.#wake();
    } else if (!this.isHeld && !this.failure && !this.#isPassed) {
      if (!this.options.isSuite || !this.isOver) this.session.noteResumed(resource);
    }
  }

  #settle() {
    if (this.hasSettled) return;
    this.hasSettled = true;
    this.#pace?.forgetAll();
    this.tell(CALL.awaits, {});
    for (const [id, isReferenced] of this.#references)
      if (!isReferenced) this.tell(CALL.reference, { id });
    for (const [interval, place] of this.#intervals) {
      if (!interval._destroyed && interval.hasRef()) this.#drop(place);
      interval.close();
    }
    if (this.options.isSuite) return this.#limitLeftovers();
    const doubt = this.doubt();
    if (doubt && !this.isOver && !this.#isPassed) this.session.refuse(doubt);
  }

  #limitLeftovers() {
    this.#tasksLeft = AFTER_BODY_IN_SUITE.tasks;
    if (!this.#outstanding.hasAny(true)) return;
    const id = this.enrolOnce(() => (this.#tasksLeft = 0));
    const place = this.wire.site("evsim's limit on what a test leaves behind", undefined);
    super.tell(CALL.timer, { id, place, a: AFTER_BODY_IN_SUITE.ms });
    super.tell(CALL.reference, { id });
  }

  /** Why the way that the body has ended, or got stuck, cannot be believed. */
  doubt() {
    const ignored = this.#synchronous.find((operation) => !operation.isAwaited);
    if (ignored) return words.notAwaited(ignored);
    for (const [promise, place] of this.#foreign) {
      if (aside(() => isPending(promise)))
        return promise[OWNER] ? words.leaked(words.stalePromise(place)) : words.foreign(place);
    }
    return undefined;
  }

  /** @param {Place | undefined} place */
  #drop(place) {
    this.session.assume('pending', () => words.dropped(place));
  }

  /** @param {unknown} error @param {'body' | 'uncaught' | 'rejection'} how */
  fail(error, how) {
    const isLeftover = how !== 'body' && this.#hasReturned;
    if (how !== 'body' && this.#listeners?.takeError(how, error)) return;
    if (isLeftover && !this.judgesLeftovers) return;
    if (!this.failure && !this.isOver && !this.#isPassed) {
      this.tell(CALL.fail, this.thrown(error));
      this.failure = { error, how, isLeftover };
      this.session.failedRun = this;
    }
    // A runner lets a test go on after an uncaught error.
    if (this.#hasReturned || !(this.options.isSuite || this.#isPassed)) this.#settle();
  }

  /** @param {unknown} error */
  survives(error) {
    this.fail(error, 'uncaught');
    return true;
  }

  /** @param {Timeout} timer */
  admits(timer) {
    if (this.session.fakes.isProbing()) return false;
    if (!this.hasSettled) {
      if (timer._repeat) this.#intervals.set(timer, this.placeOf('interval'));
      return true;
    }
    if (!this.#hasReturned) return true;
    const place = here();
    const count = this.#lateTimers.get(place) ?? 0;
    this.#lateTimers.set(place, count + 1);
    const isAdmitted = !timer._repeat && !this.failure && count < TIMERS_AFTER_BODY;
    if (!isAdmitted) this.#drop(place);
    return isAdmitted;
  }

  /** @param {import('../guest/wire.js').Order} order */
  call(order) {
    if (!this.#isPassed) this.session.precedent.hear(order.id);
    this.#pace?.noteCall(order.id);
    this.#walk.noteCalled(order.id);
    this.hasFiredTimer ||= !this.hasSettled && this.#outstanding.isTimer(order.id);
    if (!this.hasSettled || this.#tasksLeft-- > 0) return super.call(order);
    this.#drop([...this.waiting][0]?.place);
    this.wire.putLast(CALL.exit, {});
    this.isOver = true;
    return true;
  }

  /** @type {Run['tell']} */
  tell(kind, fields) {
    if (this.session.fakes.isProbing()) return;
    const { id = 0 } = fields;
    this.#outstanding.note(kind, fields);
    if (kind === CALL.timer) {
      this.#pace?.noteTimer(id, fields);
      if (this.hasSettled && !this.#hasReturned) this.#withheld.add(id);
    }
    if (!this.#withheld.has(id)) this.#pass(kind, fields);
  }

  /** @type {Run['tell']} */
  #pass(kind, fields) {
    const { id = 0 } = fields;
    if ((kind === CALL.timer && !fields.b) || kind === CALL.arrive) this.#references.set(id, true);
    if (kind === CALL.reference && this.#references.has(id) && !this.hasSettled)
      this.#references.set(id, Boolean(fields.a));
    // The numbers of places are those of the first wire.
    else super.tell(kind, this.#isPassed ? { ...fields, place: 0 } : fields);
  }

  /** @param {string} name */
  placeOf(name) {
    return this.isInDetail ? here() : this.#walk.placeOf(name);
  }

  /** @type {Run['enrol']} */
  enrol(callback, wanted) {
    const id = super.enrol(callback, wanted);
    this.#walk.noteEnrolled(id);
    return id;
  }

  /** @param {number} id */
  release(id) {
    this.#references.delete(id);
    this.#withheld.delete(id);
    this.#outstanding.forget(id);
    this.#pace?.forget(id);
    super.release(id);
  }

  /** @type {Run['ask']} */
  ask(kind, fields) {
    if (this.#timeWhenPassed !== undefined) {
      const answer = super.ask(kind, { ...fields, place: 0 });
      return answer && kind === CALL.now
        ? { ...answer, a: answer.a + this.#timeWhenPassed }
        : answer;
    }
    const answer = super.ask(kind, fields);
    if (answer) this.session.precedent.hear(answer.a);
    return answer;
  }

  /** @type {Run['endWith']} */
  endWith(kind, fields, isLast) {
    if (kind === CALL.drained && this.session.fakes.findsAny(this))
      this.session.refuse(words.fakeTimers);
    super.endWith(kind, fields, isLast);
  }

  /** @param {string} what */
  refuse(what, place = here()) {
    if (this.#isPassed) return;
    this.session.refuse(words.escaped(what, place));
  }

  /** @param {string} text */
  stop(text) {
    if (!this.#isPassed) this.session.refuse(text);
  }

  /** @param {string} cause */
  loosen(cause) {
    const { session } = this;
    if (session.isLoose || this.#isPassed) return;
    session.isLoose = true;
    // The engine may have heard the last of this run. Then the next one tells it.
    if (this.isOver) session.untoldLooseness = cause;
    else this.tell(CALL.loosen, { text: cause });
  }

  /** @type {Run['assume']} */
  assume(kind, say) {
    this.session.assume(kind, say);
  }

  /** @param {unknown[]} values */
  print(values) {
    const text = this.isInDetail ? aside(() => withoutCredentials(format(...values))) : '';
    if (this.isInDetail) this.printed.push(text);
    this.tell(CALL.log, { place: this.site(''), text });
  }

  /** Real work asks only once, since how often it reads the time may vary. @type {Run['readClock']} */
  readClock(name, isDate) {
    const operation = currentWork();
    if (!operation) return super.readClock(name, isDate);
    operation.reading ??= super.readClock(name, isDate);
    return operation.reading + Math.floor(operation.readings++ / READINGS_PER_MS);
  }

  /** The body has begun to wait for a promise that this run did not make. @param {object} promise */
  noteForeign(promise) {
    if (!this.#foreign.has(promise) && aside(() => isPending(promise)))
      this.#foreign.set(promise, here());
  }

  /** @type {(operation: Operation, result: unknown, changed: Map<unknown, Operation>) => void} */
  noteResult(operation, result, changed) {
    const { session } = this;
    if (this.isOver || this.#isPassed) return;
    if (operation.isSynchronous && !operation.isAwaited) {
      if (this.hasSettled) session.refuse(words.notAwaited(operation));
      this.#synchronous.push(operation);
    }
    const difference = !session.isLoose && session.precedent.compare(operation, result);
    if (difference) session.refuse(words.leaked(words.otherResult(operation, difference)));
    for (const part of changed.size > 0 ? partsOf(result).keys() : []) {
      const lender = changed.get(part);
      if (lender) session.refuse(words.shared(lender, operation));
    }
  }

  /** @param {import('./operation.js').Request} request */
  operate(request) {
    const operation = new Operation(this, request);
    const outer = currentWork();
    if (outer) outer.inner ??= operation;
    return operation.start();
  }

  /** A host that may be reached is really asked, through the run's sockets. @type {Run['fetch']} */
  fetch(url, request) {
    const { hostname } = new URL(url);
    if (!isReachable(this, hostname) && !this.options.isSuite)
      return void this.session.assume('network', () => words.plainReply(url, here()));
    if (this.options.onlyWraps) return fetchAsOneCall(this, url, request);
    const place = this.site(nameFor(url));
    // If no connection is reset, it still fails as a wrapped call would.
    const fault = this.options.sparesSockets && this.ask(CALL.fault, { place })?.a;
    if (!fault) return request();
    const fail = () => Promise.reject(new TypeError('fetch failed', { cause: words.faultIn('fetch') })); // prettier-ignore
    return fault === FAULT.before ? fail() : request().then(fail);
  }
}

module.exports = { TestRun };
