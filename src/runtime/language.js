// Replaces the parts of the language that would let the real world in.
'use strict';

const { USUAL_START, startDate } = require('./start-date');
const { put } = require('./unmodelled');

/** @type {(object: object, members: object) => void} */
function replace(object, members) {
  for (const [key, value] of Object.entries(members)) put(object, key, value);
}

const RealDate = Date;
const start = () => startDate(host.dateStart(), USUAL_START);
const now = () => start() + host.now(true);

/** @param {unknown[]} parts */
function VirtualDate(...parts) {
  if (!new.target) return new RealDate(now()).toString();
  return Reflect.construct(RealDate, parts.length > 0 ? parts : [now()], new.target);
}
Object.defineProperty(VirtualDate, 'name', { value: 'Date' });
VirtualDate.prototype = RealDate.prototype;
replace(VirtualDate, { now, parse: RealDate.parse, UTC: RealDate.UTC });
replace(RealDate.prototype, { constructor: VirtualDate });

/**
 * Mixes the bits of a number by multiplying and shifting.
 * @param {number} number
 */
function scramble(number) {
  let bits = Math.imul(number ^ (number >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}

let seed = 0;
function random() {
  seed = (seed + 0x9e3779b9) | 0;
  return host.random(scramble(seed) / 2 ** 32);
}
replace(Math, { random });

replace(globalThis, { Date: VirtualDate });

module.exports = { random, scramble, start };
