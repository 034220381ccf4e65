// A connection with both its ends in this process. It follows what Linux does over loopback.
'use strict';
const { keepOpen } = require('../../guest/arrivals.js');
const { currentRun } = require('../../guest/patch.js');
const { Exchanges } = require('../../servers/http.js');
const { CODE } = require('./internals.js');
const { Lane, ending } = require('./lane.js');
const { FAULT, choose, faultAt, tellOwner, trafficOf } = require('./traffic.js');

/** @typedef {import('./internals.js').Plug} Plug */
/** @typedef {import('./internals.js').Done} Done */

/** How many unread bytes the system may hold before a write has to wait. It varies. */
const BUFFERS = [2 ** 22, 2 ** 17];

/** Keeps a program alive for as long as a real handle would. A test's runner does that for a test. */
class Lifeline {
  /** @type {import('../../guest/arrivals.js').Arrival | undefined} */
  #held;

  /** @param {string} name @param {boolean} isNeeded */
  set(name, isNeeded) {
    const run = currentRun();
    if (!run || run.isTest) return;
    if (isNeeded) return void (this.#held ??= keepOpen(run, { name }));
    this.#held?.cancel();
    this.#held = undefined;
  }
}

class End {
  /** @type {Plug | undefined} The server's has none until it is accepted. */
  plug;
  isClosed = false;
  /** What the next write fails with. */
  #error = 0;
  #isShut = false;
  #hasReadEnd = false;
  /** @type {{ done: Done, then?: () => void } | undefined} A write that waits for room. */
  #waiting;
  #lifeline = new Lifeline();
  #connection;
  #side;

  /** @param {Connection} connection @param {'server' | 'client'} side */
  constructor(connection, side) {
    this.#connection = connection;
    this.#side = side;
    this.inbox = new Lane(connection, side);
    this.inbox.onRead = () => this.#peer.#noteRoom();
  }

  /** @returns {End} */
  get #peer() {
    return this.#side === 'client' ? this.#connection.server : this.#connection.client;
  }

  /** @param {Plug} plug */
  attach(plug) {
    this.plug = plug;
    this.inbox.reader = this;
    plug.attach(this);
    const run = currentRun();
    if (run && plug.isVirtual) trafficOf(run).opened.add(plug);
  }

  get isReading() {
    return Boolean(this.plug?.isReading);
  }

  get room() {
    return this.plug?.room ?? 0;
  }

  /** @param {import('./internals.js').News} news */
  give(news) {
    if (this.#hasReadEnd) return;
    this.#hasReadEnd = typeof news === 'number';
    if (this.#hasReadEnd) this.noteChange();
    this.plug?.give(news);
  }

  noteChange() {
    const isActive = this.isReading && !this.#hasReadEnd && !this.isClosed;
    this.#lifeline.set('socket', isActive && Boolean(this.plug?.isReferenced));
    this.inbox.resume();
  }

  /** Its status. A reset may be there before the client has looked. */
  finishConnect() {
    const isReset = this.#error === CODE.reset && this.plug?.peer?.port !== -1;
    return isReset && choose('whether a connect sees a reset', 2) === 0 ? CODE.reset : 0;
  }

  /** @param {Buffer} bytes @param {Done} done */
  write(bytes, done) {
    const peer = this.#peer;
    const plug = /** @type {Plug} */ (this.plug);
    const error = this.#error;
    // The first write to a peer that has gone is what finds that out.
    if (error || peer.isClosed) this.#error = CODE.pipe;
    if (error || peer.isClosed) return error || (plug.peer?.port === -1 ? CODE.pipe : 0);
    if (bytes.length === 0) return 0;
    const text = this.#connection.exchanges.describe(this.#side, plug.clearText ?? bytes);
    plug.clearText = undefined;
    const describe = () => text;
    const fault = faultAt(describe);
    if (fault !== FAULT.before)
      peer.inbox.send({ what: bytes, name: `data for the ${peer.#side}`, describe });
    if (fault !== FAULT.none) for (const end of [this, peer]) end.#reset(0);
    if (!this.#isFull()) return 0;
    this.#waiting = { done };
    return undefined;
  }

  #isFull() {
    const { backlog } = this.#peer.inbox;
    if (backlog <= Math.min(...BUFFERS)) return false;
    this.#connection.buffer ||= BUFFERS[choose("whether the system's buffers are small", 2)];
    return backlog > this.#connection.buffer;
  }

  #noteRoom() {
    if (this.#waiting && !this.#isFull()) this.#finishWrite(0);
  }

  /** @param {number} status */
  #finishWrite(status) {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (!waiting || !this.plug) return;
    tellOwner(this.plug, 'pending', 'write', () => waiting.done(status));
    waiting.then?.();
  }

  /** @param {Done} done */
  shutdown(done) {
    this.#sendEnd();
    const tell = () => tellOwner(/** @type {Plug} */ (this.plug), 'pending', 'end', () => done(0));
    if (this.#waiting) this.#waiting.then = tell;
    else tell();
  }

  #sendEnd() {
    if (!this.#isShut && !this.#peer.isClosed) this.#peer.inbox.send(ending(CODE.end, this.#side));
    this.#isShut = true;
  }

  /** @param {number} error What a write gives until the reset is read. */
  #reset(error) {
    if (this.isClosed) return;
    this.#error = error;
    this.#finishWrite(CODE.reset);
    if (this.plug?.peer?.port === -1) this.inbox.dropEnd();
    this.inbox.send(ending(CODE.reset, this.#side));
  }

  /** To close with bytes unread is to reset. @param {() => void} done @param {boolean} isReset */
  close(done, isReset) {
    if (isReset || this.inbox.backlog > 0) this.#peer.#reset(this.#isShut ? CODE.pipe : CODE.reset);
    else this.#sendEnd();
    this.isClosed = true;
    this.inbox.clear();
    this.#finishWrite(CODE.cancelled);
    this.noteChange();
    if (!this.plug) return;
    this.plug.realClose();
    tellOwner(this.plug, 'close', 'close of a socket', done);
  }
}

class Connection {
  /** One of BUFFERS, once that has mattered. */
  buffer = 0;
  exchanges = new Exchanges();
  /** @type {End} */
  client = new End(this, 'client');
  /** @type {End} */
  server = new End(this, 'server');
}

/** Takes over a real connection that was made before any run, for good. @param {Plug} client @param {Plug} server */
function adopt(client, server) {
  const connection = new Connection();
  for (const [end, plug] of /** @type {const} */ ([
    [connection.client, client],
    [connection.server, server],
  ])) {
    end.attach(plug);
    // Bytes that were really on their way still count. An end comes from the model.
    const describe = () => 'what was sent before the run';
    plug.tap(
      (what) => typeof what !== 'number' && end.inbox.send({ what, name: 'data', describe }),
    );
  }
}

module.exports = { Connection, Lifeline, adopt };
