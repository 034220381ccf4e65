// The system calls behind `fs` on a real Node, each made by Node's own synchronous function.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const steps = require('../../../src/runtime/fs/file-steps.js');
const { aside, perRun } = require('../../guest/patch.js');
const { watchLeftovers } = require('./leftovers.js');
const { withTimes } = require('./times.js');
const unmocked = require('./unmocked.js');
const { abortError } = require('../timers.js');

/** @typedef {import('../../guest/run.js').Run} Run */
/** @typedef {import('./pool.js').Steps} Steps */
/** @typedef {import('../../../src/runtime/fs/file-steps.js').Form} Form */
/** @typedef {import('./pool.js').Call} Call */

const READERS = 'access close exists fdatasync fstat fsync lstat opendir read readdir readFile readlink readv realpath stat statfs'; // prettier-ignore
const WRITERS = 'appendFile chmod chown fchmod fchown ftruncate futimes lchmod lchown lutimes mkdir mkdtemp mkstemp open rm rmdir truncate unlink utimes write writeFile writev'; // prettier-ignore
const MOVERS = 'copyFile cp link rename symlink';

/** No system has such a file, or such a descriptor. */
const NO_FILE = 'x'.repeat(5000);
const NO_DESCRIPTOR = 2 ** 31 - 1;

const readers = new Set(READERS.split(' '));
const movers = new Set(MOVERS.split(' '));
const names = [...readers, ...WRITERS.split(' '), ...movers];

const stateOf = perRun(() => ({
  /** The path of each descriptor. @type {Map<number, string>} */
  open: new Map(),
  /** By path: what ends a write that is half done. Readers see that, and writers wait. @type {Map<string, () => void>} */
  halfWritten: new Map(),
}));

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
  if (typeof file === 'number') return stateOf(run).open.get(file) ?? `descriptor ${file}`;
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
    aside(() => Reflect.get(unmocked, `${name}Sync`)(...harmless));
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
  const { open, halfWritten } = stateOf(run);
  const touch = touchOf(run, name, values);
  if (touch.writes) halfWritten.get(touch.paths[0])?.();
  // Of a suite's tests nothing is being proved.
  if (run.hasRealFiles && !run.options.isSuite) watchLeftovers(run, touch);
  const result = run.workOnFiles(name, touch, () => withTimes(run, touch, values, call));
  if (name === 'open') open.set(result, touch.paths[0]);
  if (name === 'mkstemp') open.set(result.fd, pathOf(run, result.path));
  if (name === 'close') open.delete(values[0]);
  return result;
}

/** @param {ArrayBufferView} view */
const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** @type {(run: Run, name: string, ...values: any[]) => any} */
const perform = (run, name, ...values) =>
  carryOut(run, name, values, () => Reflect.get(unmocked, `${name}Sync`)(...values));

/** @type {(run: Run, name: string, ...values: any[]) => Call} */
function callOf(run, name, ...values) {
  const [file, data, ...rest] = values;
  const touch = touchOf(run, name, values);
  if (name !== 'write' || !ArrayBuffer.isView(data))
    return { ...touch, make: () => perform(run, name, ...values) };
  const make = (/** @type {() => Uint8Array} */ take) => perform(run, name, file, take(), ...rest);
  return { ...touch, bytes: bytesOf(data), isLent: true, make };
}

/** @type {(run: Run, fd: number) => Call} */
function tornWrite(run, fd) {
  const touch = touchOf(run, 'write', [fd]);
  const { halfWritten } = stateOf(run);
  const [file] = touch.paths;
  return {
    ...touch,
    make(takeBytes) {
      const bytes = takeBytes();
      perform(run, 'writeFile', fd, bytes.subarray(0, steps.PAGE));
      if (bytes.length <= steps.PAGE) return undefined;
      const make = () => {
        if (halfWritten.get(file) !== make) return;
        halfWritten.delete(file);
        perform(run, 'writeFile', fd, bytes.subarray(steps.PAGE));
      };
      halfWritten.set(file, make);
      return { ...touch, make };
    },
  };
}

/** @type {(run: Run, fd: number, most: number, name: any) => Uint8Array} */
function read(run, fd, most, name) {
  const room = Buffer.allocUnsafe(most);
  try {
    return room.subarray(0, perform(run, 'read', fd, room, 0, most, null));
  } catch (/** @type {any} */ error) {
    if (name === undefined) throw error;
    throw Object.assign(error, { path: name, message: `${error.message} '${name}'` });
  }
}

/** @type {(run: Run) => import('../../../src/runtime/fs/file-steps.js').System<Call>} */
const systemOf = perRun((run) => ({
  open: (name, { flag, mode }) => callOf(run, 'open', name, flag, mode),
  fstat: (fd) => ({
    ...touchOf(run, 'fstat', [fd]),
    make() {
      const facts = aside(() => unmocked.fstatSync(fd));
      return facts.isFile() ? facts.size : 0;
    },
  }),
  read: (fd, most, name) => ({ ...touchOf(run, 'read', [fd]), make: () => read(run, fd, most, name) }), // prettier-ignore
  write: (fd) => tornWrite(run, fd),
  fsync: (fd) => callOf(run, 'fsync', fd),
  close: (fd) => callOf(run, 'close', fd),
}));

/** @param {any} options */
const spelt = (options) => (typeof options === 'string' ? { encoding: options } : (options ?? {}));

/** @type {(run: Run, file: any, options: any, form: Form) => import('../../../src/runtime/fs/file-steps.js').How} */
const howOf = (run, file, { flag, mode, signal }, form) => ({
  form,
  flag,
  mode,
  isOneJob: run.rules.filesInOneTrip !== 0 && form !== 'sync',
  isOpen: typeof file === 'number',
  heed() {
    if (signal?.aborted) throw abortError(signal);
  },
});

/** @type {(run: Run, file: any, options: any, form: Form) => Steps} */
function* readFile(run, file, { encoding, flag = 'r', signal }, form) {
  const asksSize = form !== 'sync' || !/^utf-?8$/.test(encoding);
  const how = howOf(run, file, { flag, signal }, form);
  const bytes = bytesOf(yield* steps.readFile(systemOf(run), file, how, asksSize));
  return encoding ? bytes.toString(encoding) : bytes;
}

/**
 * What goes away after Node has first looked is no error.
 * @param {Run} run
 * @param {any} file
 * @param {any} options
 * @returns {Steps}
 */
function* rmSync(run, file, options) {
  if (!options?.force) yield callOf(run, 'lstat', file);
  yield callOf(run, 'rm', file, { ...options, force: true });
}

/** @type {(run: Run, name: string, values: any[], form: Form) => Steps} */
function stepsOf(run, name, values, form) {
  const [file, second, third] = values;
  if (name === 'rm' && form === 'sync') return rmSync(run, file, second);
  if (name === 'readFile') return readFile(run, file, spelt(second), form);
  if (name !== 'writeFile' && name !== 'appendFile')
    return steps.alone(callOf(run, name, ...values));
  const { encoding, ...options } = spelt(third);
  const flag = options.flag ?? (name === 'appendFile' ? 'a' : 'w');
  const isLent = typeof second !== 'string';
  const bytes = isLent ? bytesOf(second) : Buffer.from(second, encoding);
  const how = howOf(run, file, { ...options, flag }, form);
  return steps.writeFile(systemOf(run), file, how, { bytes, isLent }, Boolean(options.flush));
}

module.exports = { bytesOf, carryOut, isMisused, names, spelt, stepsOf, touchOf };
