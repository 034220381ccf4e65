// The random values of `crypto`. They are the same on every run, and keep no secret.
'use strict';

const { DOMException } = require('../errors');
const { needReceiver } = require('./interfaces');
const { random, scramble } = require('../language');
const { complete } = require('../unmodelled');

let words = 0;

/**
 * The first byte is a draw of `Math.random`, which a search may vary. The rest never repeat, whatever it
 * draws, so that no two ids are the same.
 * @param {Uint8Array} bytes
 */
function fill(bytes) {
  for (let i = 0; i < bytes.length; i++) bytes[i] = i === 0 ? random() * 256 : scramble(~++words);
  return bytes;
}

function randomUUID() {
  const bytes = fill(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** @param {any} list */
function getRandomValues(list) {
  if (!ArrayBuffer.isView(list) && (!host.isNode || host.nodeMajor >= 26))
    throw require('../errors').wrongType('typedArray', 'TypedArray', list);
  if (!ArrayBuffer.isView(list) || !/int/i.test(Reflect.get(list, Symbol.toStringTag)))
    throw new DOMException('The argument must be an integer-type TypedArray', 'TypeMismatchError');
  if (list.byteLength > 65536)
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  fill(new Uint8Array(list.buffer, list.byteOffset, list.byteLength));
  return list;
}

/** @type {any} Unlike the exports of `node:crypto`, its methods need their object. */
const crypto = complete(
  {
    /** @param {unknown} list */
    getRandomValues(list) {
      needReceiver(this, crypto, 'Crypto');
      return getRandomValues(list);
    },
    randomUUID() {
      needReceiver(this, crypto, 'Crypto');
      return randomUUID();
    },
  },
  'crypto',
);

module.exports = { crypto, getRandomValues, randomUUID, webcrypto: crypto };
