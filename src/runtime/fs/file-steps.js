// The system calls that Node makes for each operation of `fs`. Each is a trip to the thread pool of
// its own unless it `follows` another, and other operations can come between any two.
'use strict';

const calls = require('./system-calls');
const { codedError } = require('../errors');
const { refuseUse } = require('../unmodelled');

/** @typedef {import('./pool').Call} Call */
/** @typedef {InstanceType<typeof calls.Name>} Name */
/** @typedef {'sync' | 'callback' | 'promise'} Form */

/** The most bytes that one call moves: of a known number, of an unknown one, and of one in `readFileSync`. */
const [PIECE, BLIND_PIECE, SYNC_PIECE] = [512 << 10, 64 << 10, 8 << 10];

/** @param {Uint8Array[]} pieces */
function concatenated(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** @type {(form: Form, name: Name, flag: string, isText: boolean) => Generator<Call, Uint8Array, any>} */
function* readFile(form, name, flag, isText) {
  const isOneJob = host.filesInOneTrip && form !== 'sync';
  let follows = isOneJob;
  const open = calls.open(name, flag);
  const covers = open.uses | (follows ? calls.READS_CONTENTS : 0);
  const file = yield { ...open, covers, isLast: follows };
  try {
    const asksSize = !(form === 'sync' && isText && host.nodeMajor >= 20);
    const size = asksSize ? yield { ...calls.fstat(file), follows } : 0;
    follows &&= size <= PIECE;
    const blind = form === 'sync' ? SYNC_PIECE : BLIND_PIECE;
    const pieces = [];
    for (let left = size || Infinity; left > 0;) {
      const most = size === 0 ? blind : form === 'sync' ? left : Math.min(left, PIECE);
      const piece = yield { ...calls.read(file, most, isOneJob ? name : undefined), follows };
      pieces.push(piece);
      const givesUp = form === 'promise' && size > 0 && piece.length < most;
      left = piece.length === 0 || givesUp ? 0 : left - piece.length;
    }
    return concatenated(pieces);
  } finally {
    yield { ...calls.idle(), follows, isLast: true };
  }
}

/** @type {(form: Form, name: Name, flag: string, data: {bytes: Uint8Array, isLent: boolean}, flushes: boolean) => Generator<Call, void, any>} */
function* writeFile(form, name, flag, { bytes, isLent }, flushes) {
  const most = form === 'promise' ? PIECE : Infinity;
  const follows = host.filesInOneTrip && !flushes && bytes.length <= most;
  const open = calls.open(name, flag);
  const covers = open.uses | calls.WRITES_CONTENTS;
  const file = yield follows ? { ...open, covers, bytes, isLent, isLast: true } : open;
  try {
    // Only the form with a callback writes when there is nothing to write.
    const size = Math.max(bytes.length, form === 'callback' && !follows ? 1 : 0);
    for (let at = 0; at < size; at += most) {
      const piece = bytes.subarray(at, at + most);
      const rest = yield { ...calls.write(file), follows, bytes: piece, isLent };
      if (rest) yield rest;
    }
    if (flushes) yield calls.idle();
  } finally {
    yield { ...calls.idle(), follows, isLast: true };
  }
}

/** @type {(call: Call) => Generator<Call, any, any>} */
function* alone(call) {
  return yield { ...call, isLast: true };
}

/** What a call gives, or undefined if there is no such file. @type {(call: Call) => Generator<Call, any, any>} */
function* ifThere(call) {
  try {
    return yield call;
  } catch (error) {
    if (Object(error).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** @type {(name: Name, isForced: boolean, isRecursive: boolean) => Generator<Call, void, any>} */
function* rm(name, isForced, isRecursive) {
  const look = calls.stat(name, 'lstat');
  const facts = isForced ? yield* ifThere(look) : yield look;
  if (facts?.isFolder && isRecursive) refuseUse('`rm` of a folder');
  if (facts?.isFolder) {
    const info = { code: 'EISDIR', message: 'is a directory', path: name.given, syscall: 'rm', errno: 21 }; // prettier-ignore
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${name.given}`;
    const { errno, syscall, path } = info;
    const error = Object.assign(codedError('ERR_FS_EISDIR', message), {
      info,
      errno,
      syscall,
      path,
    });
    throw Object.defineProperty(error, 'name', { value: 'SystemError' });
  }
  if (yield* ifThere(look)) yield* ifThere({ ...calls.unlink(name), isLast: true });
}

module.exports = { alone, readFile, rm, writeFile };
