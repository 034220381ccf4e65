// One run of a test's body.
//
// Once the body has settled, what it left pending may still fail. So the run goes on for a while,
// but starts no more timers.
'use strict';
const { format, inspect } = require('node:util');
const { nameFor } = require('../guest/fetch.js');
const { aside, context, originalOf } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { Run } = require('../guest/run.js');
const { CALL, ID } = require('../guest/wire.js');
const words = require('./words.js');

/** @typedef {import('../guest/places.js').Place} Place */
/** @typedef {import('../guest/timers.js').Timeout} Timeout */
/** @typedef {{ name: string, place: Place | undefined }} Operation */

const timers = require('node:timers');
const [realTimeout, realClear] = [originalOf(timers.setTimeout), originalOf(timers.clearTimeout)];

const FAULT = { none: 0, requestLost: 1, replyLost: 2 };
const TASKS_AFTER_BODY = 100;
const LONGEST_ARGUMENTS = 40;
const LOCAL = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i;

/** `db.get("tea")`: the arguments that are short enough to tell calls apart by. @type {(name: string, values: unknown[]) => string} */
function spell(name, values) {
  const shown = values.map((value) => (Object(value) === value ? '…' : inspect(value))).join(', ');
  return /[^…, ]/.test(shown) && shown.length <= LONGEST_ARGUMENTS ? `${name}(${shown})` : '';
}

class TestRun extends Run {
  /** @type {{ error: unknown, how: 'body' | 'uncaught' | 'rejection' } | undefined} The first. */
  failure;
  hasSettled = false;
  /** @type {string[]} In detail: what it has printed. */
  printed = [];

  #session;
  /** @type {Map<Timeout, Place | undefined>} */
  #intervals = new Map();
  /** @type {Set<Operation>} Those that have not taken effect. */
  #waiting = new Set();
  #tasksLeft = TASKS_AFTER_BODY;

  /** @param {import('./session.js').Session} session @param {import('../guest/wire.js').Order} begin */
  constructor(session, begin) {
    super(session.wire, begin);
    this.#session = session;
    this.epoch = session.epoch;
    this.enrol(() => {
      this.tell(CALL.awaits, { a: 1 });
      new Promise((resolve) => resolve(session.startBody())).then(
        () => this.#settle(),
        (error) => this.fail(error, 'body'),
      );
    }, ID.main);
  }

  #settle() {
    if (this.hasSettled) return;
    this.hasSettled = true;
    this.tell(CALL.awaits, {});
    for (const [interval, place] of this.#intervals) {
      if (!interval._destroyed && interval.hasRef()) this.#session.noteDropped(place);
      interval.close();
    }
  }

  /** @param {unknown} error @param {'body' | 'uncaught' | 'rejection'} how */
  fail(error, how) {
    if (!this.failure) this.tell(CALL.fail, this.thrown(error));
    this.failure ??= { error, how };
    this.#settle();
  }

  /** @param {unknown} error */
  survives(error) {
    this.fail(error, 'uncaught');
    return true;
  }

  /** @param {Timeout} timer */
  admits(timer) {
    if (this.#session.isProbing()) return false;
    if (this.hasSettled) this.#session.noteDropped(here());
    else if (timer._repeat) this.#intervals.set(timer, here());
    return !this.hasSettled;
  }

  /** @param {import('../guest/wire.js').Order} order */
  call(order) {
    if (!this.hasSettled || this.#tasksLeft-- > 0) return super.call(order);
    this.#session.noteDropped([...this.#waiting][0]?.place);
    this.wire.putLast(CALL.exit, {});
    this.isOver = true;
    return true;
  }

  /** @type {Run['endWith']} */
  endWith(kind, fields, isLast) {
    if (kind === CALL.drained) this.#session.checkTimers(this);
    super.endWith(kind, fields, isLast);
  }

  /** @param {string} what */
  refuse(what, place = here()) {
    this.#session.refuse(words.escaped(what, place));
  }

  /** @param {unknown[]} values */
  print(values) {
    const text = this.isInDetail ? aside(() => format(...values)) : '';
    if (this.isInDetail) this.printed.push(text);
    this.tell(CALL.log, { place: this.site(''), text });
  }

  /**
   * A wrapped call is two events: it takes effect, and later its caller hears.
   * @param {string} name
   * @param {unknown[]} values
   * @param {import('./wrap.js').Manner} manner
   * @param {() => unknown} work
   * @param {() => Error} faultError
   */
  operate(name, values, { takes, mayFail }, work, faultError = () => words.faultIn(name)) {
    const operation = { name, place: here() };
    const place = this.wire.site(name, operation.place);
    const text = this.isInDetail ? spell(name, values) : '';
    const fault = (mayFail && this.ask(CALL.fault, { place, text })?.a) || FAULT.none;
    if (!mayFail) this.#session.noteInfallible(operation);
    /** @type {[failed: boolean, result: unknown]} */
    let outcome = [true, fault === FAULT.none ? undefined : faultError()];
    return new Promise((resolve, reject) => {
      const id = this.enrol((isAnswer) => {
        this.#waiting.delete(operation);
        if (isAnswer) {
          this.release(id);
          (outcome[0] ? reject : resolve)(outcome[1]);
        } else if (fault !== FAULT.requestLost) {
          this.#perform(operation, values, work, (...real) => {
            if (fault === FAULT.none) outcome = real;
          });
        }
      });
      this.#waiting.add(operation);
      this.tell(CALL.operation, { id, place, a: takes[0], b: takes[1], text });
    });
  }

  /**
   * Does the real work, as code outside the run. The step lasts until it has settled.
   * @type {(operation: Operation, values: unknown[], work: () => any, done: (failed: boolean, result: unknown) => void) => void}
   */
  #perform(operation, values, work, done) {
    const session = this.#session;
    /** @type {NodeJS.Timeout | undefined} */
    let watchdog;
    this.isHeld = true;
    this.onHold = () => {
      const complain = () => session.refuse(words.blocked(operation, [...this.#waiting]));
      session.watchdog = watchdog = realTimeout(complain, session.patience);
    };
    const settle = (/** @type {boolean} */ failed) => (/** @type {unknown} */ result) => {
      done(failed, result);
      if (!watchdog) return void (this.isHeld = false);
      realClear(watchdog);
      session.resume(this);
    };
    context.stepping = undefined;
    aside(() => {
      new Promise((resolve) => {
        const result = work();
        if (typeof values.at(-1) === 'function' && typeof result?.then !== 'function')
          session.refuse(words.takesCallback(operation));
        resolve(result);
      }).then(settle(false), settle(true));
    });
  }

  /** A server on this machine is really asked, as if `fetch` were wrapped. @type {Run['fetch']} */
  fetch(url, request, isMock) {
    if (!isMock && !LOCAL.test(url)) return void this.#session.notePlainReply(url, here());
    const work = async () => {
      const response = await request();
      if (isMock) return response;
      const bytes = await response.arrayBuffer();
      const whole = new Response(response.body && bytes, response);
      const { url, redirected } = response;
      return Object.defineProperties(whole, {
        url: { value: url },
        redirected: { value: redirected },
      });
    };
    const fault = () => new TypeError('fetch failed', { cause: words.faultIn('fetch') });
    const manner = /** @type {import('./wrap.js').Manner} */ ({
      takes: [0, Infinity],
      mayFail: true,
    });
    return /** @type {Promise<Response>} */ (this.operate(nameFor(url), [], manner, work, fault));
  }
}

module.exports = { TestRun };
