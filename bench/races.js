// usage: node bench/races.js
//
// Prints a table: everyOrder beside fast-check's scheduler, on the races in workloads/races/. Each
// gets the same seeds. everyOrder has its default options, and fast-check 500 runs. Times are those of
// the whole call, with shrinking and with the start of evsim's engine. Runs a second are counted from
// the first run of the repair to the last; lost-update has 15 tasks. The last rows add up every
// seed's search, whether or not it finds the race.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const fc = require('fast-check');
const { timeOf } = require('./measure.js');

/**
 * @typedef {(io: any) => Promise<void>} Body
 * @typedef {(body: Body, seed: number) => Promise<unknown>} Tool Rejects with the body's error as its `cause`.
 */

const SEEDS = 10;
const RUNS = 500;
/** These repairs have few enough orders. */
const PROVED = ['lost-update', 'stale-response'];
const FOLDER = path.join(__dirname, 'workloads/races');

/** Within a run, the usual one is virtual. */
const realNow = performance.now.bind(performance);
const names = fs.readdirSync(FOLDER).map((file) => path.basename(file, '.cjs'));
/** @type {(name: string, isRepaired: boolean) => Body} */
const bodyOf = (name, isRepaired) => (io) => require(`${FOLDER}/${name}.cjs`)(io, isRepaired);

/** Makes timers tasks of the scheduler, which fire in the order they are due. @param {fc.Scheduler} scheduler */
function timersOf(scheduler) {
  /** @type {Set<{ due: number, fire: () => void }>} */
  const pending = new Set();
  let now = 0;
  function fireNext() {
    const [next] = [...pending].sort((a, b) => a.due - b.due);
    if (!pending.delete(next)) return;
    now = next.due;
    next.fire();
  }
  return {
    setTimeout(/** @type {() => void} */ fire, /** @type {number} */ ms) {
      const timer = { due: now + ms, fire };
      pending.add(timer);
      scheduler.schedule(Promise.resolve()).then(fireNext);
      return timer;
    },
    clearTimeout: pending.delete.bind(pending),
  };
}

/** Each method goes through `scheduleFunction`, which has no counterpart of `mayFail`. @type {Tool} */
async function withFastCheck(body, seed) {
  const real = { setTimeout, clearTimeout };
  const property = fc.asyncProperty(fc.scheduler(), async (scheduler) => {
    const wrap = (/** @type {object} */ target) =>
      Object.fromEntries(
        Object.entries(target).map(([key, method]) => [key, scheduler.scheduleFunction(method)]),
      );
    Object.assign(globalThis, timersOf(scheduler));
    await scheduler.waitFor(body({ wrap }));
  });
  return fc
    .assert(property, { seed, numRuns: RUNS })
    .finally(() => Object.assign(globalThis, real));
}

/** @type {Tool} */
const withEvsim = (body, seed) => require('../npm/lib').everyOrder(body, { seed });

/** @param {number} number */
const round = (number) => Number(number.toPrecision(2)).toLocaleString('en-US');

/** Of all the searches so far, by tool. @type {Map<Tool, { found: number, ms: number }>} */
const totals = new Map([withEvsim, withFastCheck].map((tool) => [tool, { found: 0, ms: 0 }]));
/** @param {Tool} tool */
const totalOf = (tool) => /** @type {{ found: number, ms: number }} */ (totals.get(tool));

/** @type {(tool: Tool, name: string) => Promise<string[]>} */
async function cellsOf(tool, name) {
  const times = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    let isFound = false;
    const note = (/** @type {any} */ error) => {
      if (error.cause?.code !== 'ERR_ASSERTION') throw error;
      isFound = true;
    };
    const ms = await timeOf(() => tool(bodyOf(name, false), seed).catch(note));
    if (isFound) times.push(ms);
    totalOf(tool).found += Number(isFound);
    totalOf(tool).ms += ms;
  }
  times.sort((a, b) => a - b);
  const found =
    times.length > 0 && `${round(times[times.length >> 1])} ms; ${round(Math.max(...times))} ms`;
  /** @type {number[]} */
  const starts = [];
  const repair = bodyOf(name, true);
  const ms = await timeOf(() => tool((io) => (starts.push(realNow()), repair(io)), 0));
  const rate = (1000 * (starts.length - 1)) / (starts[starts.length - 1] - starts[0]);
  return [`${times.length}`, found || '', `${starts.length} in ${round(ms)} ms`, round(rate)];
}

/** @param {string} name */
async function proofOf(name) {
  if (!PROVED.includes(name)) return '';
  const prove = () => require('../npm/lib').everyOrder(bodyOf(name, true), { prove: true });
  return `${round(await timeOf(async () => assert.ok((await prove()).complete)))} ms`;
}

async function main() {
  // The peer goes first, so that evsim's shims cannot slow it.
  const peer = [];
  for (const name of names) peer.push(await cellsOf(withFastCheck, name));
  const headings = [
    ...['Race', 'Tool', `Seeds of ${SEEDS} that find it`, 'Time to the failure: median; worst'],
    ...['Runs that pass the repair', 'Runs a second', 'Proved in'],
  ];
  const rows = [headings, headings.map(() => '---')];
  for (const [index, name] of names.entries()) {
    rows.push([
      `\`${name}\``,
      'everyOrder',
      ...(await cellsOf(withEvsim, name)),
      await proofOf(name),
    ]);
    rows.push(['', 'fast-check', ...peer[index], '']);
  }
  const [ours, theirs] = [withEvsim, withFastCheck].map(totalOf);
  /** @param {typeof ours} total */
  const sums = ({ found, ms }) => [`${found} of ${SEEDS * names.length}`, `${round(ms)} ms in all`];
  rows.push(['All', 'everyOrder', ...sums(ours), '', '', '']);
  rows.push(['', 'fast-check', ...sums(theirs), '', '', '']);
  for (const cells of rows) console.log(`| ${cells.join(' | ')} |`);
}

main();
