// Ends everyOrder in each way that it can end, and checks that the process is as it was.
'use strict';
const assert = require('node:assert/strict');
const { getEventListeners } = require('node:events');
const net = require('node:net');
const timers = require('node:timers/promises');
const { everyOrder } = require('../..');

const never = () => new Promise(() => {});
const wide = (io) =>
  Promise.all(
    Array.from(
      { length: 12 },
      io.wrap(async () => {}),
    ),
  );
const workers = new Set();
process.on('worker', (worker) => workers.add(worker.on('exit', () => workers.delete(worker))));

/** By name: the code or name of the error, if any, then the body and the options. */
const ENDINGS = {
  'a pass': () => [undefined, () => void setInterval(() => {}, 10)],
  'a failure': () => ['EVSIM_FAILED', () => (setTimeout(() => {}, 1e6), assert.fail())],
  'a stuck body': () => ['EVSIM_FAILED', never],
  'a refusal': () => ['EVSIM_NO_VERDICT', (io) => io.wrap(async () => setTimeout(never, 1e6))()],
  'a timeout': () => ['EVSIM_NO_VERDICT', wide, { prove: true, timeout: 100 }],
  'a call that never ends': () => ['EVSIM_NO_VERDICT', (io) => io.wrap(never)(), { timeout: 100 }],
  'a bad schedule': () => ['EVSIM_NO_VERDICT', wide, { schedule: '?' }],
  'an abort beforehand': (abort) => (abort(), ['AbortError', wide]),
  'an abort at once': (abort) => (process.nextTick(abort), ['AbortError', wide]),
  'an abort later': (abort) => (setTimeout(abort, 200), ['AbortError', wide, { prove: true }]),
  'an abort by the body': (abort) => ['AbortError', (io) => (abort(), Date.now(), wide(io))],
  'an abort in a call': (abort) => ['AbortError', (io) => io.wrap(() => (abort(), never()))()],
};

const state = () => ({
  resources: process.getActiveResourcesInfo().sort(),
  workers: workers.size,
  listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
  patched: [
    process.emit,
    process.nextTick,
    Math.random,
    console.log,
    process.stdout.write,
    net.Socket.prototype.write,
  ],
  // Only while async hooks are on does a promise get any.
  marks: Object.getOwnPropertySymbols(Promise.resolve()),
});

async function main() {
  assert.ok(process.stdout && process.stderr);
  await timers.setImmediate();
  const before = state();
  for (const [name, make] of Object.entries(ENDINGS)) {
    const controller = new AbortController();
    const [expected, body, options] = make(() => controller.abort());
    const ending = await everyOrder(body, { ...options, signal: controller.signal }).then(
      () => undefined,
      (error) => (error.name === 'AbortError' ? error.name : error.code),
    );
    assert.equal(ending, expected, name);
    assert.deepEqual(getEventListeners(controller.signal, 'abort'), [], name);
    await timers.setImmediate();
    assert.deepEqual({ name, ...state() }, { name, ...before });
  }
  console.log(`${Object.keys(ENDINGS).length} endings`);
}

main();
