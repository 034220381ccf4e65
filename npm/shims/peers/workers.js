// Workers. Node hands over a worker's messages and output before its exit, so they share one lane.
'use strict';
const { subscribe } = require('node:diagnostics_channel');
const threads = require('node:worker_threads');
const { currentRun, patch, replace } = require('../../guest/patch.js');
const { holdsPort } = require('../ports.js');
const { Peer, emitted } = require('./peer.js');

const LANE = 'messages';

/** @type {WeakMap<object, Peer>} */
const peers = new WeakMap();

/** @param {any} worker */
function peerOf(worker) {
  let peer = peers.get(worker);
  if (peer) return peer;
  const made = (peer = new Peer('a worker', worker, () => worker.terminate()));
  peers.set(worker, peer);
  peer.isAlive = worker.threadId !== -1;
  for (const stream of [worker.stdin, worker.stdout, worker.stderr]) peer.holdStream(stream, LANE);
  peer.around(worker, 'emit', (call, [event]) => ((made.isAlive &&= event !== 'exit'), call()));
  peer.holdCalls(worker, 'emit', LANE, emitted);
  peer.expect(worker, 'emit', ([event]) => event === 'exit');
  // Node does this as soon as it has announced the exit.
  peer.holdCalls(worker, 'removeAllListeners', LANE, () => '', () => worker); // prettier-ignore
  return peer;
}

/** A run's own ports exist only in this thread. @param {unknown} transfer */
const refusePorts = (transfer) =>
  holdsPort(transfer) && currentRun()?.refuse('a MessageChannel to a worker');

function install() {
  const { prototype } = threads.Worker;
  for (const key of ['postMessage', 'terminate']) {
    patch(prototype, key, (_run, values, original, worker) => {
      refusePorts(values[1]);
      peerOf(worker).join();
      return original.apply(worker, values);
    });
  }
  replace(threads, 'Worker', {
    construct(original, values, target) {
      refusePorts(values[1]?.transferList);
      return Reflect.construct(original, values, target);
    },
  });
  // This hears of a worker whose class was saved before the shims too.
  subscribe(
    'worker_threads',
    (/** @type {any} */ { worker }) => currentRun() && peerOf(worker).join(true),
  );
}

module.exports = { install };
