// Taking a stack costs more than all the rest of a call, and most runs make the calls that earlier
// ones made. So a call's place is remembered by the way that led to it: which callback of which
// earlier call is running, and what it has called so far.
//
// Two lines that make the same call at the same point of a way are taken for one. A run that is told
// in detail therefore takes every stack.
'use strict';
const { here } = require('../guest/places.js');

/**
 * @typedef {object} Turn
 * @property {Map<string | number, Turn>} [next] By the name of a call, or the number of a callback.
 * @property {import('../guest/places.js').Place | null} [place] Null if it has none.
 */

const MOST_TURNS = 100000;

/** All the ways that the runs of one test have gone. */
class Trails {
  /** @type {Turn} */
  start = {};
  #count = 0;

  /** @type {(from: Turn, key: string | number) => Turn} */
  follow(from, key) {
    let turn = from.next?.get(key);
    if (turn) return turn;
    turn = { next: undefined, place: undefined };
    if (++this.#count <= MOST_TURNS) (from.next ??= new Map()).set(key, turn);
    return turn;
  }
}

/** Where one run is. */
class Walk {
  #trails;
  #at;
  /** Where each callback starts from, by its id. @type {Turn[]} */
  #starts = [];

  /** @param {Trails} trails */
  constructor(trails) {
    this.#trails = trails;
    this.#at = trails.start;
  }

  /** @param {number} id */
  noteEnrolled(id) {
    this.#at = this.#trails.follow(this.#at, 0);
    this.#starts[id] = this.#trails.follow(this.#at, 1);
  }

  /** @param {number} id */
  noteCalled(id) {
    this.#at = this.#starts[id] ?? this.#at;
  }

  /** @param {string} name */
  placeOf(name) {
    const turn = (this.#at = this.#trails.follow(this.#at, name));
    if (turn.place === undefined) turn.place = here() ?? null;
    return turn.place ?? undefined;
  }
}

module.exports = { Trails, Walk };
