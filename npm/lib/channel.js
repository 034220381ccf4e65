// A stream of bytes each way between two threads, in shared memory. Either side can block on it,
// which the test's thread must when the body asks the engine for the time.
'use strict';
const { availableParallelism } = require('node:os');
const { originalOf } = require('../guest/patch.js');

const wait = originalOf(Atomics.wait);

const SIZE = 1 << 18;
/** Each counter has a cache line to itself. They count bytes, and wrap around. */
const WRITTEN = 0;
const READ = 16;
const CLOSED = 32;
const COUNTERS = 192;
/** The other side mostly answers sooner than a sleeping thread would wake. */
const SPINS = (availableParallelism?.() ?? 2) > 1 ? 20000 : 0;
/** On a busy machine it does not. A spin earns credit or loses it, and with none they are rare. */
const CREDIT = { most: 16, hit: 1, miss: -2 };
const READS_BETWEEN_TRIES = 128;

/** One direction. */
class Ring {
  #counters;
  #bytes;
  #credit = CREDIT.most;
  #skipped = 0;

  /** @param {SharedArrayBuffer} memory */
  constructor(memory) {
    this.#counters = new Int32Array(memory, 0, COUNTERS / 4);
    this.#bytes = new Uint8Array(memory, COUNTERS);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    const counters = this.#counters;
    for (let at = 0; at < bytes.length && Atomics.load(counters, CLOSED) === 0;) {
      const [written, read] = [counters[WRITTEN], Atomics.load(counters, READ)];
      const start = written & (SIZE - 1);
      const count = Math.min(bytes.length - at, SIZE - start, SIZE - ((written - read) | 0));
      if (count === 0) wait(counters, READ, read, 1);
      this.#bytes.set(count === bytes.length ? bytes : bytes.subarray(at, at + count), start);
      Atomics.store(counters, WRITTEN, written + count);
      Atomics.notify(counters, WRITTEN);
      at += count;
    }
  }

  /** @param {number} ms @returns {Buffer | 'silent' | 'closed'} */
  read(ms, most = Infinity) {
    const counters = this.#counters;
    const read = counters[READ];
    if (Atomics.load(counters, WRITTEN) === read) this.#spin(read);
    while (Atomics.load(counters, WRITTEN) === read) {
      if (Atomics.load(counters, CLOSED) !== 0) return 'closed';
      // A close that comes just now wakes nobody, so no wait is long.
      const slice = Math.min(ms, 50);
      if (wait(counters, WRITTEN, read, slice) === 'timed-out' && (ms -= slice) <= 0)
        return 'silent';
    }
    const start = read & (SIZE - 1);
    const count = Math.min((Atomics.load(counters, WRITTEN) - read) | 0, SIZE - start, most);
    const bytes = Buffer.allocUnsafe(count);
    bytes.set(this.#bytes.subarray(start, start + count));
    Atomics.store(counters, READ, read + count);
    return bytes;
  }

  /** @param {number} read */
  #spin(read) {
    if (this.#credit <= 0 && ++this.#skipped % READS_BETWEEN_TRIES !== 0) return;
    let spins = SPINS;
    while (spins > 0 && Atomics.load(this.#counters, WRITTEN) === read) spins--;
    const credit = this.#credit + (spins > 0 ? CREDIT.hit : CREDIT.miss);
    this.#credit = Math.max(0, Math.min(credit, CREDIT.most));
  }

  /** Resolves once there may be something to read. */
  async whenReady() {
    const counters = this.#counters;
    await /** @type {any} */ (Atomics).waitAsync(counters, WRITTEN, counters[READ]).value;
  }

  close() {
    Atomics.store(this.#counters, CLOSED, 1);
    Atomics.notify(this.#counters, WRITTEN);
  }
}

/** @typedef {[SharedArrayBuffer, SharedArrayBuffer]} Memory */

/** @returns {Memory} */
const channelMemory = () => [
  new SharedArrayBuffer(COUNTERS + SIZE),
  new SharedArrayBuffer(COUNTERS + SIZE),
];

/** One end. The other takes the same two in the other order. @param {Memory} memory */
function channelEnd([from, to]) {
  const [inward, outward] = [new Ring(from), new Ring(to)];
  return {
    write: outward.write.bind(outward),
    read: inward.read.bind(inward),
    whenReady: inward.whenReady.bind(inward),
    close() {
      inward.close();
      outward.close();
    },
  };
}

module.exports = { channelEnd, channelMemory };
