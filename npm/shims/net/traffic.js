// What the sockets of one run have on their way, and how that is wound down when the run has ended.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const timers = require('node:timers');
const { arrive, defer } = require('../../guest/arrivals.js');
const { OWNER, aside, context, currentRun, originalOf, perRun } = require('../../guest/patch.js');
const { CALL } = require('../../guest/wire.js');

/** @typedef {import('../../guest/run.js').Run} Run */
/** @typedef {import('../../guest/arrivals.js').Event} Event */
/** @typedef {import('./internals.js').Plug} Plug */

const realImmediate = originalOf(timers.setImmediate);
const realClear = originalOf(timers.clearImmediate);

/** Two ends that answer each other for ever are cut off after so many events. */
const MOST_LEFTOVERS = 500;
const FAULT = { none: 0, before: 1, after: 2 };

const realTurn = () => aside(() => new Promise((resolve) => realImmediate(resolve)));

class Traffic {
  /** @type {Set<() => void>} What is on its way, oldest first. */
  pending = new Set();
  /** @type {Set<Plug>} What the run has opened in this process, and not closed. */
  opened = new Set();
  /** @type {import('./visit.js').Visit | undefined} */
  visit;
  /** TLS or HTTP/2 is in use. */
  hasNativeWork = false;
  /** @type {Map<object, number>} */
  #numbers = new Map();
  /** @type {(() => Promise<unknown>)[]} Real work that the step in progress waits for. */
  #chores = [];
  #hasTurned = false;
  #sent = 0;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    run.afterDrain(() => this.#check());
    run.atEnd(() => this.#isBusy && this.#windDown());
  }

  get #isBusy() {
    return (
      this.pending.size + this.opened.size + this.#chores.length > 0 ||
      this.hasNativeWork ||
      Boolean(this.visit)
    );
  }

  /** Connections are numbered by first use, which is alike in every run. @param {object} connection */
  numberOf(connection) {
    if (!this.#numbers.has(connection)) this.#numbers.set(connection, this.#numbers.size + 1);
    return /** @type {number} */ (this.#numbers.get(connection));
  }

  /** @param {() => void} callback */
  add(callback) {
    const go = () => this.pending.delete(go) && callback();
    this.pending.add(go);
    this.#sent++;
    return go;
  }

  /** Calls `work` as code of the run, with a drain of its own, while its step is held or once it is over. @param {() => void} work */
  step(work) {
    const { run } = this;
    return aside(
      () =>
        new Promise((resolve) => {
          realImmediate(() => {
            context.stepping = run;
            try {
              Object.assign(new AsyncResource('evsim'), { [OWNER]: run }).runInAsyncScope(work);
            } catch (error) {
              run.survives(error);
            }
          });
          realImmediate(() => resolve((context.stepping = undefined)));
        }),
    );
  }

  /** @param {Promise<unknown>} work */
  waitFor(work) {
    this.#chores.push(() => work);
  }

  /** Has `work` done before the step in progress ends, and so with no event. @param {() => void} work */
  soon(work) {
    this.#chores.push(() => this.step(work));
  }

  /** Has `send` called as the run, after the next drain. Returns what cancels that, or what it sent. @param {() => () => void} send */
  takeIn(send) {
    /** @type {(() => void) | undefined} */
    let cancel;
    this.soon(() => {
      if (cancel) return;
      this.run.loosen('code outside the run used one of its connections');
      cancel = send();
    });
    return () => (cancel ??= () => {})();
  }

  #check() {
    if (this.#chores.length > 0) return this.#chores.shift()?.();
    this.#hasTurned = this.hasNativeWork && !this.#hasTurned;
    return this.#hasTurned ? this.#turn() : this.visit?.check();
  }

  /** TLS and HTTP/2 put off work to the next turn of the real loop, which must fall within the step. */
  #turn() {
    return aside(async () => {
      for (let sent = -1; sent !== this.#sent;) {
        sent = this.#sent;
        await undefined;
        // In a program, all that runs is the run's. In a test, its resources are marked.
        if (!this.run.isTest) context.stepping = this.run;
        await realTurn();
      }
    });
  }

  /** What was on its way still arrives, so that no client is left in the middle of a request. */
  async #windDown() {
    this.run.isHeld = true;
    for (let left = MOST_LEFTOVERS; left > 0; left--) {
      for (let work; (work = this.#check());) await work;
      const [next] = this.pending;
      if (next) await this.step(next);
      else if (this.opened.size > 0) await this.step(() => this.#closeAll());
      else if (!this.visit?.undo()) break;
    }
    if (this.opened.size > 0) await this.step(() => this.#closeAll());
    await this.visit?.end();
    if (this.hasNativeWork) await this.#turn();
    this.run.isHeld = false;
  }

  #closeAll() {
    const owners = [...this.opened].map((plug) => plug.owner);
    this.opened.clear();
    for (const owner of owners) (owner?.destroy ?? owner?.close)?.call(owner);
  }
}

/** @type {Traffic | undefined} */
let latest;
const trafficOf = perRun((run) => (latest = new Traffic(run)));

/**
 * Has `callback` called when the engine lets the event arrive or, outside a run, in the next turn.
 * Returns what cancels it.
 * @type {(event: (traffic: Traffic) => Omit<Event, 'kind'>, callback: () => void) => () => void}
 */
function post(event, callback) {
  const run = currentRun();
  if (!run && latest && !latest.run.isOver) return latest.takeIn(() => post(event, callback));
  if (!run) return realClear.bind(null, realImmediate(callback));
  const traffic = trafficOf(run);
  const go = traffic.add(callback);
  const arrival = run.isOver ? undefined : arrive(run, { kind: 'socket', ...event(traffic) }, go);
  return () => (traffic.pending.delete(go), arrival?.cancel());
}

/**
 * Has `callback` called where libuv would tell a socket's owner of its own doing.
 * @type {(plug: Plug, phase: 'pending' | 'close', name: string, callback: () => void) => void}
 */
function tellOwner(plug, phase, name, callback) {
  const run = currentRun();
  const tell = () => plug.inContext(callback);
  if (!run) return void realImmediate(tell);
  const go = trafficOf(run).add(tell);
  if (!run.isOver) defer(run, phase, { name, place: undefined }, go);
}

/** One of `count`, of which the first is the usual one. @param {string} name @param {number} count */
function choose(name, count) {
  const run = count > 1 ? currentRun() : undefined;
  return run?.ask(CALL.choose, { a: count, place: run.wire.site(name, undefined) })?.a ?? 0;
}

/** Whether the connection is reset at this write: before it arrives, or after. @param {() => string} describe */
function faultAt(describe) {
  const run = currentRun();
  if (!run || (run.isTest && (run.options.sparesSockets || run.options.faults === 0)))
    return FAULT.none;
  const text = run.isInDetail ? aside(describe) : '';
  return run.ask(CALL.fault, { place: run.site('a write to a socket'), text })?.a ?? FAULT.none;
}

module.exports = { FAULT, Traffic, choose, faultAt, post, realTurn, tellOwner, trafficOf };
