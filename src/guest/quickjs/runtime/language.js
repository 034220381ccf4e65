// Replaces the parts of the language that would let the real world in.
'use strict';

const { withhold } = require('./unmodelled');

/**
 * @param {object} object
 * @param {Record<string, unknown>} members
 */
function replace(object, members) {
  for (const [key, value] of Object.entries(members))
    Object.defineProperty(object, key, { value, writable: true, configurable: true });
}

const RealDate = Date;
const startDate = Date.UTC(2025, 0, 1);
const now = () => startDate + host.now(true);

/** @param {unknown[]} parts */
function VirtualDate(...parts) {
  if (!new.target) return new RealDate(now()).toString();
  return Reflect.construct(RealDate, parts.length > 0 ? parts : [now()], new.target);
}
Object.defineProperty(VirtualDate, 'name', { value: 'Date' });
VirtualDate.prototype = RealDate.prototype;
replace(VirtualDate, { now, parse: RealDate.parse, UTC: RealDate.UTC });
replace(RealDate.prototype, { constructor: VirtualDate });

// A counter, scrambled by multiplying and shifting.
let seed = 0;
function random() {
  seed = (seed + 0x9e3779b9) | 0;
  let bits = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return host.random(((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32);
}
replace(Math, { random });

// QuickJS frees an object at once, which no host does. Never freeing it is always allowed.
class WeakRef {
  #target;
  /** @param {object} target */
  constructor(target) {
    this.#target = target;
  }
  deref() {
    return this.#target;
  }
}

replace(globalThis, { Date: VirtualDate, WeakRef });
withhold(globalThis, '', 'FinalizationRegistry()');
if (!('fromAsync' in Array)) withhold(Array, 'Array.', 'fromAsync()');
if (typeof Atomics === 'object') withhold(Atomics, 'Atomics.', 'wait() waitAsync()');

// V8's, and libraries call it without asking. The stack that QuickJS gave the error stays.
replace(Error, { captureStackTrace() {} });

module.exports = { startDate };
