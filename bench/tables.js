// What is measured. Each row checks that the output is right, and gives the cells after its name.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { measure, run, runOnce, saveInput } = require('./measure.js');
const { scenarios, scripts } = require('./sized.js');
const { timeViewer } = require('./viewer.js');

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {(signal: AbortSignal) => Promise<string[]>} cells
 * @property {number} [seconds] Its time limit, if the usual one is too short.
 *
 * @typedef {object} Table
 * @property {string} title
 * @property {string[]} headings Empty if the only row gives a whole table as its only cell.
 * @property {Row[]} rows
 *
 * @typedef {(size: number) => string} Sized
 */

const EVSIM = process.env.EVSIM ?? path.join(__dirname, '../build/evsim');
const SAMPLED_RUNS = 20_000;

/** @param {string} name */
const workload = (name) => path.join(__dirname, 'workloads', name);
/** @param {string[]} args */
const evsim = (...args) => [EVSIM, ...args, '--max-steps', '0'];

/** @param {number} number */
const round = (number) => Number(number.toPrecision(3)).toLocaleString('en-US');
/** @param {number} seconds */
const duration = (seconds) => (seconds < 1 ? `${round(seconds * 1000)} ms` : `${round(seconds)} s`);
/** @param {import('./measure.js').Measurement} measured */
const cost = ({ seconds, mebibytes }) => `${duration(seconds)}, ${round(mebibytes)} MiB`;

/**
 * The cells that compare two measurements: each, and how many times as long the second took.
 * @param {import('./measure.js').Measurement[]} pair
 */
const compare = ([first, second]) => [
  cost(first),
  cost(second),
  `${round(second.seconds / first.seconds)}×`,
];

/** @param {Sized} program */
const isScript = (program) => Object.values(scripts).includes(program);
/** @param {Sized} program */
const kindOf = (program) => (isScript(program) ? 'Script' : 'Scenario');

/**
 * @param {Sized} program
 * @param {number} size
 */
const save = (program, size) => saveInput(program(size), isScript(program) ? 'cjs' : 'evl');

/**
 * @param {string} name
 * @param {string} file Without its extension.
 * @returns {Row}
 */
function againstNode(name, file, host = 'node') {
  return {
    name,
    seconds: 40,
    async cells(signal) {
      const ours = await measure(evsim('run', workload(`${file}.evl`), '--host', host), signal);
      const peer = await measure(
        [process.execPath, '--no-warnings', workload(`${file}.js`)],
        signal,
      );
      assert.equal(ours.output, peer.output);
      return compare([ours, peer]);
    },
  };
}

/**
 * Both sides must find that the assertion holds: `check` says so by its exit status.
 * @param {number} tasks
 * @returns {Row}
 */
function againstSpin(tasks) {
  const spin = `spin -DN=${tasks} -a "$0" && cc -O2 -DSAFETY -o pan pan.c && ./pan -w21`;
  return {
    name: `\`check tasks-${tasks}\`; SPIN`,
    seconds: 60,
    async cells(signal) {
      const ours = await measure(evsim('check', workload(`tasks-${tasks}.evl`)), signal);
      const peer = await measure(['sh', '-c', spin, workload('tasks.pml')], signal);
      assert.match(peer.output, /errors: 0/);
      return compare([ours, peer]);
    },
  };
}

/**
 * @param {string} file
 * @param {'Scenario' | 'Script'} kind
 * @param {'FAIL' | 'ok'} mark What `check` must say.
 * @returns {Row}
 */
function verdict(file, kind, mark) {
  return {
    name: `\`check ${file}\``,
    async cells(signal) {
      const measured = await measure(evsim('check', workload(file)), signal, mark === 'ok' ? 0 : 1);
      return [kind, mark === 'ok' ? 'Proved' : 'Finds the fault', cost(measured)];
    },
  };
}

/**
 * @param {string} name
 * @param {string} kind
 * @param {() => string} input
 * @param {number} count Of its outcomes.
 * @param {string[]} args
 * @returns {Row}
 */
