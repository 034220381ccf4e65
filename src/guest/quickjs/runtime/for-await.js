// `for await`, tick for tick. When such a loop is left early, QuickJS calls the iterator's `return`
// and does not wait for it. So async-loops.js rewrites each loop, on the lines where it stands:
//
//   for await (HEAD of SOURCE) BODY
//
//   try {
//     while (!loop.isInBody && (!loop.isOpen || loop.take(await loop.step())))
//       for (HEAD of loop.isOpen ? loop : loop.open(SOURCE)) BODY
//   } finally { if it was left early, await its `return` }
//
// The inner loop runs once for each value, and keeps the labels, so jumps mean what they meant.
'use strict';

const { apply } = Reflect;

/** @param {unknown} result */
function needObject(result) {
  if (Object(result) !== result)
    throw new TypeError(`Iterator result ${String(result)} is not an object`);
  return /** @type {IteratorResult<unknown>} */ (result);
}

/**
 * ECMAScript's AsyncFromSyncIteratorContinuation.
 * @param {() => unknown} call
 */
const fromSync = (call) =>
  new Promise((resolve, reject) => {
    const { done, value } = needObject(call());
    Promise.resolve(value).then((settled) => resolve({ done, value: settled }), reject);
  });

class Loop {
  isOpen = false;
  hasThrown = false;
  /** The body has a value, and has not come back for the next. */
  isInBody = false;
  /** @type {unknown[]} */
  #values = [];
  /** @type {any} */
  #iterator;
  /** @type {any} */
  #method;
  #isSync = false;

  /** @param {any} source */
  open(source) {
    const method = source?.[Symbol.asyncIterator];
    this.#isSync = method == null;
    const iterate = this.#isSync ? source?.[Symbol.iterator] : method;
    if (typeof iterate !== 'function') throw new TypeError('the value is not async iterable');
    this.#iterator = apply(iterate, source, []);
    this.#method = this.#iterator.next;
    this.isOpen = true;
    return this;
  }
  /** Calls `next`, or after `turnToClose`, `return`. */
  step() {
    const call = () => apply(this.#method, this.#iterator, []);
    return this.#isSync ? fromSync(call) : call();
  }
  /** @param {unknown} result */
  take(result) {
    if (needObject(result).done) return false;
    return this.#values.push(/** @type {IteratorResult<unknown>} */ (result).value);
  }
  /** Returns whether there is anything to wait for. */
  turnToClose() {
    this.#method = this.#iterator.return;
    if (this.#method != null || !this.#isSync) return this.#method != null;
    this.#isSync = false;
    return (this.#method = () => ({}));
  }
  [Symbol.iterator]() {
    return this;
  }
  next() {
    this.isInBody = this.#values.length > 0;
    return { done: !this.isInBody, value: this.#values.pop() };
  }
}

module.exports = { Loop };
