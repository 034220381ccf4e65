// Node's `fs`. Reads see the project's real files; writes stay in this run's memory.
//
// An operation is a generator that yields between two trips to the thread pool, so others can come
// between its steps as they do for real: a read may find a file that a write has just emptied.
'use strict';

const { Buffer } = require('./buffer');
const errors = require('./errors');
const path = require('./path');
const { withhold } = require('./unmodelled');

/** @type {Map<string, {bytes: Uint8Array, writer: number}>} */
const written = new Map();
/** @type {Record<string, string>} */
const reasons = {
  EACCES: 'permission denied',
  EISDIR: 'illegal operation on a directory',
  ELOOP: 'too many symbolic links encountered',
  ENAMETOOLONG: 'name too long',
  ENOENT: 'no such file or directory',
  ENOTDIR: 'not a directory',
};
const MOST_STEPS = 8;
let operations = 0;

/** One operation's dealings with a file. */
class Access {
  /** Each look has a number of its own, the same whatever comes between them. */
  #look = ++operations * MOST_STEPS;

  /** @param {unknown} name */
  constructor(name) {
    if (typeof name !== 'string') throw errors.wrongType('path', 'string', name);
    this.name = name;
    this.path = path.resolve(name);
  }
  #written() {
    const file = written.get(this.path);
    host.glimpse(++this.#look, file?.writer ?? 0);
    return file?.bytes;
  }
  /**
   * @template T
   * @param {T | string} result
   * @param {string} syscall
   */
  #checked(result, syscall) {
    if (typeof result !== 'string') return result;
    const error = errors.codedError(
      result,
      `${result}: ${reasons[result]}, ${syscall} '${this.name}'`,
    );
    throw Object.assign(error, { syscall, path: this.name });
  }
  /** @param {string} syscall */
  stat(syscall) {
    const bytes = this.#written();
    return bytes
      ? { size: bytes.length, isFolder: false }
      : this.#checked(host.stat(this.path), syscall);
  }
  read() {
    return this.#written() ?? new Uint8Array(this.#checked(host.read(this.path), 'read'));
  }
  /** @param {boolean} keeps Whether what the file holds stays. */
  openToWrite(keeps) {
    const bytes = this.#written();
    const facts = bytes ? 'ENOENT' : host.stat(this.path);
    if (facts === 'ENOENT') this.#checked(host.stat(path.dirname(this.path)), 'open');
    else this.#checked(this.#checked(facts, 'open').isFolder ? 'EISDIR' : facts, 'open');
    this.write(keeps && (bytes || facts !== 'ENOENT') ? this.read() : new Uint8Array());
  }
  /** @param {Uint8Array} bytes */
  write(bytes) {
    written.set(this.path, { bytes, writer: this.#look });
  }
}

/** @typedef {string | {encoding?: string, flag?: string, signal?: unknown} | undefined} Options */

/** @param {Options} options */
function readOptions(options) {
  const { encoding, flag, signal } =
    typeof options === 'string' ? { encoding: options } : Object(options);
  if (signal) host.refuse('the `signal` option of `fs` is not modelled');
  if (flag && !['r', 'w', 'a'].includes(flag))
    host.refuse(`the flag \`${flag}\` of \`fs\` is not modelled`);
  return { encoding, flag };
}

/** @param {Access} file */
// eslint-disable-next-line require-yield -- It takes one trip.
function* stat(file) {
  const { size, isFolder } = file.stat('stat');
  const facts = {
    size,
    isFile: () => !isFolder,
    isDirectory: () => isFolder,
    isSymbolicLink: () => false,
  };
  return withhold(facts, 'fs.Stats.', 'atime birthtime ctime ino mode mtime mtimeMs');
}

/**
 * Open, ask for the size, read, close.
 * @param {Access} file
 * @param {Options} options
 */
function* readFile(file, options) {
  const { encoding } = readOptions(options);
  file.stat('open');
  yield;
  const { size } = file.stat('fstat');
  yield;
  const bytes = Buffer.from(file.read().subarray(0, size || undefined));
  yield;
  return encoding ? bytes.toString(encoding) : bytes;
}

/**
 * Open, write, close.
 * @param {Access} file
 * @param {string | Uint8Array} data
 * @param {Options} options
 */
function* writeFile(file, data, options, appends = false) {
  const { encoding, flag } = readOptions(options);
  if (typeof data !== 'string' && !(data instanceof Uint8Array))
    throw errors.wrongType('data', 'string or Uint8Array', data);
  const bytes = Buffer.from(data, encoding);
  appends ||= flag === 'a';
  file.openToWrite(appends);
  yield;
  const old = file.read();
  file.write(Buffer.concat(appends ? [old, bytes] : [bytes, old.subarray(bytes.length)]));
  yield;
}

/** @typedef {(file: Access, ...values: any[]) => Generator<void, unknown>} Operation */

/** @type {Record<string, [trips: number, Operation]>} */
const kinds = {
  stat: [1, stat],
  readFile: [4, readFile],
  writeFile: [3, (file, data, options) => writeFile(file, data, options)],
  appendFile: [3, (file, data, options) => writeFile(file, data, options, true)],
};

/**
 * @param {string} name
 * @param {unknown[]} values
 * @param {Callback} callback
 * @param {unknown} shown
 */
function start(name, [file, ...values], callback, shown) {
  const [trips, operation] = kinds[name];
  const steps = operation(new Access(file), ...values);
  /** @type {unknown[] | undefined} */
  let outcome;
  function step() {
    try {
      const { done, value } = steps.next();
      if (done) outcome = value === undefined ? [null] : [null, value];
    } catch (error) {
      outcome = [error];
    }
    return outcome !== undefined;
  }
  function finish() {
    if (!outcome) step();
    callback(...(outcome ?? []));
  }
  host.makeTrips(finish, shown, trips, `fs.${name}`, step);
}

/** @type {Record<string, any>} */
const promises = {};
/** @type {Record<string, any>} */
const fs = { promises };

for (const [name, [, operation]] of Object.entries(kinds)) {
  fs[name] = (/** @type {unknown[]} */ ...values) => {
    const callback = values.pop();
    errors.needFunction(callback, 'cb');
    start(name, values, callback, callback);
  };
  promises[name] = (/** @type {unknown[]} */ ...values) =>
    new Promise((resolve, reject) => {
      start(name, values, (error, result) => (error ? reject(error) : resolve(result)), undefined);
    });
  /** @type {Callback} */
  fs[`${name}Sync`] = (file, ...values) => {
    const steps = operation(new Access(file), ...values);
    for (;;) {
      const { done, value } = steps.next();
      if (done) return value;
    }
  };
}

fs.existsSync = (/** @type {unknown} */ file) => {
  try {
    return Boolean(fs.statSync(file));
  } catch {
    return false;
  }
};

const others = `access chmod copyFile cp link lstat mkdir mkdtemp open opendir readdir readlink
  realpath rename rm rmdir symlink truncate unlink utimes`;
withhold(promises, 'fs.promises.', `${others} watch`.replace(/\w+/g, '$&()'));
withhold(fs, 'fs.', `${others} close fstat read write`.replace(/\w+/g, '$&() $&Sync()'));
module.exports = withhold(
  fs,
  'fs.',
  'constants{} createReadStream() createWriteStream() exists() watch() watchFile()',
);
