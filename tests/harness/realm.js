// Runs commands in the WebAssembly engine with no Node to give it, as in the playground: every script
// then runs in a realm. That takes over a thread's unhandled rejections, so it gets a thread.
'use strict';
const { once } = require('node:events');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const { WORKER_LIMITS, loadEngine, runOnNode } = require('../../npm/engine/node.js');

/** Gives `{ status, out, err }` for each list of arguments. */
async function inRealm(commands) {
  const worker = new Worker(__filename, { workerData: commands, resourceLimits: WORKER_LIMITS });
  const [results] = await once(worker, 'message');
  await worker.terminate();
  return results;
}

async function runAll() {
  const module = loadEngine();
  const results = [];
  for (const args of workerData) {
    const written = { 1: [], 2: [] };
    const write = (descriptor, bytes) => written[descriptor].push(bytes);
    const status = await runOnNode({ args, module, write }).catch((error) => error.stack);
    const [out, err] = [1, 2].map((it) => Buffer.concat(written[it]).toString());
    results.push({ status, out, err });
  }
  parentPort.postMessage(results);
}

if (!isMainThread && require.main === module) runAll();

module.exports = { inRealm };
