// The engine on Node: real files, and this process's streams. A command blocks its thread until it
// ends, and needs a deep stack, so run it in a Worker that has WORKER_LIMITS.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const tty = require('node:tty');
const { Engine } = require('./engine.js');
const { newDriver } = require('./realm.js');

/** Taken now, since a test may mock them. */
const { existsSync, readFileSync } = fs;
/** This thread's, once it has run a script in a realm. @type {ReturnType<typeof newDriver> | undefined} */
let driver;

const ENGINE_FILE = path.join(__dirname, '../dist/evsim.wasm');

/** The engine has 8 MB of stack in its memory, and each of its calls takes some of V8's too. */
const STACK_SIZE = 8 << 20;
const WORKER_LIMITS = { stackSizeMb: 64 };

/** The places in the flags that thread.js shares with worker.js. */
const FLAG = { defers: 0, interrupted: 1, deliveries: 2, mebibytes: 3 };

/** The result can be sent to a Worker, and run any number of times. */
function loadEngine() {
  if (!existsSync(ENGINE_FILE)) {
    throw new Error(
      `${ENGINE_FILE} is missing: this copy of evsim was not built. In a checkout, run ./dev wasm`,
    );
  }
  return new WebAssembly.Module(readFileSync(ENGINE_FILE));
}

/**
 * Reads or writes as a blocking call would. A stream that is shared with another Node may not block.
 * @param {() => number} transfer
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/**
 * Runs a command in an instance of its own, and gives its exit status.
 * @param {object} options
 * @param {string[]} options.args
 * @param {WebAssembly.Module} [options.module] From `loadEngine`.
 * @param {(descriptor: number, bytes: Uint8Array) => void} [options.write] Takes a copy of what is
 *   written to standard output (1) and error (2), in the place of this process's streams.
 * @param {() => void} [options.deferInterrupts]
 * @param {() => boolean} [options.isInterrupted]
 * @param {import('./engine.js').Channels} [options.channels]
 */
async function runOnNode({ args, module = loadEngine(), write, ...options }) {
  /** Node cannot seek, so these files are read and written by position. @type {Map<number, number>} */
  const positions = new Map();

  /**
   * @param {(file: number, bytes: Uint8Array, from: number, size: number, at: number | null) => number} call
   * @param {number} descriptor
   * @param {Uint8Array} bytes
   */
  function transfer(call, descriptor, bytes) {
    const position = positions.get(descriptor) ?? null;
    const size = patiently(() => call(descriptor, bytes, 0, bytes.length, position));
    if (position !== null) positions.set(descriptor, position + size);
    return size;
  }

  const engine = new Engine(module, {
    args,
    env: process.env,
    stackSize: STACK_SIZE,
    deferInterrupts: options.deferInterrupts ?? (() => {}),
    isInterrupted: options.isInterrupted ?? (() => false),
    channels: options.channels,
    realms: { start: () => (driver ??= newDriver()).start() },
    playground: () => require('./playground.js').playgroundPage(),
    open: fs.openSync,
    close(descriptor) {
      positions.delete(descriptor);
      fs.closeSync(descriptor);
    },
    read: (descriptor, bytes) => transfer(fs.readSync, descriptor, bytes),
    write(descriptor, bytes) {
      if (!write || descriptor > 2) return transfer(fs.writeSync, descriptor, bytes);
      write(descriptor, bytes.slice());
      return bytes.length;
    },
    isTerminal: (descriptor) => !write && tty.isatty(descriptor),
    examine: (file, followsLinks) => (followsLinks ? fs.statSync(file) : fs.lstatSync(file)),
    disk: {
      list: fs.readdirSync,
      realPath: fs.realpathSync,
      rename: fs.renameSync,
      remove: fs.unlinkSync,
      setMode: fs.fchmodSync,
      seek: (descriptor, position) => void positions.set(descriptor, position),
      access: fs.accessSync,
      examineOpen: fs.fstatSync,
      modeMask: process.umask,
    },
  });
  engine.start();
  if (engine.isSuspended) await driver?.serve(engine);
  return engine.result;
}

module.exports = { FLAG, WORKER_LIMITS, loadEngine, runOnNode };
