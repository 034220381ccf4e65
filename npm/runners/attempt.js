// Parts of an attempt at a test, for the runners whose own loop cannot be entered twice.
'use strict';
const { types } = require('node:util');
const { currentRun } = require('../guest/patch.js');
const { CALL } = require('../guest/wire.js');

/** In virtual milliseconds. Even with no limit, a test that is stuck must get to its hooks. */
const NEVER = 3600000;

/** Runs a test between its hooks. All that come after run, and the first error wins. @type {(steps: (() => unknown)[], after: (() => unknown)[]) => Promise<void>} */
async function inTurn(steps, after) {
  const errors = [];
  try {
    for (const step of steps) await step();
  } catch (error) {
    errors.push(error);
  }
  for (const step of after) {
    try {
      await step();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/**
 * A runner's time limit, on the clock of the run. Returns what clears it. The run is not told of it
 * as the test's own work, or it would skip ahead to it while the test waits for something real.
 * @type {(ms: number | null | undefined, onPassed: (error: Error) => void) => () => void}
 */
function startLimit(ms, onPassed) {
  const run = currentRun();
  if (!run) return () => {};
  const limit = Math.min(ms || NEVER, NEVER);
  const message = limit < NEVER ? `It timed out after ${ms} ms.` : 'It never finished.';
  const { Run } = require('../guest/run.js');
  const { tell } = Run.prototype;
  const { wire } = run;
  let isPending = true;
  const id = run.enrolOnce(() => ((isPending = false), onPassed(new Error(message))));
  tell.call(run, CALL.timer, { id, a: limit });
  return () => {
    if (isPending && !run.isOver && run.wire === wire) tell.call(run, CALL.cancel, { id });
    isPending = false;
  };
}

/** @type {(ms: number | null | undefined, work: Promise<unknown>) => Promise<unknown>} */
function limited(ms, work) {
  return new Promise((resolve, reject) => {
    const clear = startLimit(ms, reject);
    work.finally(clear).then(resolve, reject);
  });
}

/** A copy of a runner's record of snapshots, that can be changed and thrown away. @type {(value: any, depth?: number) => any} */
function scratchCopy(value, depth = 2) {
  if (depth < 0 || typeof value !== 'object' || value === null || types.isWeakMap(value))
    return value;
  const copyOf = (/** @type {unknown} */ part) => scratchCopy(part, depth - 1);
  if (Array.isArray(value)) return [...value];
  if (types.isSet(value)) return new Set(value);
  const copy = types.isMap(value)
    ? new Map([...value].map(([key, part]) => [key, copyOf(part)]))
    : {};
  for (const [key, part] of Object.entries(value)) Reflect.set(copy, key, copyOf(part));
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(value));
}

/** Has `around` answer the calls of a method. @type {(owner: any, key: string, around: (callOn: (...values: any[]) => any, self: any, ...values: any[]) => any) => void} */
function surround(owner, key, around) {
  const original = owner[key];
  owner[key] = function (/** @type {any[]} */ ...values) {
    return around((...given) => original?.apply(this, given), this, ...values);
  };
}

/** c8, nyc and Node itself count for the whole process. */
const isCountingCoverage = () => Boolean(process.env.NODE_V8_COVERAGE || process.env.NYC_CONFIG);

/** nyc saves this as the process exits. */
function forgetCoverage() {
  process.prependListener('exit', () => Reflect.set(globalThis, '__coverage__', {}));
}

module.exports = {
  forgetCoverage,
  inTurn,
  isCountingCoverage,
  limited,
  scratchCopy,
  startLimit,
  surround,
};
