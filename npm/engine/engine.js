// The WebAssembly engine, on Node or in a page, as a coroutine on its caller's thread. This is the other side of
// src/wasm/system.h: it turns pointers into strings and errors into numbers, for a `System`.
'use strict';

/**
 * What the engine runs on. A function fails by throwing an error with a `code` such as ENOENT.
 * @typedef {object} System
 * @property {string[]} args The words after `evsim`.
 * @property {Record<string, string | undefined>} env
 * @property {Record<string, number | boolean | undefined>} [numbers] Of the library's request.
 * @property {number} stackSize How many bytes of its own stack the engine may use.
 * @property {() => void} deferInterrupts From now on the engine will ask whether there was one.
 * @property {() => boolean} isInterrupted
 * @property {(path: string, how: string, mode: number) => number} open
 * @property {(descriptor: number) => void} close
 * @property {(descriptor: number, bytes: Uint8Array) => number} read
 * @property {(descriptor: number, bytes: Uint8Array) => number} write The bytes are only lent.
 * @property {(descriptor: number) => boolean} isTerminal
 * @property {(path: string, followsLinks: boolean) => FileFacts} examine
 * @property {() => number} [now] In real milliseconds, where `performance` cannot be trusted.
 * @property {Disk} [disk] Absent if files can only be read.
 * @property {Channels} [channels] Absent if there is no Node to run a script.
 * @property {Channels} [realms] To src/guest/realm/driver/, which runs a script with no Node.
 * @property {() => string} [playground] The page.
 *
 * @typedef {{ start(): Channel | undefined }} Channels
 *
 * @typedef {object} Channel See src/guest/remote/channel.h.
 * @property {(bytes: Uint8Array) => void} send The bytes are only lent.
 * @property {(ms: number, most: number) => Uint8Array | 'silent' | 'closed' | 'suspend'} receive
 *   Blocks, or suspends the engine, which asks again once it is resumed. The bytes are only lent.
 * @property {() => number} [memory]
 * @property {() => void} stop
 *
 * @typedef {{ dev: number, ino: number, mode: number, size: number }} FileFacts
 *
 * @typedef {object} Disk
 * @property {(path: string) => string[]} list
 * @property {(path: string) => string} realPath
 * @property {(from: string, to: string) => void} rename
 * @property {(path: string) => void} remove
 * @property {(descriptor: number, mode: number) => void} setMode
 * @property {(descriptor: number, position: number) => void} seek
 * @property {(path: string, use: number) => void} access
 * @property {(descriptor: number) => FileFacts} examineOpen
 * @property {() => number} modeMask
 *
 * @typedef {number | bigint} Word
 */

/** WASI's numbers, which are the engine's. @type {Record<string, number>} */
// prettier-ignore
const ERRNO = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31,
  ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOTDIR: 54, ENXIO: 60, EPERM: 63,
  EPIPE: 64, EROFS: 69,
};

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();
/** Room for the calls that are in progress while the engine is suspended. */
const SUSPENDED_BYTES = 4 << 20;

/** The engine's memory. A view of it lasts only until the engine next runs. */
class Memory {
  /** @type {any} */
  exports;
  #whole = new Uint8Array(0);

