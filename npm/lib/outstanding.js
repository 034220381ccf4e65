// What a run has asked for and not yet got. If the search gives the run up, this is asked again of
// another engine, which leads the run to its end.
'use strict';
const { CALL, ID } = require('../guest/wire.js');

/** @typedef {[kind: number, fields: import('../guest/wire.js').Fields]} Call */

/** These wait for nothing by themselves. */
const STANDING = new Set([CALL.channel, CALL.handle]);
/** These change a thing that another call has made. */
const CHANGES = new Set([CALL.cancel, CALL.close, CALL.reference, CALL.refresh, CALL.setPort]);

class Outstanding {
  /** By id, oldest first. @type {Map<number, Call[]>} */
  #calls = new Map();

  /** @param {Call} call */
  note(...call) {
    const [kind, { id = 0, a = 0 }] = call;
    if (id < ID.firstFree) return;
    const calls = this.#calls.get(id);
    if (calls && kind === CALL.refresh) return;
    if (calls) calls.push(call);
    else if (!CHANGES.has(kind)) this.#calls.set(id, [call]);
    if (kind === CALL.channel) this.#calls.set(a, []);
  }

  /** @param {number} id */
  forget(id) {
    this.#calls.delete(id);
  }

  /** @param {number} id */
  isTimer(id) {
    return this.#calls.get(id)?.[0]?.[0] === CALL.timer;
  }

  /** Whether any callback is still to come. @param {boolean} needsReference Only those that keep the loop alive. */
  hasAny(needsReference) {
    for (const calls of this.#calls.values()) {
      if (calls.length === 0 || STANDING.has(calls[0][0])) continue;
      const reference = calls.findLast(([kind]) => kind === CALL.reference);
      if (!needsReference || !reference || reference[1].a) return true;
    }
    return false;
  }

  /** The calls, but for those on a channel whose first port has gone. */
  *[Symbol.iterator]() {
    const ports = new Set();
    for (const [id, calls] of [...this.#calls]) {
      for (const call of calls) {
        const [kind, { a }] = call;
        if (kind === CALL.channel) ports.add(id).add(a);
        if (kind === CALL.send ? ports.has(a) : !CHANGES.has(calls[0][0]) || ports.has(id))
          yield call;
      }
    }
  }
}

module.exports = { Outstanding };
