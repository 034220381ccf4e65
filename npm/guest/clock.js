// The clocks, and Math.random.
'use strict';
const { performance: nodePerformance } = require('node:perf_hooks');
const { currentRun, originalOf, patch, realProcess, replace } = require('./patch.js');
const { callerInNode } = require('./places.js');
const { CALL } = require('./wire.js');

/** @typedef {import('./run.js').Run} Run */

/** Milliseconds since the run began. @param {Run} run @param {string} name */
function read(run, name, isDate = false) {
  const answer = run.ask(CALL.now, { a: Number(isDate), place: run.site(name) });
  // A loop that waits for the clock must end even in a run that was given up.
  return (run.lastReading = answer?.a ?? run.lastReading + 1);
}

/** @param {Run} run */
const date = (run) => run.epoch.date + read(run, 'Date.now', true);

/**
 * Node's test runner times each test for its report. That need not make the time matter.
 * @type {(run: Run, name: string) => number}
 */
const uptime = (run, name) =>
  run.epoch.uptime + (callerInNode().includes('test_runner') ? 0 : read(run, name));

/** The usual numbers: multiples of the golden ratio, scrambled. @param {Run} run */
function draw(run) {
  let bits = Math.imul(++run.draws, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  const usual = ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  return run.ask(CALL.random, { a: usual, place: run.site('Math.random') })?.a ?? usual;
}

function install() {
  const RealDate = originalOf(Date);
  patch(RealDate, 'now', date);
  replace(globalThis, 'Date', {
    apply(original) {
      const run = currentRun();
      return run ? String(new original(date(run))) : original();
    },
    construct(original, values, target) {
      const run = values.length === 0 && currentRun();
      return Reflect.construct(original, run ? [date(run)] : values, target);
    },
  });
  RealDate.prototype.constructor = Date;

  for (const owner of new Set([nodePerformance, globalThis.performance]))
    patch(owner, 'now', (run) => uptime(run, 'performance.now'));
  for (const owner of new Set([realProcess, process])) {
    patch(owner, 'uptime', (run) => uptime(run, 'process.uptime') / 1000);
    patch(originalOf(owner.hrtime), 'bigint', (run) => BigInt(uptime(run, 'hrtime')) * 1000000n);
    patch(owner, 'hrtime', (run, [since = [0, 0]]) => {
      const ms = uptime(run, 'hrtime') - since[0] * 1000 - since[1] / 1e6;
      return [Math.floor(ms / 1000), Math.round((ms % 1000) * 1e6)];
    });
  }
  patch(Math, 'random', draw);
}

module.exports = { install };
