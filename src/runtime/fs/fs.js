// Node's `fs`: each operation in its three forms. file-steps.js says what each does.
'use strict';

const disk = require('./disk');
const { needFunction } = require('../errors');
const given = require('./file-arguments');
const steps = require('./file-steps');
const { atOnce, inPool } = require('./pool');
const { rm } = require('./removal');
const calls = require('./system-calls');
const { complete, put, refuseUse } = require('../unmodelled');

/** @typedef {import('./file-steps').Form} Form */
/** @typedef {import('./pool').Steps} Steps */

const isOneJob = host.filesInOneTrip;

/** Each object has these of its own, so that copying or comparing one is refused. */
const FIELDS = 'dev mode nlink uid gid rdev blksize ino blocks atimeMs mtimeMs ctimeMs birthtimeMs';

class Stats {
  #isFolder;
  /** @param {FileFacts} facts */
  constructor({ size, isFolder }) {
    this.size = size;
    Object.defineProperties(this, withheldFields);
    this.#isFolder = isFolder;
  }
  isFile() {
    return !this.#isFolder;
  }
  isDirectory() {
    return this.#isFolder;
  }
  isSymbolicLink() {
    return false;
  }
}
complete(Stats.prototype, 'Stats.prototype', 'size');
put(Stats.prototype, Symbol.for('nodejs.util.inspect.custom'), () => refuseUse('printing `Stats`'));

const withheldFields = Object.fromEntries(
  FIELDS.split(' ').map((name) => [
    name,
    { ...Object.getOwnPropertyDescriptor(Stats.prototype, name), enumerable: true },
  ]),
);

/** @type {(form: Form, file: unknown, data: unknown, options: unknown, usualFlag: string) => Steps} */
function writeFile(form, file, data, options, usualFlag) {
  const { encoding, flag, mode, flush } = given.optionsOf(options);
  const flushes = host.nodeMajor >= 20 && given.truthOf(flush ?? false, 'options.flush');
  const source = given.dataOf(data, encoding, form === 'promise');
  const name = given.fileOf(file);
  given.needHarmlessMode(mode);
  const how = { form, flag: given.flagOf(flag || usualFlag, usualFlag), isOneJob };
  return steps.writeFile(calls, name, how, source, flushes);
}

/**
 * Each checks its arguments before it yields.
 * @type {Record<string, [arguments: number, (form: Form, ...values: any[]) => Steps]>}
 */
const operations = {
  appendFile: [3, (form, file, data, options) => writeFile(form, file, data, options, 'a')],
  writeFile: [3, (form, file, data, options) => writeFile(form, file, data, options, 'w')],
  readFile: [
    2,
    function* (form, file, options) {
      const { encoding, flag } = given.optionsOf(options);
      const how = {
        form,
        flag: given.flagOf(form === 'promise' ? flag || 'r' : flag, 'r'),
        isOneJob,
      };
      const asksSize = !(form === 'sync' && given.isUtf8(encoding) && host.nodeMajor >= 20);
      const bytes = yield* steps.readFile(calls, given.fileOf(file), how, asksSize);
      if (given.isUtf8(encoding)) return host.decode(bytes.buffer);
      const buffer = require('../node/buffer').Buffer.from(form === 'sync' ? bytes : bytes.buffer);
      return encoding ? buffer.toString(encoding) : buffer;
    },
  ],
  rename: [
    2,
    (_form, oldPath, newPath) => {
      const [from, to] = [given.nameOf(oldPath, 'oldPath'), given.nameOf(newPath, 'newPath')];
      for (const name of [from, to]) name.needNoLink('rename');
      return steps.alone(calls.rename(from, to));
    },
  ],
  rm: [
    2,
    (_form, path, options) => {
      const { isForced, isRecursive } = given.removalOf(options);
      const name = given.nameOf(path);
      name.needNoLink('rm');
      return rm(name, isForced, isRecursive);
    },
  ],
  stat: [
    2,
    function* (form, path, options) {
      const call = calls.stat(given.nameOf(path), 'stat');
      const isLax = options?.throwIfNoEntry === false;
      if (options === null || options?.bigint || (isLax && form !== 'sync'))
        refuseUse('such options of `fs.stat`');
      try {
        return new Stats(yield* steps.alone(call));
      } catch (error) {
        if (isLax && ['ENOENT', 'ENOTDIR'].includes(Object(error).code)) return undefined;
        throw error;
      }
    },
  ],
};

/** @type {Record<string, any>} */
const promises = {};
/** @type {Record<string, any>} */
const fs = { promises };

/** @param {string} caller */
function needOriginals(caller) {
  for (const name of steps.INNER_CALLS[caller] ?? []) {
    if (Object.getOwnPropertyDescriptor(fs, name)?.value !== originals[name])
      refuseUse(`\`${caller}\` with \`fs.${name}\` replaced`);
  }
}

disk.beforeLook = (path) => {
  needOriginals('require');
  calls.giveWayToLoader(path);
};

for (const [name, [count, operation]] of Object.entries(operations)) {
  fs[name] = (/** @type {unknown[]} */ ...values) => {
    // Options may be left out, and then the callback takes their place.
    const hasOptions = name === 'rename' || values[count];
    const [callback] = values.splice(hasOptions ? count : count - 1);
    if (name === 'rm' && typeof callback !== 'function') refuseUse('`fs.rm` with no callback');
    needFunction(callback, 'cb');
    needOriginals(name);
    inPool(`fs.${name}`, operation('callback', ...values), callback, callback);
  };
  promises[name] = (/** @type {unknown[]} */ ...values) =>
    new Promise((resolve, reject) => {
      inPool(`fs.${name}`, operation('promise', ...values), (error, result) =>
        error ? reject(error) : resolve(result),
      );
    });
  fs[`${name}Sync`] = (/** @type {unknown[]} */ ...values) => {
    needOriginals(`${name}Sync`);
    return atOnce(`fs.${name}Sync`, operation('sync', ...values));
  };
}

fs.existsSync = (/** @type {unknown} */ path) => {
  try {
    return Boolean(atOnce('fs.existsSync', steps.alone(calls.stat(given.nameOf(path), 'access'))));
  } catch {
    return false;
  }
};

const originals = { ...fs };
for (const [name, value] of [fs, promises].flatMap(Object.entries))
  if (value !== promises) Object.defineProperty(value, 'name', { value: name });

complete(promises, 'node:fs/promises');
module.exports = complete(fs, 'node:fs');
