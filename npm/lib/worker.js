// The thread that the engine runs on, for one call of everyOrder. It posts what the engine wrote.
'use strict';
const { parentPort, workerData } = require('node:worker_threads');
const { runOnNode } = require('../engine/node.js');
const { channelEnd } = require('./channel.js');

const { args, module: engine, memory } = workerData;
const end = channelEnd([memory[1], memory[0]]);
/** @type {Record<number, Uint8Array[]>} */
const written = { 1: [], 2: [] };

try {
  runOnNode({
    args,
    module: engine,
    write: (descriptor, bytes) => written[descriptor].push(bytes),
    channels: { start: () => ({ send: end.write, receive: end.read, stop() {} }) },
  });
} finally {
  end.close();
}
const [output, errors] = [written[1], written[2]].map((parts) => String(Buffer.concat(parts)));
parentPort?.postMessage({ output, errors });
