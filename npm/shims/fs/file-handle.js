// What `fs.promises.open` gives in a run.
'use strict';
const { EventEmitter } = require('node:events');
const fs = require('node:fs');
const { stepsOf } = require('./file-steps.js');
const { promiseOf } = require('./pool.js');

/** The buffer, and the arguments for `readSync`, from any form of a call of `read`. @param {any[]} values */
function readArguments(values) {
  if (ArrayBuffer.isView(values[0])) return values;
  const { buffer = Buffer.alloc(16384), ...options } = values[0] ?? {};
  return [buffer, options];
}

class FileHandle extends EventEmitter {
  #run;
  #busy = 0;
  #onIdle = () => {};
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {import('../../guest/run.js').Run} run @param {number} fd */
  constructor(run, fd) {
    super();
    this.#run = run;
    this.fd = fd;
  }
  /** @param {string} name @param {any[]} values */
  async #perform(name, ...values) {
    if (this.fd < 0)
      throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name });
    const steps = stepsOf(this.#run, name, [this.fd, ...values], 'promise');
    this.#busy++;
    try {
      return await promiseOf(this.#run, `file.${name}`, steps);
    } finally {
      if (--this.#busy === 0) this.#onIdle();
    }
  }
  static {
    const plain = { chmod: 'fchmod', chown: 'fchown', datasync: 'fdatasync', readFile: 'readFile', stat: 'fstat', sync: 'fsync', truncate: 'ftruncate', utimes: 'futimes' }; // prettier-ignore
    for (const [method, name] of Object.entries(plain)) {
      /** @type {any} */ (this.prototype)[method] = function (/** @type {any[]} */ ...values) {
        return /** @type {FileHandle} */ (this).#perform(name, ...values);
      };
    }
  }
  /** @param {any[]} values */
  async read(...values) {
    const all = readArguments(values);
    return { bytesRead: await this.#perform('read', ...all), buffer: all[0] };
  }
  /** @param {any} buffers @param {number} [position] */
  async readv(buffers, position) {
    return { bytesRead: await this.#perform('readv', buffers, position), buffers };
  }
  /** @param {any[]} values */
  async write(...values) {
    return { bytesWritten: await this.#perform('write', ...values), buffer: values[0] };
  }
  /** @param {any} buffers @param {number} [position] */
  async writev(buffers, position) {
    return { bytesWritten: await this.#perform('writev', buffers, position), buffers };
  }
  /** @param {any} data @param {any} [options] */
  async writeFile(data, options) {
    // It throws Node's own error for data of the wrong kind.
    if (!isInPieces(data) && typeof data !== 'string' && !ArrayBuffer.isView(data))
      fs.writeFileSync('', data);
    if (!isInPieces(data)) await this.#perform('writeFile', data, options);
    else for await (const piece of data) await this.writeFile(piece, options);
  }
  /** @param {any} data @param {any} [options] */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }
  /** What a stream needs to close the handle rather than the descriptor. @param {any} options */
  #streaming(options) {
    const close = (/** @type {number} */ _fd, /** @type {() => void} */ done) =>
      this.close().then(done, done);
    return { ...options, fd: this.fd, fs: { ...fs, close } };
  }
  /** @param {any} [options] */
  createReadStream(options) {
    return fs.createReadStream('', this.#streaming(options));
  }
  /** @param {any} [options] */
  createWriteStream(options) {
    return fs.createWriteStream('', this.#streaming(options));
  }
  /** @param {any} [options] */
  readLines(options) {
    const input = this.createReadStream(options);
    return require('node:readline').createInterface({ input, crlfDelay: Infinity });
  }
  readableWebStream() {
    return require('node:stream').Readable.toWeb(this.createReadStream({ autoClose: false }));
  }
  /** Work that is under way ends first. */
  close() {
    if (this.#closing) return this.#closing;
    this.#closing = new Promise((resolve) => {
      this.#onIdle = () => {
        this.#onIdle = () => {};
        resolve(this.#perform('close'));
        this.fd = -1;
      };
    });
    if (this.#busy === 0) this.#onIdle();
    this.emit('close');
    return this.#closing;
  }
  [Symbol.asyncDispose]() {
    return this.close();
  }
}

/** Whether data to write is an iterable or a stream. @param {any} data */
const isInPieces = (data) =>
  typeof data === 'object' &&
  !ArrayBuffer.isView(data) &&
  Boolean(data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);

module.exports = { FileHandle, isInPieces, readArguments };
