// io.settled: waits until nothing is on its way.
'use strict';
const { KINDS } = require('../guest/arrivals.js');
const { currentRun, perRun } = require('../guest/patch.js');
const { CALL } = require('../guest/wire.js');
const { hasOpenExchanges } = require('../mocks/exchange.js');

/** @typedef {import('./test-run.js').TestRun} TestRun */

const SOON = new Set([CALL.fetch, CALL.immediate, CALL.operation, CALL.send, CALL.trip]);

/**
 * React shows a reply in a task that it queues at once, so those count. Frames and longer timers do
 * not, since they may go on for ever.
 * @param {import('./outstanding.js').Call} call
 */
function isOnItsWay([kind, { a = 0, b }]) {
  if (kind === CALL.timer) return a <= 1 && !b;
  return kind === CALL.arrive ? a !== KINDS.frame : SOON.has(kind);
}

const waitersOf = perRun((run) => {
  /** @type {(() => void)[]} */
  const waiters = [];
  run.afterDrain(() => {
    if (waiters.length === 0 || hasOpenExchanges(run)) return undefined;
    if (/** @type {TestRun} */ (run).awaitsAny(isOnItsWay)) return undefined;
    for (const resolve of waiters.splice(0)) resolve();
    return Promise.resolve();
  });
  return waiters;
});

/** @returns {Promise<void>} */
function settled() {
  const run = currentRun();
  if (!run) throw new TypeError('io.settled can only be called by the body of a run');
  return new Promise((resolve) => void waitersOf(run).push(resolve));
}

module.exports = { settled };
