// usage: node bench/ways.js [release]
//
// Prints a table: each command through each way in, on one program in two languages and two sizes; or
// some commands beside the last release.
'use strict';
const path = require('node:path');
const { measure, saveInput } = require('./measure.js');
const { releaseFolder } = require('./release.js');

const NATIVE = process.env.EVSIM ?? path.join(__dirname, '../build/evsim');
const NPM = 'npm/bin/evsim.js';
const CELL_SECONDS = 20;

/** So many jobs, each of which fetches, waits, and then works through its items. */
const PROGRAMS = {
  /** @type {(jobs: number, items: number) => string} */
  evl: (jobs, items) => `host node
    async function job(name) {
      await fetch(anytime)
      await sleep(5)
      repeat (${items}) { await sleep(1) }
      log "done " + name
    }
    log "start"
    ${Array.from({ length: jobs }, (_, name) => `job(${name})`).join('\n')}`,
  /** @type {(jobs: number, items: number) => string} */
  cjs: (jobs, items) => `const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    async function job(name) {
      await fetch('http://shop/' + name);
      await sleep(5);
      for (let left = ${items}; left > 0; left--) await sleep(1);
      console.log('done ' + name);
    }
    console.log('start');
    for (let name = 0; name < ${jobs}; name++) job(name);`,
};

/** @type {[heading: string, language: 'evl' | 'cjs', command: string[], flags: string[]][]} */
const WAYS = [
  ['Scenario, native', 'evl', [NATIVE], []],
  ['Scenario, npm', 'evl', [process.execPath, path.join(__dirname, '..', NPM)], []],
  ['QuickJS', 'cjs', [NATIVE], ['--host', 'node']],
  ['Real Node, native', 'cjs', [NATIVE], ['--runtime', 'node']],
  ['Real Node, npm', 'cjs', [process.execPath, path.join(__dirname, '..', NPM)], []],
];

/** @type {[command: string, jobs: number, items: number, ...operands: string[]][]} */
const WORK = [
  ['run', 2, 0],
  ['run', 100, 300],
  ['trace', 2, 0],
  ['trace', 100, 100],
  ['explore', 2, 0],
  ['explore', 3, 1],
  ['check', 2, 0],
  ['check', 1, 1000],
  ['why', 2, 0, 'start', 'done 1'],
];

/** @param {string[]} cells */
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
/** @param {string[]} headings */
const printHead = (headings) => [headings, headings.map(() => '---')].forEach(printRow);
/** @param {number} number */
const round = (number) => Number(number.toPrecision(2)).toLocaleString('en-US');
/** @param {number} seconds */
const duration = (seconds) =>
  seconds === Infinity ? `over ${CELL_SECONDS} s` : seconds < 1 ? `${round(seconds * 1000)} ms` : `${round(seconds)} s`; // prettier-ignore

/** @param {string[]} command */
async function secondsOf(command) {
  const signal = AbortSignal.timeout(CELL_SECONDS * 1000);
  const giveUp = (/** @type {Error} */ error) =>
    signal.aborted ? undefined : Promise.reject(error);
  return (await measure(command, signal).catch(giveUp))?.seconds ?? Infinity;
}

async function printWays() {
  printHead(['Command', 'Jobs × items', ...WAYS.map(([heading]) => heading)]);
  for (const [name, jobs, items, ...operands] of WORK) {
    const cells = [`\`${name}\``, `${jobs} × ${items.toLocaleString('en-US')}`];
    for (const [, language, command, flags] of WAYS) {
      const file = saveInput(PROGRAMS[language](jobs, items), language);
      cells.push(duration(await secondsOf([...command, name, ...flags, file, ...operands])));
    }
    printRow(cells);
  }
}

async function printReleases() {
  const folders = [path.join(__dirname, '..'), releaseFolder()];
  const workload = (/** @type {string} */ name) => path.join(__dirname, 'workloads', name);
  const random = saveInput('console.log(Math.random() < 2);', 'cjs');
  const programs = {
    native: [[NATIVE], [path.join(folders[1], 'build/evsim')]],
    npm: folders.map((folder) => [process.execPath, path.join(folder, NPM)]),
  };
  /** @type {[name: string, way: keyof typeof programs, ...args: string[]][]} */
  const rows = [
    ['`check --runtime node` of one `Math.random`', 'native', 'check', '--runtime', 'node', random],
    ['The same', 'npm', 'check', random],
    ['`check token-refresh-5-fixed.evl`', 'native', 'check', workload('token-refresh-5-fixed.evl')],
    ['`explore fetches.js`', 'native', 'explore', workload('fetches.js')],
    ['`run puzzle.evl`', 'npm', 'run', workload('puzzle.evl')],
    ['`run timers.evl`', 'npm', 'run', '--max-steps', '0', workload('timers.evl')],
    ['`check tasks-8.evl`', 'npm', 'check', workload('tasks-8.evl')],
  ];
  printHead(['Command', 'Way', 'Today', 'The release', 'Speed-up']);
  for (const [name, way, ...args] of rows) {
    const [today, before] = [
      await secondsOf([...programs[way][0], ...args]),
      await secondsOf([...programs[way][1], ...args]),
    ];
    printRow([name, way, duration(today), duration(before), `${round(before / today)}×`]);
  }
}

(process.argv[2] === 'release' ? printReleases : printWays)();
