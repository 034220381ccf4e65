// The system calls that Node makes to read or write a whole file, for every guest. Each is a trip to
// the thread pool of its own unless it `follows` another, and other operations can come between any two.
'use strict';

/** @typedef {import('./trips').Call} Call */
/** @typedef {'sync' | 'callback' | 'promise'} Form */
/**
 * The calls that a guest provides, on its own kinds of name and descriptor.
 * @template {Call} C
 * @typedef {object} System
 * @property {(name: any, how: How, next?: 'read' | 'write') => C} open `next` is done on the same trip.
 * @property {(file: any) => C} fstat Gives the size, or 0 if the file has none.
 * @property {(file: any, most: number, name?: any) => C} read Gives the bytes. An error names `name`.
 * @property {(file: any) => C} write Writes the trip's bytes as far as the end of a page, and gives
 *   the call that writes the rest, if there is any.
 * @property {(file: any) => C} fsync
 * @property {(file: any) => C} close
 */
/**
 * @typedef {object} How
 * @property {Form} form
 * @property {any} flag
 * @property {any} [mode]
 * @property {boolean} isOneJob This Node deals with a small file on one trip.
 * @property {boolean} [isOpen] The name is a descriptor, which is left open.
 * @property {() => void} [heed] Throws if the operation has been aborted.
 */

/** The most bytes that one call moves: of a known number, of an unknown one, and of one in `readFileSync`. */
const [PIECE, BLIND_PIECE, SYNC_PIECE] = [512 << 10, 64 << 10, 8 << 10];
/** A reader may see a write that is under way, up to the end of one of these. */
const PAGE = 4096;

/** What Node's own functions call, and where they would meet a script's replacement. @type {Record<string, string[]>} */
const INNER_CALLS = {
  appendFile: ['writeFile', 'open', 'write'],
  writeFile: ['open', 'write'],
  appendFileSync: ['writeFileSync', 'openSync', 'writeSync'],
  writeFileSync: ['openSync', 'writeSync'],
  readFileSync: ['openSync', 'readSync'],
  rm: ['lstat', 'unlink'],
  require: ['readFileSync'],
};

/** @param {Uint8Array[]} pieces */
function concatenated(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** @type {<C extends Call>(calls: System<C>, name: any, how: How, asksSize: boolean) => Generator<C, Uint8Array, any>} */
function* readFile(calls, name, how, asksSize) {
  const { form, isOpen } = how;
  const isOneJob = how.isOneJob && form !== 'sync' && !isOpen;
  let follows = isOneJob;
  const file = isOpen
    ? name
    : yield { ...calls.open(name, how, follows ? 'read' : undefined), isLast: follows };
  try {
    const size = asksSize ? yield { ...calls.fstat(file), follows } : 0;
    follows &&= size <= PIECE;
    const blind = form === 'sync' ? SYNC_PIECE : BLIND_PIECE;
    const pieces = [];
    for (let left = size || Infinity; left > 0;) {
      how.heed?.();
      const most = size === 0 ? blind : form === 'sync' ? left : Math.min(left, PIECE);
      const piece = yield { ...calls.read(file, most, isOneJob ? name : undefined), follows };
      pieces.push(piece);
      const givesUp = form === 'promise' && size > 0 && piece.length < most;
      left = piece.length === 0 || givesUp ? 0 : left - piece.length;
    }
    return concatenated(pieces);
  } finally {
    if (!isOpen) yield { ...calls.close(file), follows, isLast: true };
  }
}

/** @type {<C extends Call>(calls: System<C>, name: any, how: How, data: {bytes: Uint8Array, isLent: boolean}, flushes: boolean) => Generator<C, void, any>} */
function* writeFile(calls, name, how, { bytes, isLent }, flushes) {
  const { form, isOpen } = how;
  const most = form === 'promise' ? PIECE : Infinity;
  const follows = how.isOneJob && !isOpen && !flushes && bytes.length <= most;
  const file = isOpen
    ? name
    : yield follows
        ? { ...calls.open(name, how, 'write'), bytes, isLent, isLast: true }
        : calls.open(name, how);
  try {
    // Only a descriptor, and the form with a callback, write when there is nothing to write.
    const size = Math.max(bytes.length, isOpen || (form === 'callback' && !follows) ? 1 : 0);
    for (let at = 0; at < size; at += most) {
      const piece = bytes.subarray(at, at + most);
      const rest = yield { ...calls.write(file), follows, bytes: piece, isLent };
      if (rest) yield { ...rest, follows: true };
      how.heed?.();
    }
    if (flushes) yield calls.fsync(file);
  } finally {
    if (!isOpen) yield { ...calls.close(file), follows, isLast: true };
  }
}

/** @type {<C extends Call>(call: C) => Generator<C, any, any>} */
function* alone(call) {
  return yield { ...call, isLast: true };
}

module.exports = { INNER_CALLS, PAGE, alone, readFile, writeFile };