function exploration(name, kind, input, count, ...args) {
  return {
    name,
    async cells(signal) {
      const measured = await measure(
        evsim('explore', input(), '--format', 'json', ...args),
        signal,
      );
      const { complete, outcomes, states } = JSON.parse(measured.output);
      assert.deepEqual([complete, outcomes.length], [true, count]);
      return [kind, count.toLocaleString('en-US'), states.toLocaleString('en-US'), cost(measured)];
    },
  };
}

/**
 * @param {string} file A script.
 * @param {number} count Of its outcomes.
 * @param {string} host
 */
const exploreFile = (file, count, host) =>
  exploration(`\`${file}\`, ${host}`, 'Script', () => workload(file), count, '--host', host);

/**
 * @param {string} host
 * @param {string} window
 */
function fiveFetches(host, window) {
  const input = () => saveInput(`for (i of 1..5) { fetch(${window}).then { log i } }`);
  return exploration(
    `Five fetches of \`${window}\`, ${host}`,
    'Scenario',
    input,
    120,
    '--host',
    host,
  );
}

/** @returns {Row} */
function twoCores() {
  const command = evsim('check', workload('ten-independent-requests.js'), `--runs=${SAMPLED_RUNS}`);
  return {
    name: `\`check ten-independent-requests.js --runs ${SAMPLED_RUNS}\``,
    async cells(signal) {
      const two = await measure([...command, '-j', '2'], signal);
      const one = await measure([...command, '-j', '1'], signal);
      assert.equal(two.output, one.output);
      return compare([two, one]);
    },
  };
}

/**
 * Measures a program at a size, and at ten times that.
 * @param {typeof measure} how
 * @param {Sized} program
 * @param {number} size
 * @param {string[]} args
 * @param {AbortSignal} signal
 */
async function atTwoSizes(how, program, size, args, signal) {
  const pair = [];
  for (const n of [size, 10 * size]) {
    const measured = await how(evsim(...args, save(program, n)), signal);
    assert.ok(measured.output.includes(String(n)), `${n} was not printed`);
    pair.push(measured);
  }
  return pair;
}

/**
 * @param {string} name
 * @param {Sized} program
 * @param {number} size
 * @param {string[]} args
 * @returns {Row}
 */
function growth(name, program, size, ...args) {
  return {
    name,
    async cells(signal) {
      const pair = await atTwoSizes(measure, program, size, args, signal);
      return [kindOf(program), round(size), ...compare(pair)];
    },
  };
}

/**
 * @param {string} name
 * @param {number} size
 * @param {string[]} args
 * @returns {Row}
 */
function longRun(name, size, ...args) {
  return {
    name,
    async cells(signal) {
      const pair = await atTwoSizes(runOnce, scenarios.rounds, size, args, signal);
      return [round(size), ...pair.map(({ mebibytes }) => `${round(mebibytes)} MiB`)];
    },
  };
}

/** @type {Row} */
const viewer = {
  name: 'The viewer, in Chromium',
  async cells(signal) {
    const { callbacks, steps, openMs, stepMs } = await timeViewer(EVSIM, signal);
    return [round(callbacks), round(steps), duration(openMs / 1000), duration(stepMs / 1000)];
  },
};

/**
 * A table that a script of this folder prints whole.
 * @type {(title: string, name: string, seconds: number, script: string, ...args: string[]) => Table}
 */
function printedBy(title, name, seconds, script, ...args) {
  const command = [process.execPath, path.join(__dirname, script), ...args];
  const cells = async (/** @type {AbortSignal} */ signal) => [await run(command, signal)];
  return { title, headings: [], rows: [{ name, seconds, cells }] };
}

