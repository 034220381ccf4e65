// What each operation of `fs` does on its trips to the thread pool. The files are the real ones.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { aside } = require('../../guest/patch.js');
const { oneTrip } = require('./pool.js');
const { abortError } = require('../timers.js');

/** @typedef {import('../../guest/run.js').Run} Run */
/** @typedef {import('./pool.js').Steps} Steps */
/** @typedef {'sync' | 'callback' | 'promise'} Form */
/** @typedef {import('./pool.js').Step} Step */
/** @typedef {{ form: Form, isJoined: boolean, holds?: Buffer }} Manner */

const READERS = 'access close exists fdatasync fstat fsync lstat opendir read readdir readFile readlink readv realpath stat statfs'; // prettier-ignore
const WRITERS = 'appendFile chmod chown fchmod fchown ftruncate futimes lchmod lchown lutimes mkdir mkdtemp mkstemp open rm rmdir truncate unlink utimes write writeFile writev'; // prettier-ignore
const MOVERS = 'copyFile cp link rename symlink';

/** Node reads and writes a file in pieces of this size, a trip for each. */
const PIECE = 512 << 10;
/** The same for a file that tells no size. */
const BLIND_PIECE = 64 << 10;
/** A reader may see this much of a write that is under way. */
const PAGE = 4096;
/** No system has such a file, or such a descriptor. */
const NO_FILE = 'x'.repeat(5000);
const NO_DESCRIPTOR = 2 ** 31 - 1;

const readers = new Set(READERS.split(' '));
const movers = new Set(MOVERS.split(' '));
const names = [...readers, ...WRITERS.split(' '), ...movers];

/** The path as text, unless Node would take it for none. @param {any} file */
function spellPath(file) {
  try {
    const text = file?.href ? fileURLToPath(file) : file;
    const isText = typeof text === 'string' || ArrayBuffer.isView(text);
    const name = isText ? String(Buffer.from(/** @type {any} */ (text))) : undefined;
    return name?.includes('\0') ? undefined : name;
  } catch {
    return undefined;
  }
}

/** @param {Run} run @param {any} file A path of any kind, or a descriptor. */
function pathOf(run, file) {
  if (typeof file === 'number') return run.openFiles.get(file) ?? `descriptor ${file}`;
  const name = spellPath(file);
  return name ? path.resolve(name) : 'no file';
}

/**
 * Whether Node would turn down the arguments before it started any work. The synchronous form is
 * tried on a file that cannot exist.
 * @type {(name: string, values: any[]) => boolean}
 */
function isMisused(name, values) {
  const count = movers.has(name) ? 2 : 1;
  const harmless = values.map((value, index) => {
    if (index >= count) return value;
    if (Number.isInteger(value) && value >= 0 && value <= NO_DESCRIPTOR) return NO_DESCRIPTOR;
    return spellPath(value) === undefined ? value : `${NO_FILE}${index}`;
  });
  try {
    aside(() => Reflect.get(fs, `${name}Sync`)(...harmless));
  } catch (/** @type {any} */ error) {
    return error.name === 'TypeError' || error.name === 'RangeError';
  }
  return false;
}

/** @type {(run: Run, name: string, values: any[]) => import('./touches.js').Touch} */
function touchOf(run, name, values) {
  const files = values.slice(0, movers.has(name) ? 2 : 1);
  const onlyOpens =
    name === 'open' && ['r', 'rs', 'sr', fs.constants.O_RDONLY].includes(values[1] ?? 'r');
  return {
    name,
    fd: typeof values[0] === 'number' ? values[0] : undefined,
    paths: files.map((file) => pathOf(run, file)),
    writes: !readers.has(name) && !onlyOpens,
  };
}

/** Makes a synchronous call, and keeps track of what it does. @type {(run: Run, name: string, values: any[], call: () => any) => any} */
function carryOut(run, name, values, call) {
  const result = run.workOnFiles(name, touchOf(run, name, values), () => aside(call));
  if (name === 'open') run.openFiles.set(result, pathOf(run, values[0]));
  if (name === 'close') run.openFiles.delete(values[0]);
  if (name === 'mkstemp') run.openFiles.set(result.fd, pathOf(run, result.path));
  return result;
}

/** @param {ArrayBufferView} view */
const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** @type {(run: Run, name: string, ...values: any[]) => import('./pool.js').Step} */
function step(run, name, ...values) {
  const isLent = /^(append|write)/.test(name) && ArrayBuffer.isView(values[1]);
  return {
    ...touchOf(run, name, values),
    bytes: isLent ? bytesOf(values[1]) : undefined,
    work(older) {
      const given = older ? [values[0], older, ...values.slice(2)] : values;
      return carryOut(run, name, given, () => Reflect.get(fs, `${name}Sync`)(...given));
    },
  };
}

/** @param {any} options */
const spelt = (options) => (typeof options === 'string' ? { encoding: options } : (options ?? {}));

