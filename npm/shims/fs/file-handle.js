// What `fs.promises.open` gives in a run.
'use strict';
const { EventEmitter } = require('node:events');
const fs = require('node:fs');
const { stepsOf } = require('./real-calls.js');
const { promiseOf } = require('./pool.js');

/** @typedef {import('../../guest/patch.js').Callable} Callable */

/** How much is read at a time, where the caller does not say. */
const PIECE = 16384;

/** The buffer, and the arguments for `readSync`, from any form of a call of `read`. @param {any[]} values */
function readArguments(values) {
  if (ArrayBuffer.isView(values[0])) return values;
  const { buffer = Buffer.alloc(PIECE), ...options } = values[0] ?? {};
  return [buffer, options];
}

class FileHandle extends EventEmitter {
  #run;
  #fd;
  /** The handle itself, each call that is under way, and each stream. It closes when none is left. */
  #holders = 1;
  /** @type {(closed: Promise<void>) => void} */
  #onClose = () => {};
  /** @type {Promise<void> | undefined} */
  #closing;
  #isLocked = false;

  /** @param {import('../../guest/run.js').Run} run @param {number} fd */
  constructor(run, fd) {
    super();
    this.#run = run;
    this.#fd = fd;
    this.close = () => this.#close();
  }
  get fd() {
    return this.#fd;
  }
  /** @param {string} name @param {any[]} values */
  #trip(name, ...values) {
    return promiseOf(this.#run, `file.${name}`, stepsOf(this.#run, name, values, 'promise'));
  }
  #release() {
    if (--this.#holders !== 0) return;
    this.#onClose(this.#trip('close', this.#fd));
    this.#fd = -1;
  }
  #close() {
    if (this.#fd < 0 || this.#closing) return this.#fd < 0 ? Promise.resolve() : this.#closing;
    this.#closing = new Promise((resolve) => (this.#onClose = resolve));
    this.#release();
    this.emit('close');
    return this.#closing;
  }
  /** @param {string} name @param {any[]} values */
  async #perform(name, ...values) {
    if (this.#fd < 0)
      throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name });
    this.#holders++;
    try {
      return await this.#trip(name, this.#fd, ...values);
    } finally {
      this.#release();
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
  /**
   * A stream holds the handle until it closes, and closes with it.
   * @type {(Stream: new (...values: any[]) => any, options: any) => any}
   */
  #stream(Stream, options) {
    /** @type {(method: 'read' | 'write' | 'writev', count: string) => Callable} */
    const through =
      (method, count) =>
      (_fd, data, ...rest) => {
        const done = rest.pop();
        /** @type {Promise<any>} */ (this[method](data, ...rest)).then(
          (result) => done(null, result[count], data),
          (error) => done(error, 0, data),
        );
      };
    /** @type {Record<string, Callable>} */
    const operations = {
      read: through('read', 'bytesRead'),
      write: through('write', 'bytesWritten'),
      writev: through('writev', 'bytesWritten'),
      fsync: (_fd, done) => this.#perform('fsync').then(() => done(), done),
      close: (_fd, done) => (this.#release(), this.close()?.then(() => done(), done)),
    };
    const stream = new Stream(undefined, { ...options, fd: this.#fd, fs: operations });
    this.#holders++;
    this.on('close', () => stream.close());
    return stream;
  }
  /** @param {any} [options] */
  createReadStream(options) {
    return this.#stream(fs.ReadStream, options);
  }
  /** @param {any} [options] */
  createWriteStream(options) {
    return this.#stream(fs.WriteStream, options);
  }
  /** @param {any} [options] */
  readLines(options) {
    const input = this.createReadStream(options);
    return require('node:readline').createInterface({ input, crlfDelay: Infinity });
  }
  readableWebStream({ autoClose = false } = {}) {
    const state = this.#fd < 0 ? 'closed' : this.#closing ? 'closing' : this.#isLocked && 'locked';
    if (state)
      throw Object.assign(new Error(`Invalid state: The FileHandle is ${state}`), { code: 'ERR_INVALID_STATE' }); // prettier-ignore
    this.#isLocked = true;
    this.#holders++;
    let isDone = false;
    const finish = async () => {
      if (isDone) return;
      isDone = true;
      this.#release();
      if (autoClose) await this.close();
    };
    /** @type {(controller: any) => void} */
    const end = (controller) => (controller.close(), controller.byobRequest?.respond(0));
    return new ReadableStream({
      type: 'bytes',
      autoAllocateChunkSize: PIECE,
      start: (controller) => void this.once('close', () => isDone || (end(controller), finish())),
      pull: async (/** @type {any} */ controller) => {
        const { view } = controller.byobRequest;
        const { bytesRead } = await this.read(view, 0, view.byteLength);
        if (isDone) return;
        if (bytesRead > 0) return controller.byobRequest.respond(bytesRead);
        end(controller);
        await finish();
      },
      cancel: finish,
    });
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
