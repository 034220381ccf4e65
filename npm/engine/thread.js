// Runs one command in a Worker, which gives the engine a deep stack and leaves the caller's thread
// free to hear of interrupts and to serve the engine's channels. worker.js is the other side.
'use strict';
const path = require('node:path');
const { MessageChannel, Worker } = require('node:worker_threads');
const { connectToChild } = require('./children.js');
const { FLAG, WORKER_LIMITS, loadEngine } = require('./node.js');

/**
 * @typedef {object} Peer Whoever runs the code for one of the engine's channels.
 * @property {(bytes: Uint8Array) => void} send Takes bytes from the engine.
 * @property {() => number} [memory] In bytes.
 * @property {() => void} stop
 *
 * @typedef {object} EngineEnd
 * @property {(bytes: Uint8Array) => void} receive Gives bytes to the engine.
 * @property {() => void} close
 *
 * @typedef {(engine: EngineEnd) => Peer} Connect
 */

/**
 * @param {object} options
 * @param {string[]} options.args The words after `evsim`.
 * @param {WebAssembly.Module} [options.module] From `loadEngine`.
 * @param {(descriptor: number, bytes: Uint8Array) => void} [options.write] Takes standard output (1)
 *   and error (2), in the place of this process's streams.
 * @param {Connect} [options.connect]
 */
function startCommand({ args, module = loadEngine(), write, connect = connectToChild }) {
  const flags = new Int32Array(new SharedArrayBuffer(4 * Object.keys(FLAG).length));
  const { port1: toEngine, port2: mailbox } = new MessageChannel();
  /** @type {Map<number, Peer>} */
  const peers = new Map();

  /** @param {number} id @param {Uint8Array | 'closed'} news */
  function deliver(id, news) {
    toEngine.postMessage({ id, news });
    Atomics.add(flags, FLAG.deliveries, 1);
    Atomics.notify(flags, FLAG.deliveries);
  }

  /** @type {Record<string, (id: number, value: any) => unknown>} */
  const requests = {
    write: (descriptor, bytes) => write?.(descriptor, bytes),
    start(id) {
      /** @type {EngineEnd} */
      const end = {
        // A copy, because a message carries the whole of a view's buffer.
        receive: (bytes) => deliver(id, new Uint8Array(bytes)),
        close: () => deliver(id, 'closed'),
      };
      peers.set(id, connect(end));
    },
    send: (id, bytes) => peers.get(id)?.send(bytes),
    measure: (id) =>
      Atomics.store(flags, FLAG.mebibytes, (peers.get(id)?.memory?.() ?? 0) / 2 ** 20),
    stop(id) {
      Atomics.store(flags, FLAG.mebibytes, 0);
      peers.get(id)?.stop();
      peers.delete(id);
    },
  };
  const stopPeers = () => [...peers.keys()].forEach((id) => requests.stop(id, undefined));

  const worker = new Worker(path.join(__dirname, 'worker.js'), {
    workerData: { args, module, flags, mailbox, isCaptured: write !== undefined },
    transferList: [mailbox],
    resourceLimits: WORKER_LIMITS,
    execArgv: [],
    // The engine writes to the descriptors itself. Node's streams would make them non-blocking.
    stdout: true,
    stderr: true,
  });
  worker.on('message', ({ request, id, value }) => requests[request](id, value));

  /** @type {Promise<number>} */
  const ended = new Promise((resolve, reject) => worker.on('error', reject).on('exit', resolve));
  return {
    /** The exit status, once the worker and every peer have been stopped. */
    status: ended.finally(stopPeers),
    /** Returns whether the engine will notice, and end by itself. */
    interrupt() {
      Atomics.store(flags, FLAG.interrupted, 1);
      return Atomics.load(flags, FLAG.defers) === 1;
    },
    terminate() {
      stopPeers();
      return worker.terminate();
    },
  };
}

module.exports = { startCommand };
