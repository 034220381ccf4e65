// A child process or a worker. It really runs, outside any run. While a run uses it, what Node would
// tell its object and its streams is held until the engine lets it through.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const { aside, currentRun } = require('../../guest/patch.js');
const { callerOf, here, inBrackets } = require('../../guest/places.js');
const { vigilOf } = require('./vigil.js');

/**
 * @typedef {object} News
 * @property {string} lane Events of one lane keep their order.
 * @property {string} what Such as "exit".
 * @property {(() => unknown)[]} calls
 * @property {boolean} isHanded The engine has been told of it.
 */

/** The usual order of what comes within one wait. */
const LANES = ['input', 'output', 'error output', 'messages', 'exit'];
/** An emitter's own bookkeeping. */
const UNHELD = new Set(['newListener', 'removeListener']);

/** @type {(owner: any, key: string, value: import('../../guest/patch.js').Callable) => void} */
const override = (owner, key, value) =>
  void Object.defineProperty(owner, key, { value, writable: true, configurable: true });

class Peer {
  isAlive = true;
  isReferenced = true;
  /** @type {import('../../guest/places.js').Place | undefined} */
  place;
  /** @type {import('../../guest/places.js').Place | undefined} */
  caller;
  /** @type {import('./vigil.js').Vigil | undefined} That of the run which is using it. */
  #vigil;
  /** The run that started it is in progress. */
  #isOwned = false;
  /** @type {AsyncResource | undefined} */
  #context;
  /** @type {News[]} */
  #held = [];
  /** Of itself and of its output. */
  #endsToCome = 0;
  #stop;

  /** @param {string} name @param {any} emitter Its object. @param {() => void} stop */
  constructor(name, emitter, stop) {
    this.name = name;
    this.#stop = stop;
    for (const key of ['ref', 'unref'])
      this.around(emitter, key, (call) => ((this.isReferenced = key === 'ref'), call()));
  }

  /** Puts `handle` around a method of one object. @type {(owner: any, key: string, handle: (call: () => any, values: any[]) => any) => void} */
  around(owner, key, handle) {
    const method = owner?.[key];
    if (typeof method !== 'function') return;
    override(owner, key, (...values) => handle(() => method.apply(owner, values), values));
  }

  /** Has the calling run, if any, order it from now on. */
  join(isOwned = false) {
    const run = currentRun();
    if (!run || run.isOver || this.#vigil || !this.isAlive) return;
    this.place = here();
    this.caller = run.isInDetail ? callerOf(this.place) : undefined;
    this.#isOwned = isOwned;
    this.#context = new AsyncResource('evsim');
    this.#vigil = vigilOf(run);
    this.#vigil.peers.push(this);
    run.loosen(`${this.name}${inBrackets(this.place)} runs in real time`);
  }

  /** Its run has ended. Returns whether it has been stopped. @param {boolean} hasFailed Then the test's own clean-up was skipped. */
  leave(hasFailed) {
    this.#vigil = undefined;
    for (const { calls } of this.#held.splice(0)) {
      try {
        for (const call of calls) call();
      } catch {
        // Nobody is left to hear of it.
      }
    }
    const isStopped = this.isAlive && this.#isOwned && (this.isReferenced || hasFailed);
    if (isStopped) this.#stop();
    return isStopped;
  }

  get hasNews() {
    return this.#held.some(({ isHanded }) => !isHanded);
  }

  get hasNewsOnItsWay() {
    return this.#held.some(({ isHanded }) => isHanded);
  }

  /** One that has sent a message is taken to wait for an answer. */
  get maySayMore() {
    return this.isAlive && this.#endsToCome > 0 && !this.isHolding('messages');
  }

  /** One of its ends has come once Node makes such a call. @type {(owner: any, key: string, isEnd: (values: any[]) => boolean) => void} */
  expect(owner, key, isEnd) {
    let hasCome = false;
    this.#endsToCome++;
    this.around(owner, key, (call, values) => {
      if (!hasCome && (hasCome = isEnd(values))) this.#endsToCome--;
      return call();
    });
  }

  /** Calls `work` as code of the run that uses it, if there is one. @param {() => unknown} work */
  inRun(work) {
    return this.#vigil && this.#context ? this.#context.runInAsyncScope(work) : work();
  }

  /** @param {string} lane */
  isHolding(lane) {
    return this.#held.some((news) => news.lane === lane);
  }

  takeNews() {
    const fresh = this.#held.filter(({ isHanded }) => !isHanded);
    fresh.sort((a, b) => LANES.indexOf(a.lane) - LANES.indexOf(b.lane));
    return fresh.map((news) => {
      news.isHanded = true;
      const deliver = () => {
        this.#held.splice(this.#held.indexOf(news), 1);
        for (const call of news.calls) this.inRun(call);
      };
      return { lane: news.lane, what: news.what, deliver };
    });
  }

  /** Has `call` made when the engine says. Without `what`, it goes with the lane's last event. @type {(lane: string, what: string, call: () => unknown) => void} */
  hold(lane, what, call) {
    const last = what === '' ? this.#held.findLast((news) => news.lane === lane) : undefined;
    if (last) last.calls.push(call);
    else this.#held.push({ lane, what: what || lane, calls: [call], isHanded: false });
    this.#vigil?.wake?.();
  }

  /** Whether a call comes from Node, on behalf of the real thing, and must wait. */
  get #isNews() {
    return this.#vigil !== undefined && !currentRun();
  }

  /** Holds the calls that Node makes of a method. @type {(owner: any, key: string, lane: string, say: (values: any[]) => string, answer?: () => unknown) => void} */
  holdCalls(owner, key, lane, say, answer = () => true) {
    this.around(owner, key, (call, values) => {
      if (!this.#isNews || (key === 'emit' && UNHELD.has(values[0]))) return call();
      this.hold(lane, say(values), call);
      return answer();
    });
  }

  /** Has a method do its real work outside the run, and holds its callback. @type {(owner: any, key: string, lane: string) => void} */
  keepOutside(owner, key, lane) {
    this.around(owner, key, (call, values) => {
      const run = currentRun();
      if (!run) return call();
      this.join();
      const callback = values.at(-1);
      let isSynchronous = true;
      if (typeof callback === 'function') {
        values[values.length - 1] = (/** @type {unknown[]} */ ...given) => {
          const answer = () => callback(...given);
          if (isSynchronous) return run.within(answer);
          return this.#isNews ? this.hold(lane, '', answer) : answer();
        };
      }
      try {
        return aside(call);
      } finally {
        isSynchronous = false;
      }
    });
  }

  /** @param {any} stream One of its own. @param {string} lane */
  holdStream(stream, lane) {
    if (!stream) return;
    // The end is told by a push, and noticed by a read.
    this.around(stream, 'push', (call, [chunk]) =>
      chunk === null && this.#vigil ? (call(), stream.read(0)) : call(),
    );
    const say = (/** @type {any[]} */ [chunk]) => (chunk === null ? '' : lane);
    const hasRoom = () => stream.readableLength < stream.readableHighWaterMark;
    this.holdCalls(stream, 'push', lane, say, hasRoom);
    if (stream.readable) this.expect(stream, 'push', ([chunk]) => chunk === null);
    for (const key of ['destroy', 'emit']) this.holdCalls(stream, key, lane, () => '');
    for (const key of ['_destroy', '_final', '_read', '_write', '_writev'])
      this.keepOutside(stream, key, lane);
  }
}

/** What `emit` is telling of. @param {any[]} values */
const emitted = ([event]) => (event === 'message' ? event : `'${String(event)}' event`);

module.exports = { Peer, emitted, override };