/** @param {AbortSignal | undefined} signal */
function heed(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/**
 * Opens a file, unless it is a descriptor, and closes it after `use`. While `manner` is joined, the
 * calls are made on one trip, as newer Nodes do for a small file.
 * @type {(run: Run, file: any, how: any[], manner: Manner, use: (fd: number) => Steps) => Steps}
 */
function* opened(run, file, how, manner, use) {
  if (typeof file === 'number') return yield* use(file);
  const fd = yield { ...step(run, 'open', file, ...how), leads: manner.isJoined, holds: manner.holds }; // prettier-ignore
  try {
    return yield* use(fd);
  } finally {
    yield { ...step(run, 'close', fd), follows: manner.isJoined };
  }
}

/** @type {(manner: Manner, step: Step) => Step} */
const linked = ({ isJoined }, step) => ({ ...step, leads: isJoined, follows: isJoined });

/** @type {(run: Run, file: any, options: any, manner: Manner) => Steps} */
const readFile = (run, file, { encoding, flag = 'r', signal }, manner) =>
  opened(run, file, [flag], manner, function* (fd) {
    const asksSize = manner.form !== 'sync' || !/^utf-?8$/.test(encoding);
    const facts = asksSize && (yield linked(manner, step(run, 'fstat', fd)));
    const size = facts && facts.isFile() ? facts.size : 0;
    manner.isJoined &&= facts.isFile() && size <= PIECE;
    const pieces = [];
    for (let left = size || Infinity; left > 0;) {
      heed(signal);
      const room = Buffer.allocUnsafe(size === 0 ? BLIND_PIECE : Math.min(left, PIECE));
      let count;
      try {
        count = yield linked(manner, step(run, 'read', fd, room, 0, room.length, null));
      } catch (/** @type {any} */ error) {
        if (!manner.isJoined) throw error;
        throw Object.assign(error, { path: file, message: `${error.message} '${file}'` });
      }
      pieces.push(room.subarray(0, count));
      const givesUp = manner.form === 'promise' && size > 0 && count < room.length;
      left = count === 0 || givesUp ? 0 : left - count;
    }
    const bytes = Buffer.concat(pieces);
    return encoding ? bytes.toString(encoding) : bytes;
  });

/** One write, as its first page and the rest. @param {Step} write @returns {Steps} */
function* torn(write) {
  let taken = /** @type {Buffer} */ (write.bytes);
  /** @param {Buffer} [older] */
  const first = (older) => write.work((taken = Buffer.from(older ?? taken)).subarray(0, PAGE));
  const rest = () => write.work(taken.subarray(PAGE));
  yield { ...write, work: first, leads: true };
  yield { ...write, work: rest, follows: true, bytes: undefined, isRest: true };
}

/** @type {(run: Run, file: any, bytes: Buffer, options: any, manner: Manner) => Steps} */
function writeFile(run, file, bytes, { flag, mode, flush, signal }, manner) {
  const most = manner.form === 'promise' ? PIECE : Infinity;
  manner.isJoined &&= bytes.length <= most && !flush;
  if (manner.isJoined) manner.holds = bytes;
  return opened(run, file, [flag, mode], manner, function* (fd) {
    // A descriptor takes a trip even for nothing, and so does the form with a callback.
    const least = manner.form === 'callback' || typeof file === 'number' ? 1 : 0;
    for (let at = 0; at < Math.max(bytes.length, least); at += most) {
      const piece = bytes.subarray(at, at + most);
      const write = linked(manner, step(run, 'writeFile', fd, piece));
      if (piece.length <= PAGE || manner.form === 'sync') yield write;
      else yield* torn(write);
      heed(signal);
    }
    if (flush) yield step(run, 'fsync', fd);
  });
}

/**
 * What goes away after Node has first looked is no error.
 * @param {Run} run
 * @param {any} file
 * @param {any} options
 * @returns {Steps}
 */
function* rmSync(run, file, options) {
  if (!options?.force) yield step(run, 'lstat', file);
  yield step(run, 'rm', file, { ...options, force: true });
}

/** @type {(run: Run, name: string, values: any[], form: Form) => Steps} */
function stepsOf(run, name, values, form) {
  const [file, second, third] = values;
  const isJoined = run.rules.filesInOneTrip !== 0 && form !== 'sync' && typeof file !== 'number';
  if (name === 'rm' && form === 'sync') return rmSync(run, file, second);
  if (name === 'readFile') return readFile(run, file, spelt(second), { form, isJoined });
  if (name !== 'writeFile' && name !== 'appendFile') return oneTrip(step(run, name, ...values));
  const { encoding, ...options } = spelt(third);
  const flag = options.flag ?? (name === 'appendFile' ? 'a' : 'w');
  const bytes = typeof second === 'string' ? Buffer.from(second, encoding) : bytesOf(second);
  return writeFile(run, file, bytes, { ...options, flag }, { form, isJoined });
}

module.exports = { bytesOf, carryOut, isMisused, names, pathOf, spelt, stepsOf, touchOf };
