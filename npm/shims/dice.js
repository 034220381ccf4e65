// Random values that are secret, and can still be had again. A test's keys may outlast its run, in a
// database or a package's pool, so they follow from a seed that the system draws for each run.
'use strict';
const crypto = require('node:crypto');
const { aside, originalOf, perRun } = require('../guest/patch.js');
const { here } = require('../guest/places.js');

/** @typedef {import('../guest/run.js').Run} Run */

const SEED_SIZE = 16;
const BLOCK = Buffer.alloc(1024);
const randomBytes = originalOf(crypto.randomBytes);

/** In hexadecimal. */
const newSeed = () => aside(() => randomBytes(SEED_SIZE).toString('hex'));

/** Gives the next so many of the bytes that follow from `seed`. @param {string} seed */
function streamOf(seed) {
  const key = crypto.createHash('sha256').update(seed).digest();
  const cipher = crypto.createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  let left = Buffer.alloc(0);
  return (/** @type {number} */ size) => {
    if (left.length < size)
      left = Buffer.concat([left, cipher.update(size > BLOCK.length ? Buffer.alloc(size) : BLOCK)]);
    const taken = left.subarray(0, size);
    left = left.subarray(size);
    return taken;
  };
}

/** The dice of one search. */
class Dice {
  /** @type {{ name: string, place: import('../guest/places.js').Place | undefined } | undefined} */
  firstUse;
  /** @type {Map<Run, string>} Of each run that drew. */
  seeds = new Map();

  #streamOf = perRun((run) => {
    const seed = this.seed ?? newSeed();
    this.seeds.set(run, seed);
    return streamOf(seed);
  });

  /** @param {string} [seed] For every run. Without one, each run has a new one. */
  constructor(seed) {
    this.seed = seed;
  }

  /** @param {string} name */
  noteUse(name) {
    this.firstUse ??= { name, place: here() };
  }

  /** @type {(run: Run, name: string, size: number) => Buffer} */
  draw(run, name, size) {
    this.noteUse(name);
    return this.#streamOf(run)(size);
  }
}

module.exports = { Dice, newSeed, streamOf };
