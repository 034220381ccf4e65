// Random numbers. The engine gives each draw, so that it can vary them and repeat a run.
'use strict';
const { bytesOf } = require('./fs/real-calls.js');
const { aside, patch } = require('../guest/patch.js');
const { isBookkeeping } = require('../guest/places.js');
const { emptyTrip, travel } = require('./fs/pool.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */

/** The usual numbers: multiples of the golden ratio, scrambled. @param {Run} run @param {string} name */
function draw(run, name, isSeed = false) {
  let bits = Math.imul(++run.draws, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  const usual = ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  if (isBookkeeping()) return usual;
  return run.ask(CALL.random, { a: usual, b: Number(isSeed), place: run.site(name) })?.a ?? usual;
}

/**
 * Bytes that follow from one draw. Two draws never give the same, even of the same number.
 * @type {(run: Run, name: string, size: number) => Buffer}
 */
function drawBytes(run, name, size) {
  const seed = `${draw(run, name, true)} ${run.draws}`;
  const { createCipheriv, createHash } = require('node:crypto');
  const key = createHash('sha256').update(seed).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(size));
}

/** @type {(run: Run, name: string, view: any, offset?: number, size?: number) => any} */
function fill(run, name, view, offset = 0, size) {
  const width = view.BYTES_PER_ELEMENT ?? 1;
  const end = size === undefined ? undefined : (offset + size) * width;
  const part = (ArrayBuffer.isView(view) ? bytesOf(view) : Buffer.from(view)).subarray(
    offset * width,
    end,
  );
  if (part.length > 0) drawBytes(run, name, part.length).copy(part);
  return view;
}

/** @param {Run} run */
function uuid(run) {
  const bytes = drawBytes(run, 'crypto.randomUUID', 16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** @type {(run: Run, values: any[]) => number} */
function integer(run, values) {
  const [least, end] = values[1] === undefined ? [0, values[0]] : values;
  return least + Math.floor((drawBytes(run, 'crypto.randomInt', 6).readUIntLE(0, 6) / 2 ** 48) * (end - least)); // prettier-ignore
}

function install(realm = globalThis) {
  patch(realm.Math, 'random', (run) => draw(run, 'Math.random'));
}

/**
 * For a whole program, whose output must be the same in each run. A test keeps the real ones, since
 * its keys may go to a database that outlasts a run.
 */
function installInCrypto() {
  const crypto = require('node:crypto');
  /** @type {Record<string, [atOnce: (...values: any[]) => any, redraw: (run: Run, values: any[], real: any) => any]>} */
  // prettier-ignore
  const ways = {
    randomBytes: [crypto.randomBytes, (run, _values, real) => fill(run, 'crypto.randomBytes', real)],
    randomFill: [crypto.randomFillSync, (run, [view, offset, size]) => fill(run, 'crypto.randomFill', view, offset, size)],
    randomInt: [crypto.randomInt, integer],
  };
  for (const [name, [atOnce, redraw]] of Object.entries(ways)) {
    patch(crypto, name, (run, all, original) => {
      const callback = typeof all.at(-1) === 'function' ? all.at(-1) : undefined;
      // The real call checks the arguments.
      if (!callback) return redraw(run, all, aside(() => original(...all))); // prettier-ignore
      const values = all.slice(0, -1);
      const result = redraw(run, values, aside(() => atOnce(...values))); // prettier-ignore
      // Node keeps a store of integers, and an empty buffer needs no work.
      if (name === 'randomInt') return process.nextTick(callback, undefined, result);
      if (result.byteLength === 0) return void callback(null, result);
      travel(run, `crypto.${name}`, emptyTrip(), () => callback(null, result));
    });
  }
  /** @type {(owner: any, key: string, redraw: (run: Run, values: any[]) => any) => void} */
  const redo = (owner, key, redraw) =>
    patch(owner, key, (run, values, original, self) => {
      aside(() => original.apply(self, values));
      return redraw(run, values);
    });
  redo(crypto, 'randomFillSync', (run, values) => ways.randomFill[1](run, values, undefined));
  redo(crypto, 'randomUUID', uuid);
  const web = Object.getPrototypeOf(crypto.webcrypto);
  redo(web, 'randomUUID', uuid);
  redo(web, 'getRandomValues', (run, [view]) => fill(run, 'crypto.getRandomValues', view));
}

module.exports = { install, installInCrypto };
