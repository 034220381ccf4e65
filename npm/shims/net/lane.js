// One direction of one connection. What is sent arrives in its order, each when the engine says.
'use strict';
const { currentRun } = require('../../guest/patch.js');
const { callerOf } = require('../../guest/places.js');
const { CODE, LONGEST_READ } = require('./internals.js');
const { choose, post } = require('./traffic.js');

/**
 * @typedef {import('./internals.js').News} News
 *
 * @typedef {object} Item
 * @property {News | (() => void)} what A function is called, whether or not the far end reads.
 * @property {string} name
 * @property {() => string} describe
 * @property {import('../../guest/places.js').Place} [place]
 * @property {import('../../guest/places.js').Place} [caller]
 * @property {() => void} [cancel] While it is on its way.
 *
 * @typedef {object} Reader
 * @property {boolean} isReading
 * @property {number} room
 * @property {(news: News) => void} give
 */

/** Of the call in progress, if a run makes it. @returns {Pick<Item, 'place' | 'caller'>} */
function whereabouts(/** @type {string} */ name) {
  const run = currentRun();
  const found = run?.placeOf(name);
  // A driver's own line tells the user nothing.
  const place = found?.path.includes('node_modules') ? undefined : found;
  return { place, caller: run?.isInDetail ? callerOf(place) : undefined };
}

/** @param {Item} item @returns {Item[]} */
function piecesOf(item) {
  const { what } = item;
  if (!Buffer.isBuffer(what) || what.length <= LONGEST_READ) return [item];
  return Array.from({ length: Math.ceil(what.length / LONGEST_READ) }, (_, index) => ({
    ...item,
    what: what.subarray(index * LONGEST_READ, (index + 1) * LONGEST_READ),
    ...(index > 0 && { name: 'more data', describe: () => `more of ${item.describe()}` }),
  }));
}

class Lane {
  /** How many bytes have been sent and not read. */
  backlog = 0;
  /** @type {Reader | undefined} */
  reader;
  onRead = () => {};
  /** @type {Item[]} */
  #queue = [];
  #isStalled = false;
  #connection;
  #towards;

  /** @param {object} connection @param {'server' | 'client'} towards */
  constructor(connection, towards) {
    this.#connection = connection;
    this.#towards = towards;
  }

  get isEmpty() {
    return this.#queue.length === 0;
  }

  /** @param {Item} item */
  send(item) {
    if (!('place' in item)) Object.assign(item, whereabouts(item.name));
    // So that the reads of a long write can fall in one poll phase, each is on its way from the start.
    for (const piece of piecesOf(item)) {
      this.#add(piece);
      if (!this.#isStalled) this.#post(piece);
    }
  }

  /** Takes back an end that has not arrived. */
  dropEnd() {
    if (this.#queue.at(-1)?.what === CODE.end && choose('whether a reset hides an end', 2) === 0)
      this.#queue.pop()?.cancel?.();
  }

  /** Has it arrive now, with all that is before it. @param {Item} item */
  pass(item) {
    this.#add(item);
    this.flush();
  }

  flush() {
    while (!this.isEmpty && this.#isHeadAwaited()) this.#deliver(1);
    if (!this.isEmpty) this.#stall();
  }

  /** The far end may have begun to read. */
  resume() {
    if (!this.#isStalled || !this.reader?.isReading) return;
    this.#isStalled = false;
    for (const item of this.#queue) this.#post(item);
  }

  clear() {
    for (const item of this.#queue.splice(0)) item.cancel?.();
    this.backlog = 0;
    this.#isStalled = false;
  }

  /** @param {Item} item */
  #add(item) {
    this.#queue.push(item);
    if (Buffer.isBuffer(item.what)) this.backlog += item.what.length;
  }

  /** @param {Item} item */
  #post(item) {
    const { name, describe, place, caller } = item;
    item.cancel = post(
      (traffic) => {
        const lane = `connection ${traffic.numberOf(this.#connection)}, to the ${this.#towards}`;
        return { lane, name, describe, place, caller };
      },
      () => this.#arrive(),
    );
  }

  #isHeadAwaited() {
    return typeof this.#queue[0].what === 'function' || Boolean(this.reader?.isReading);
  }

  #stall() {
    this.#isStalled = true;
    for (const item of this.#queue) item.cancel?.();
  }

  /** Writes that wait together are usually read together, but a network need not keep them so. */
  #arrive() {
    if (!this.#isHeadAwaited()) return this.#stall();
    let count = 0;
    let room = this.reader?.room ?? 0;
    for (const { what } of this.#queue) {
      if (!Buffer.isBuffer(what) || room <= 0) break;
      room -= what.length;
      count++;
    }
    this.#deliver(Math.max(1, count - choose('how many writes are left for a later read', count)));
  }

  /** Takes what one read gets of the first `count` writes. @param {number} count @param {number} room */
  #read(count, room) {
    const items = this.#queue.slice(0, count);
    const bytes = Buffer.concat(items.map(({ what }) => /** @type {Buffer} */ (what)));
    const isWhole = bytes.length <= room;
    for (const item of this.#queue.splice(0, isWhole ? count : count - 1)) item.cancel?.();
    if (isWhole) return bytes;
    const [rest] = this.#queue;
    rest.what = bytes.subarray(room);
    // Its own event has been used.
    if (count === 1) (this.#stall(), this.resume());
    return bytes.subarray(0, room);
  }

  /** @param {number} count */
  #deliver(count) {
    const [{ what, cancel }] = this.#queue;
    const reader = /** @type {Reader} */ (this.reader);
    if (!Buffer.isBuffer(what)) {
      this.#queue.shift();
      cancel?.();
      return typeof what === 'function' ? what() : reader.give(what);
    }
    const bytes = this.#read(count, reader.room);
    this.backlog -= bytes.length;
    // libuv may take a hang-up that it sees with the last bytes for an orderly end.
    const [next] = this.#queue;
    if (next?.what === CODE.reset && choose('whether a reset is read as an end', 2) === 0)
      next.what = CODE.end;
    this.onRead();
    reader.give(bytes);
  }
}

/** The item for an end or an error that is read. @param {number} code @param {'server' | 'client'} from @returns {Item} */
const ending = (code, from) => ({
  what: code,
  name: code === CODE.end ? 'end of a connection' : 'reset of a connection',
  describe: () => (code === CODE.end ? `the ${from}'s end of the connection` : 'a reset of the connection'), // prettier-ignore
});

module.exports = { Lane, ending, whereabouts };
