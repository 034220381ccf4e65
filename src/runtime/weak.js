// When an object is freed is up to each engine, and would differ from run to run. Never freeing it
// is always allowed.
'use strict';

const { completeClass } = require('./unmodelled');

/** @param {unknown} value */
function needWeakKey(value) {
  new WeakSet().add(/** @type {object} */ (value));
}

class WeakRef {
  #target;
  /** @param {object} target */
  constructor(target) {
    needWeakKey(target);
    this.#target = target;
  }
  deref() {
    return this.#target;
  }
}

class FinalizationRegistry {
  #tokens = new Set();
  /** @param {unknown} cleanUp */
  constructor(cleanUp) {
    if (typeof cleanUp !== 'function') throw new TypeError('the clean-up must be a function');
  }
  /** @type {(target: unknown, held: unknown, token?: unknown) => void} */
  register(target, held, token) {
    needWeakKey(target);
    if (target === held) throw new TypeError('the target cannot be what is held');
    if (token === undefined) return;
    needWeakKey(token);
    this.#tokens.add(token);
  }
  /** @param {unknown} token */
  unregister(token) {
    needWeakKey(token);
    return this.#tokens.delete(token);
  }
}

module.exports = {
  WeakRef: completeClass(WeakRef),
  FinalizationRegistry: completeClass(FinalizationRegistry),
};
