// What each operation of `fs` does on its trips to the thread pool. The files are the real ones.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { oneTrip } = require('./pool.js');
const { abortError } = require('./timers.js');

/** @typedef {import('./run.js').Run} Run */
/** @typedef {import('./pool.js').Steps} Steps */

const READERS = 'access close exists fdatasync fstat fsync lstat opendir read readdir readFile readlink readv realpath stat statfs'; // prettier-ignore
const WRITERS = 'appendFile chmod chown fchmod fchown ftruncate futimes lchmod lchown lutimes mkdir mkdtemp open rm rmdir truncate unlink utimes write writeFile writev'; // prettier-ignore
const MOVERS = 'copyFile cp link rename symlink';

const readers = new Set(READERS.split(' '));
const movers = new Set(MOVERS.split(' '));
const names = [...readers, ...WRITERS.split(' '), ...movers];

/** @param {Run} run @param {any} file A path of any kind, or a descriptor. */
function pathOf(run, file) {
  if (typeof file === 'number') return run.openFiles.get(file) ?? `descriptor ${file}`;
  return path.resolve(file?.protocol === 'file:' ? fileURLToPath(file) : String(file));
}

/** @type {(run: Run, name: string, values: any[]) => import('./pool.js').Touch} */
function touchOf(run, name, values) {
  const files = name === 'close' ? [] : values.slice(0, movers.has(name) ? 2 : 1);
  const onlyOpens =
    name === 'open' && ['r', 'r+', fs.constants.O_RDONLY].includes(values[1] ?? 'r');
  return {
    paths: files.map((file) => pathOf(run, file)),
    writes: !readers.has(name) && !onlyOpens,
  };
}

/** Keeps track of what a synchronous call has made. @type {(run: Run, name: string, values: any[], result: any) => any} */
function noted(run, name, values, result) {
  if (name === 'open') run.openFiles.set(result, pathOf(run, values[0]));
  if (name === 'mkdtemp') run.temporaryNames.push(String(result).slice(-6));
  return result;
}

/** @type {(run: Run, name: string, ...values: any[]) => import('./pool.js').Step} */
const step = (run, name, ...values) => ({
  ...touchOf(run, name, values),
  work: () => noted(run, name, values, /** @type {any} */ (fs)[`${name}Sync`](...values)),
});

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
    const bytes = (yield step(run, 'readFile', fd)).subarray(0, size || undefined);
    return encoding ? bytes.toString(encoding) : bytes;
  });

/** @type {(run: Run, file: any, data: any, options: any) => Steps} */
const writeFile = (run, file, data, { encoding, flag, mode, signal }) =>
  opened(run, file, [flag, mode], function* (fd) {
    yield step(run, 'writeFile', fd, data, { encoding });
    heed(signal);
  });

/** @type {(run: Run, name: string, values: any[]) => Steps} */
function stepsOf(run, name, values) {
  const [file, second, third] = values;
  if (!run.rules.filesInOneTrip && name === 'readFile') return readFile(run, file, spelt(second));
  if (!run.rules.filesInOneTrip && name.endsWith('File') && !movers.has(name)) {
    const options = spelt(third);
    const flag = options.flag ?? (name === 'appendFile' ? 'a' : 'w');
    return writeFile(run, file, second, { ...options, flag });
  }
  return oneTrip(step(run, name, ...values));
}

module.exports = { names, noted, spelt, stepsOf, touchOf };
