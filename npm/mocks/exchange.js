// One request to a mock. It is up to two events: the request reaches the mock, and its reply arrives.
'use strict';
const { arrive } = require('../guest/arrivals.js');
const { withoutCredentials } = require('../guest/credentials.js');
const { perRun } = require('../guest/patch.js');
const { callerOf, inBrackets } = require('../guest/places.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */

/** By the engine's answer. */
const LOSSES = /** @type {const} */ ([undefined, 'request', 'reply']);

/** Those that have not had their reply. @type {(run: Run) => Set<Exchange>} */
const openIn = perRun(() => new Set());

/** Such as "GET /search?q=cat". @type {(method: string, url: string) => string} */
function requestOf(method, url) {
  const whole = URL.canParse(url, 'http://evsim') && new URL(url, 'http://evsim');
  return `${method.toUpperCase()} ${whole ? whole.pathname + whole.search : url}`;
}

/** A stub of `fetch` that has passed `request` on need not hold its reply too. @type {(run: Run, request: string) => Exchange | undefined} */
function takeOver(run, request) {
  for (const above of openIn(run)) {
    if (!above.mayPassOn || above.isPassedOn || above.request !== request) continue;
    above.isPassedOn = true;
    return above;
  }
  return undefined;
}

class Exchange {
  /** A mock beneath this one has the request, and orders it. */
  isPassedOn = false;
  mayFail = false;
  /** @type {import('../guest/arrivals.js').Arrival | undefined} */
  #reply;
  #run;

  /** @param {Run} run @param {string} method @param {string} url */
  constructor(run, method, url, { isStub = false, detail = '' } = {}) {
    this.#run = run;
    this.request = requestOf(method, url);
    this.title = detail ? `${this.request} (${detail})` : this.request;
    this.mayPassOn = isStub;
    const above = isStub ? undefined : takeOver(run, this.request);
    const place = above ? above.place : run.placeOf('mocked request');
    /** A line of the mock's own would tell nothing. @type {import('../guest/places.js').Place | undefined} */
    this.place = place?.path.includes('node_modules') ? undefined : place;
    /** @type {import('../guest/places.js').Place | undefined} */
    this.caller = above || !run.isInDetail ? above?.caller : callerOf(this.place);
    openIn(run).add(this);
    if (!above?.mayFail && !isStub) this.#assumeSuccess();
  }

  #assumeSuccess() {
    this.#run.assume('faults', () => `a mocked request${inBrackets(this.place)} never failed`);
  }

  /** Under `faults`, the engine may have the request or its reply lost. @returns {'request' | 'reply' | undefined} */
  askWhatIsLost() {
    const run = this.#run;
    if (run.options.sparesSockets) return void this.#assumeSuccess();
    this.mayFail = true;
    const place = run.wire.site('mocked request', this.place);
    const text = run.isInDetail ? withoutCredentials(this.title) : '';
    return LOSSES[run.ask(CALL.fault, { place, text })?.a ?? 0];
  }

  /** For a mock that is called before its request could have travelled. */
  assumeInstant() {
    const say = () =>
      `a mocked request${inBrackets(this.place)} reaches its mock at once, and only the reply is late`;
    this.#run.assume('mocks', say);
  }

  /** Settles once the request has reached the mock. @returns {Promise<void>} */
  reach() {
    if (this.#run.options.onlyWraps) return Promise.resolve();
    const describe = () => this.title;
    const { place, caller } = this;
    return new Promise((resolve) => {
      arrive(this.#run, { kind: 'mock', name: 'mocked request', describe, place, caller }, resolve);
    });
  }

  /**
   * Has `deliver` called when the reply arrives.
   * @param {unknown} status Anything but a number stands for a failure, and nothing for a reply of no known status.
   * @param {() => void} deliver
   */
  reply(status, deliver) {
    if (this.#run.options.onlyWraps) return (this.close(), deliver());
    const outcome = typeof status === 'number' ? status : status === undefined ? 'reply' : 'error';
    const describe = () => `${this.title} → ${outcome}`;
    const { place, caller } = this;
    this.mayPassOn = false;
    this.#reply = arrive(
      this.#run,
      { kind: 'mock', name: 'mocked reply', describe, place, caller },
      () => {
        this.close();
        deliver();
      },
    );
  }

  /**
   * Settles as `answer` has, once that has arrived.
   * @param {Promise<any>} answer
   * @param {(value: any) => unknown} statusOf Gives null if the value is no reply.
   */
  hold(answer, statusOf) {
    return new Promise((resolve, reject) => {
      /** @type {(status: unknown, deliver: () => void) => void} */
      const send = (status, deliver) => {
        if (status !== null && !this.isPassedOn && openIn(this.#run).has(this))
          return this.reply(status, deliver);
        this.close();
        deliver();
      };
      answer.then(
        (value) => send(statusOf(value), () => resolve(value)),
        (error) => send(error?.response?.status ?? 'error', () => reject(error)),
      );
    });
  }

  /** No reply is on its way any more. */
  close() {
    this.#reply?.cancel();
    openIn(this.#run).delete(this);
  }
}

/** @param {Run} run */
const hasOpenExchanges = (run) => openIn(run).size > 0;

module.exports = { Exchange, hasOpenExchanges };
