// What each operation of `fs` does on its trips to the thread pool. The files are the real ones.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { aside } = require('./patch.js');
const { oneTrip } = require('./pool.js');
const { abortError } = require('./timers.js');

/** @typedef {import('./run.js').Run} Run */
/** @typedef {import('./pool.js').Steps} Steps */

const READERS = 'access close exists fdatasync fstat fsync lstat opendir read readdir readFile readlink readv realpath stat statfs'; // prettier-ignore
const WRITERS = 'appendFile chmod chown fchmod fchown ftruncate futimes lchmod lchown lutimes mkdir mkdtemp open rm rmdir truncate unlink utimes write writeFile writev'; // prettier-ignore
const MOVERS = 'copyFile cp link rename symlink';

/** Node reads and writes a file in pieces of this size, a trip for each. */
const PIECE = 512 << 10;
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
  if (name === 'mkdtemp') run.temporaryNames.push(String(result).slice(-6));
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

/** Opens a file, unless it is a descriptor, and closes it after `use`. @type {(run: Run, file: any, how: any[], use: (fd: number) => Steps) => Steps} */
function* opened(run, file, how, use) {
  if (typeof file === 'number') return yield* use(file);
  const fd = yield step(run, 'open', file, ...how);
  try {
    return yield* use(fd);
  } finally {
    yield step(run, 'close', fd);
  }
}

/** @type {(run: Run, file: any, options: any) => Steps} */
const readFile = (run, file, { encoding, flag = 'r', signal }) =>
  opened(run, file, [flag], function* (fd) {
    const { size } = yield step(run, 'fstat', fd);
    heed(signal);
    let bytes = Buffer.alloc(size > PIECE ? size : 0);
    if (size <= PIECE) bytes = (yield step(run, 'readFile', fd)).subarray(0, size || undefined);
    for (let at = 0; size > PIECE && at < bytes.length;) {
      const count = yield step(run, 'read', fd, bytes, at, Math.min(PIECE, size - at), null);
      at += count;
      if (count === 0) bytes = bytes.subarray(0, at);
      heed(signal);
    }
    return encoding ? bytes.toString(encoding) : bytes;
  });

/** @type {(run: Run, file: any, pieces: (string | Buffer)[], options: any) => Steps} */
const writeFile = (run, file, pieces, { encoding, flag, mode, signal }) =>
  opened(run, file, [flag, mode], function* (fd) {
    for (const piece of pieces) {
      yield step(run, 'writeFile', fd, piece, { encoding });
      heed(signal);
    }
  });

/** @type {(data: any, encoding: BufferEncoding | undefined) => Buffer[]} */
function piecesOf(data, encoding) {
  const bytes = typeof data === 'string' ? Buffer.from(data, encoding ?? 'utf8') : bytesOf(data);
  const length = Math.ceil(bytes.length / PIECE);
  return Array.from({ length }, (_, index) => bytes.subarray(index * PIECE, (index + 1) * PIECE));
}

/** @type {(run: Run, name: string, values: any[], isPromised: boolean) => Steps} */
function stepsOf(run, name, values, isPromised) {
  const [file, second, third] = values;
  /** Newer Nodes make all the calls for a small file on one trip. @param {Steps} parts */
  const joined = (parts) =>
    run.rules.filesInOneTrip ? oneTrip({ ...step(run, name, ...values), parts }) : parts;
  if (name === 'readFile') return joined(readFile(run, file, spelt(second)));
  if (name === 'writeFile' || name === 'appendFile') {
    const options = spelt(third);
    const flag = options.flag ?? (name === 'appendFile' ? 'a' : 'w');
    const isLong = isPromised && Buffer.byteLength(second, options.encoding) > PIECE;
    const pieces = isLong ? piecesOf(second, options.encoding) : [second];
    const parts = writeFile(run, file, pieces, { ...options, flag });
    return isLong ? parts : joined(parts);
  }
  return oneTrip(step(run, name, ...values));
}

module.exports = { bytesOf, carryOut, isMisused, names, pathOf, spelt, stepsOf, touchOf };