  /** A view that was taken before the memory grew is empty. */
  get whole() {
    if (this.#whole.length === 0) this.#whole = new Uint8Array(this.exports.memory.buffer);
    return this.#whole;
  }

  /** @param {Word} pointer @param {Word} [size] */
  bytes(pointer, size) {
    const start = Number(pointer);
    return this.whole.subarray(start, size === undefined ? undefined : start + Number(size));
  }

  /** The C string at `pointer`. @param {Word} pointer */
  text(pointer) {
    const rest = this.bytes(pointer);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /**
   * Makes a copy for the engine to free: a C string, bare bytes or NULL.
   * @param {string | Uint8Array | undefined} value
   */
  give(value) {
    if (value === undefined) return 0n;
    const bytes = typeof value === 'string' ? encoder.encode(`${value}\0`) : value;
    const pointer = this.exports.malloc(BigInt(bytes.length));
    if (pointer === 0n) throw new RangeError('out of memory');
    this.bytes(pointer).set(bytes);
    return /** @type {bigint} */ (pointer);
  }

  /** @param {Word} pointer @param {BigUint64Array | Float64Array | Uint32Array} values */
  store(pointer, values) {
    this.bytes(pointer).set(new Uint8Array(values.buffer));
  }
}

class Exit {
  /** @param {number} status */
  constructor(status) {
    this.status = status;
  }
}

/**
 * @param {System} system
 * @param {Memory} memory
 * @param {Map<number, Channel>} channels
 * @returns {Record<string, (...words: number[]) => Word | boolean | void>}
 */
function systemCalls(system, memory, channels) {
  const text = memory.text.bind(memory);
  /** @param {number} place @param {string | Uint8Array} answer */
  const giveAt = (place, answer) => memory.store(place, BigUint64Array.of(memory.give(answer)));
  /** @param {number} place @param {FileFacts} facts */
  const storeFacts = (place, { dev, ino, mode, size }) =>
    memory.store(place, Float64Array.of(dev, ino, mode, size));
  const disk = () => {
    if (system.disk) return system.disk;
    throw Object.assign(new Error('there is no disk here'), { code: 'EROFS' });
  };
  let channelCount = 0;
  return {
    argument: (index) => memory.give(index === 0 ? 'evsim' : system.args[index - 1]),
    variable: (name) => memory.give(system.env[text(name)]),
    number: (name) => system.numbers?.[text(name)] ?? -1,
    exit(status) {
      throw new Exit(status);
    },
    microseconds: () =>
      Math.round((system.now?.() ?? performance.timeOrigin + performance.now()) * 1000),
    stack_size: () => system.stackSize,
    defer_interrupts: () => system.deferInterrupts(),
    is_interrupted: () => system.isInterrupted(),
    open: (path, how, mode) => system.open(text(path), text(how), mode),
    close: (descriptor) => system.close(descriptor),
    read: (descriptor, bytes, size) => system.read(descriptor, memory.bytes(bytes, size)),
    write: (descriptor, bytes, size) => system.write(descriptor, memory.bytes(bytes, size)),
    seek: (descriptor, position) => disk().seek(descriptor, position),
    access: (path, use) => disk().access(text(path), use),
    is_terminal: (descriptor) => system.isTerminal(descriptor),
    set_mode: (descriptor, mode) => disk().setMode(descriptor, mode),
    mode_mask: () => disk().modeMask(),
    examine: (path, followsLinks, facts) =>
      storeFacts(facts, system.examine(text(path), followsLinks !== 0)),
    examine_open: (descriptor, facts) => storeFacts(facts, disk().examineOpen(descriptor)),
    real_path: (path, real) => giveAt(real, disk().realPath(text(path))),
    list: (path, names) => giveAt(names, disk().list(text(path)).join('/')),
    rename: (from, to) => disk().rename(text(from), text(to)),
    remove: (path) => disk().remove(text(path)),
    has_node: () => system.channels !== undefined,
    channel_start(isToRealm) {
      const channel = (isToRealm ? system.realms : system.channels)?.start();
      if (channel === undefined) return 0;
      channels.set(++channelCount, channel);
      return channelCount;
    },
    channel_memory: (id) => channels.get(id)?.memory?.() ?? 0,
    channel_stop(id) {
      channels.get(id)?.stop();
      channels.delete(id);
    },
    playground: (page) => giveAt(page, system.playground?.() ?? ''),
    has_property: (codepoint, property) =>
      new RegExp(`\\p{${text(property)}}`, 'u').test(String.fromCodePoint(codepoint)),
  };
}

/** @param {(...words: number[]) => Word | boolean | void} call */
const asImport =
  (call) =>
  (/** @type {bigint[]} */ ...words) => {
    try {
      return BigInt(call(...words.map(Number)) ?? 0);
    } catch (error) {
      const { code } = /** @type {{ code?: unknown }} */ (error);
      if (typeof code !== 'string') throw error;
      return BigInt(-(ERRNO[code] ?? ERRNO.EIO));
    }
  };

/**
 * One instance. After a throw, such as of a full stack, it must not be used again. It may be resumed
 * from anywhere but from within one of its own calls of the system.
 */
class Engine {
  /** Whether the call that was started has yet to end. */
  isSuspended = false;
  /** What that call returned. @type {any} */
  result;

  #memory = new Memory();
  /** @type {Map<number, Channel>} */
  #channels = new Map();
  #entry = 'run';
  /** Where Asyncify keeps the calls in progress. */
  #saved = 0;
  #isRewinding = false;

  /** @param {WebAssembly.Module} module @param {System} system */
  constructor(module, system) {
    const memory = this.#memory;
    const calls = Object.entries(systemCalls(system, memory, this.#channels));
    const imports = {
      ...Object.fromEntries(calls.map(([name, call]) => [name, asImport(call)])),
      /** @type {(id: number, bytes: number, size: number) => void} */
      channel_send: (id, bytes, size) =>
        this.#channels.get(id)?.send(memory.bytes(bytes >>> 0, size)),
      channel_receive: this.#receive.bind(this),
    };
    memory.exports = new WebAssembly.Instance(module, { system: imports }).exports;
    memory.exports._initialize();
  }

  /** How many bytes its memory has grown to. */
  get size() {
    return this.#memory.whole.length;
  }

  /** Calls an export, by default the command line, until it ends or is suspended. */
  start(entry = 'run') {
    this.#entry = entry;
    this.#enter();
  }

  /** Goes on from where a channel suspended it. */
  resume() {
    this.#isRewinding = true;
    this.#memory.exports.asyncify_start_rewind(this.#saved);
    this.#enter();
  }

  /** Frees a string that the engine returned. @param {bigint} pointer */
  takeText(pointer) {
    const text = this.#memory.text(pointer);
    this.#memory.exports.free(pointer);
    return text;
  }

  #enter() {
    const { exports } = this.#memory;
    this.isSuspended = false;
    try {
      this.result = exports[this.#entry]();
    } catch (error) {
      if (!(error instanceof Exit)) throw error;
      this.result = error.status;
    }
    if (this.isSuspended) exports.asyncify_stop_unwind();
  }

  /** @type {(id: number, ms: number, room: number, size: number) => number} */
  #receive(id, ms, room, size) {
    const memory = this.#memory;
    if (this.#isRewinding) memory.exports.asyncify_stop_rewind();
    this.#isRewinding = false;
    const news = this.#channels.get(id)?.receive(ms, size) ?? 'closed';
    if (typeof news !== 'string') return (memory.whole.set(news, room >>> 0), news.length);
    if (news === 'suspend') this.#suspend();
    return news === 'closed' ? -ERRNO.EPIPE : 0;
  }

  #suspend() {
    const memory = this.#memory;
    if (this.#saved === 0) {
      this.#saved = Number(memory.exports.malloc(BigInt(SUSPENDED_BYTES)));
      // It starts with its own bounds. A rewind leaves those as they were.
      memory.store(this.#saved, Uint32Array.of(this.#saved + 8, this.#saved + SUSPENDED_BYTES));
    }
    this.isSuspended = true;
    memory.exports.asyncify_start_unwind(this.#saved);
  }
}

module.exports = { Engine };