/** @type {Table[]} */
const tables = [
  {
    title: 'Scenarios against Node and SPIN',
    headings: ['Workload; peer', 'evsim', 'The peer', 'Speed-up'],
    rows: [
      againstNode('`puzzle`; Node', 'puzzle'),
      againstNode("A million `timers`, Node's rules; mock timers of node:test", 'timers'),
      againstNode("A million `timers`, a browser's rules; the same", 'timers', 'browser'),
      againstNode('Ten million `then`; Node', 'then'),
      againstNode('Ten million `await`; Node', 'await'),
      againstNode('A million `immediate`; Node', 'immediate'),
      againstSpin(8),
      againstSpin(10),
    ],
  },
  {
    title: 'Finding and proving',
    headings: ['Command', 'Kind', 'Result', 'Takes'],
    rows: [
      verdict('one-order-in-eleven.js', 'Script', 'FAIL'),
      verdict('token-refresh-10.evl', 'Script', 'FAIL'),
      verdict('ten-independent-requests.js', 'Script', 'ok'),
      verdict('token-refresh-5-fixed.evl', 'Script', 'ok'),
      verdict('token-refresh-10-as-scenario.evl', 'Scenario', 'ok'),
    ],
  },
  {
    title: 'Listing every outcome',
    headings: ['`explore`', 'Kind', 'Outcomes', 'States', 'Takes'],
    rows: [
      exploration('Eight independent requests', 'Script', () => save(scripts.requests, 8), 1),
      exploration('10,000 awaited sleeps', 'Script', () => save(scripts.sleeps, 10_000), 1),
      exploreFile('unused-clock-readings.cjs', 1, 'node'),
      exploreFile('two-intervals.js', 1, 'node'),
      exploreFile('fetches.js', 1680, 'browser'),
      exploreFile('fetches.js', 1680, 'node'),
      ...['browser', 'node'].flatMap((host) => [
        fiveFetches(host, '1ms..100ms'),
        fiveFetches(host, '1ms..100s'),
      ]),
    ],
  },
  {
    title: 'Sampling on two cores',
    headings: ['Command', '`-j 2`', '`-j 1`', 'Speed-up'],
    rows: [twoCores()],
  },
  printedBy('Races in real Node', 'races', 90, 'races.js'),
  printedBy('What everyOrder costs', 'library', 240, 'library.js'),
  printedBy('What evsim test costs', 'suite', 60, 'suite.js'),
  printedBy('Pasted JavaScript', 'playground', 60, 'playground.js'),
  printedBy('Sockets and servers', 'sockets', 120, 'sockets.js'),
  printedBy('Each way in', 'ways', 240, 'ways.js'),
  printedBy('Beside the last release', 'release', 240, 'ways.js', 'release'),
  {
    title: 'Growth',
    headings: ['Input', 'Kind', 'n', 'At n', 'At 10n', 'Time'],
    rows: [
      growth('`run`: source lines', scenarios.lines, 30_000, 'run'),
      growth('`run`: timers, node', scenarios.timers, 100_000, 'run', '--host', 'node'),
      growth('`run`: timers, browser', scenarios.timers, 100_000, 'run', '--host', 'browser'),
      growth('`run`: listeners', scenarios.listeners, 100_000, 'run'),
      growth('`trace`: timers, as text', scenarios.timers, 10_000, 'trace'),
      growth('`trace`: timers, as JSONL', scenarios.timers, 10_000, 'trace', '--format', 'jsonl'),
      growth('`explore`: reads one after another', scripts.reads, 160, 'explore'),
      growth('`explore`: equal timers, browser', scenarios.equalTimers, 10_000, 'explore'),
      growth(
        '`explore`: equal timers and a request',
        scenarios.equalTimersAndRequest,
        5,
        'explore',
      ),
    ],
  },
  {
    title: 'Memory of a long run',
    headings: ['Command', 'n rounds', 'At n', 'At 10n'],
    rows: [
      longRun('`run`: rounds, node', 300_000, 'run', '--host', 'node'),
      longRun('`run`: rounds, browser', 300_000, 'run', '--host', 'browser'),
      longRun('`trace`: rounds', 10_000, 'trace'),
    ],
  },
  {
    title: 'Viewing',
    headings: ['Page', 'Callbacks', 'Steps', 'Opens in', 'Slowest of 60 steps'],
    rows: [viewer],
  },
];

module.exports = { tables };
