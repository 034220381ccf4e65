// Random draws that a seed repeats.
'use strict';
const { createHash } = require('node:crypto');

class Dice {
  /** @param {string} seed */
  constructor(seed) {
    this.seed = seed;
    this.draws = 0;
  }

  /** @param {number} limit */
  below(limit) {
    return (
      createHash('sha256').update(`${this.seed}:${this.draws++}`).digest().readUInt32LE() % limit
    );
  }

  /** @param {number} odds */
  chance(odds) {
    return this.below(1000) < odds * 1000;
  }

  /** @template T @param {T[]} items */
  pick(items) {
    return items[this.below(items.length)];
  }
}

module.exports = { Dice };
