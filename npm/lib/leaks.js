// Two ways in which a stand-in for a store hides a race, though every call is wrapped.
'use strict';
const { hasChanged, isData, outlineOf, partsOf } = require('./data.js');

/** @typedef {import('./operation.js').Operation} Operation */

/**
 * It keeps what an earlier run wrote. The engine sees that only if the body then makes other calls,
 * so results are held against the first run's, for as long as a run gets the same orders.
 */
class Precedent {
  /** @type {(number | { operation: Operation, outline: string, shown: string })[]} Orders and results. */
  #events = [];
  #runs = 0;
  #isRecording = true;
  /** In the events, or -1 once the run in hand has left them. */
  #at = 0;

  begin() {
    // The second run has the first one's order. If it left the events, something was set up on first use.
    this.#isRecording = ++this.#runs === 1 || (this.#runs === 3 && this.#at < 0);
    if (this.#isRecording) this.#events = [];
    this.#at = 0;
  }

  /** @param {number} number Part of an order. */
  hear(number) {
    if (this.#isRecording) this.#events.push(number);
    else if (this.#at >= 0) this.#at = this.#events[this.#at] === number ? this.#at + 1 : -1;
  }

  /** Returns both results in words, if they differ. @param {Operation} operation @param {unknown} result */
  compare(operation, result) {
    if (this.#isRecording)
      this.#events.push({ operation, outline: outlineOf(result), shown: operation.show(result) });
    if (this.#isRecording || this.#at < 0) return undefined;
    const first = this.#events[this.#at++];
    const { name, place } = operation;
    if (
      typeof first !== 'object' ||
      first.operation.name !== name ||
      first.operation.place !== place
    )
      return void (this.#at = -1);
    return first.outline === outlineOf(result) ? undefined : [first.shown, operation.show(result)];
  }
}

/**
 * It hands out its own objects, so that what the body does to one is stored without any call. That
 * shows when the very next call to take effect returns the changed object.
 */
class Loans {
  /** @type {[Operation, Map<unknown, unknown[]>][]} Since a call last took effect. */
  #recent = [];

  /** @param {Operation} operation @param {unknown} result */
  lend(operation, result) {
    if (isData(result)) this.#recent.push([operation, partsOf(result)]);
  }

  /**
   * The objects that the body has changed and is not now passing back, with the call that gave each.
   * @param {unknown[]} values The arguments of the call that is about to take effect.
   */
  recall(values) {
    /** @type {Map<unknown, Operation>} */
    const changed = new Map();
    for (const [operation, parts] of this.#recent.splice(0))
      for (const [part, contents] of parts)
        if (hasChanged(part, contents)) changed.set(part, operation);
    if (changed.size === 0) return changed;
    // A call that is given any data may be the one that saves the change.
    if (values.some((value) => [...partsOf(value).keys()].some((part) => changed.has(part))))
      changed.clear();
    return changed;
  }
}

module.exports = { Loans, Precedent };
