// Random numbers. The engine gives each draw, so that it can vary them and repeat a run. But what a
// test gets from `crypto`, and in a suite from Math.random too, comes from its dice.
'use strict';
const { bytesOf } = require('./fs/real-calls.js');
const { streamOf } = require('./dice.js');
const { aside, context, currentRun, patch, perRun } = require('../guest/patch.js');
const { isBookkeeping } = require('../guest/places.js');
const { emptyTrip, travel } = require('./fs/pool.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */

const stateOf = perRun(() => ({ draws: 0 }));

/** The usual numbers: multiples of the golden ratio, scrambled. @param {Run} run @param {string} name */
function draw(run, name, isSeed = false) {
  let bits = Math.imul(++stateOf(run).draws, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  const usual = ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  if (isBookkeeping()) return usual;
  return run.ask(CALL.random, { a: usual, b: Number(isSeed), place: run.site(name) })?.a ?? usual;
}

/**
 * A program's bytes follow from one draw. Two draws never give the same, even of the same number.
 * @type {(run: Run, name: string, size: number) => Buffer}
 */
const drawBytes = (run, name, size) =>
  run.options.dice?.draw(run, name, size) ??
  streamOf(`${draw(run, name)} ${stateOf(run).draws}`)(size);

/** A number from 0 up to 1. @type {(run: Run, name: string) => number} */
const fraction = (run, name) => drawBytes(run, name, 6).readUIntLE(0, 6) / 2 ** 48;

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
  return least + Math.floor(fraction(run, 'crypto.randomInt') * (end - least));
}

function installInRealm(realm = globalThis) {
  patch(realm.Math, 'random', (run) => (run.options.isSuite ? fraction : draw)(run, 'Math.random'));
}

/** The target of a wrapped call is outside the run, and gets the real values. They count all the same. */
function runOrNote() {
  const run = currentRun();
  if (!run) context.clockOf?.()?.options.dice?.noteUse('crypto');
  return run;
}

/** @type {(owner: any, key: string, shim: import('../guest/patch.js').Shim) => void} */
const patchSecret = (owner, key, shim) => patch(owner, key, shim, runOrNote);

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
    patchSecret(crypto, name, (run, all, original) => {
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
    patchSecret(owner, key, (run, values, original, self) => {
      aside(() => original.apply(self, values));
      return redraw(run, values);
    });
  redo(crypto, 'randomFillSync', (run, values) => ways.randomFill[1](run, values, undefined));
  redo(crypto, 'randomUUID', uuid);
  const web = Object.getPrototypeOf(crypto.webcrypto);
  redo(web, 'randomUUID', uuid);
  redo(web, 'getRandomValues', (run, [view]) => fill(run, 'crypto.getRandomValues', view));
}

function install() {
  installInRealm();
  installInCrypto();
}

module.exports = { install, installInRealm };
