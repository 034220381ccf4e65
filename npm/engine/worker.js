// The Worker that thread.js starts. The engine never returns to the event loop, so what its peers
// say is taken from a port, and a counter in shared memory says when to look.
'use strict';
const { parentPort, receiveMessageOnPort, workerData } = require('node:worker_threads');
const { FLAG, runOnNode } = require('./node.js');

const { args, module: engine, mailbox, isCaptured } = workerData;
/** @type {Int32Array} */
const flags = workerData.flags;

/** What has come for each open channel. @type {Map<number, (Uint8Array | 'closed')[]>} */
const unread = new Map();
let channelCount = 0;

/** @param {string} request @param {number} id @param {unknown} [value] */
const ask = (request, id, value) => parentPort?.postMessage({ request, id, value });

/** @param {(Uint8Array | 'closed')[]} queue @param {number} ms @param {number} most */
function receive(queue, ms, most) {
  const deadline = performance.now() + ms;
  for (;;) {
    const seen = Atomics.load(flags, FLAG.deliveries);
    for (let mail; (mail = receiveMessageOnPort(mailbox));)
      unread.get(mail.message.id)?.push(mail.message.news);
    if (queue[0] === 'closed') return 'closed';
    const bytes = /** @type {Uint8Array | undefined} */ (queue.shift());
    if (bytes && bytes.length > most) queue.unshift(bytes.subarray(most));
    if (bytes) return bytes.subarray(0, most);
    const left = deadline - performance.now();
    if (Atomics.wait(flags, FLAG.deliveries, seen, left) === 'timed-out') return 'silent';
  }
}

/** @returns {import('./engine.js').Channel} */
function start() {
  const id = ++channelCount;
  /** @type {(Uint8Array | 'closed')[]} */
  const queue = [];
  unread.set(id, queue);
  ask('start', id);
  return {
    send: (bytes) => ask('send', id, bytes.slice()),
    receive: (ms, most) => receive(queue, ms, most),
    memory() {
      // The answer takes a trip to the other thread, so this is the one before.
      ask('measure', id);
      return Atomics.exchange(flags, FLAG.mebibytes, 0) * 2 ** 20;
    },
    stop() {
      unread.delete(id);
      ask('stop', id);
    },
  };
}

runOnNode({
  args,
  module: engine,
  channels: { start },
  write: isCaptured ? (descriptor, bytes) => ask('write', descriptor, bytes) : undefined,
  deferInterrupts: () => void Atomics.store(flags, FLAG.defers, 1),
  isInterrupted: () => Atomics.load(flags, FLAG.interrupted) === 1,
}).then(
  (status) => (process.exitCode = status),
  // A realm's driver takes this thread's unhandled rejections for the script's.
  (error) =>
    process.nextTick(() => {
      throw error;
    }),
);
