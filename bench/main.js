// usage: ./dev bench [NAME...]
//
// Prints Markdown tables of evsim's speed and memory. A NAME picks the rows whose names contain
// it. A wrong output is an error; a missed target is only reported, since machines differ.
'use strict';
const assert = require('node:assert/strict');
const os = require('node:os');
const path = require('node:path');
const { timeViewer } = require('./viewer.js');
const { measure, runOnce, saveScenario } = require('./measure.js');

/** @typedef {import('./measure.js').Measurement} Measurement */
/** @typedef {{name: string, cells: () => string[] | Promise<string[]>}} Row */

const EVSIM = process.env.EVSIM ?? path.join(__dirname, '../build/evsim');

/** @param {string} name */
const workload = (name) => path.join(__dirname, 'workloads', name);
/** @param {string[]} args */
const evsim = (...args) => [EVSIM, ...args, '--max-steps', '0'];

/** @param {number} number */
const round = (number) => Number(number.toPrecision(3)).toLocaleString('en-US');
/** @param {Measurement} run */
const cost = (run) => `${round(run.seconds * 1000)} ms, ${round(run.mebibytes)} MiB`;
/** @param {boolean} holds */
const verdict = (holds) => (holds ? 'met' : 'MISSED');

/**
 * @typedef {object} Target
 * @property {number} speedup The least ratio of the peer's time to evsim's.
 * @property {number | 'peer'} [memory] What evsim must stay under, in MiB.
 */

/**
 * @param {Measurement} ours
 * @param {Measurement} peer
 * @param {Target} target
 */
function judge(ours, peer, { speedup, memory = Infinity }) {
  const ratio = peer.seconds / ours.seconds;
  const ceiling = memory === 'peer' ? peer.mebibytes : memory;
  const memoryTarget = memory === 'peer' ? ', less memory' : `, under ${memory} MiB`;
  return [
    cost(ours),
    cost(peer),
    `${round(ratio)}x`,
    `${speedup}x${memory === Infinity ? '' : memoryTarget}`,
    verdict(ratio >= speedup && ours.mebibytes < ceiling),
  ];
}

/**
 * @param {string} name
 * @param {string} host
 * @param {Target} target
 * @returns {Row}
 */
function againstNode(name, host, target) {
  const cells = () => {
    const ours = measure(evsim('run', workload(`${name}.evl`), '--host', host));
    const peer = measure([process.execPath, '--no-warnings', workload(`${name}.js`)]);
    assert.equal(ours.output, peer.output);
    return judge(ours, peer, target);
  };
  return { name: `${name} (${host})`, cells };
}

/**
 * Both sides must find that the assertion holds: `check` says so by its exit status.
 * @param {number} tasks
 * @param {Target} target
 * @returns {Row}
 */
function againstSpin(tasks, target) {
  const cells = () => {
    const spin = `spin -DN=${tasks} -a "$0" && cc -O2 -DSAFETY -o pan pan.c && ./pan -w21`;
    const ours = measure(evsim('check', workload(`tasks-${tasks}.evl`)));
    const peer = measure(['sh', '-c', spin, workload('tasks.pml')]);
    assert.match(peer.output, /errors: 0/);
    return judge(ours, peer, target);
  };
  return { name: `check tasks-${tasks}`, cells };
}

/**
 * @param {string} host
 * @returns {Row}
 */
function javaScriptSearch(host) {
  const cells = () => {
    const script = [workload('fetches.js'), '--host', host];
    const run = measure(evsim('explore', ...script, '--format', 'json'));
    const { complete, outcomes } = JSON.parse(run.output);
    assert.deepEqual([complete, outcomes.length], [true, 1680]);
    // Each order takes a schedule at least, so this rate is a lower bound on theirs.
    const rate = outcomes.length / measure(evsim('check', ...script)).seconds;
    const isMet = run.seconds <= 2 && rate >= 2000;
    return [cost(run), round(rate), '2 s; 2,000 a second', verdict(isMet)];
  };
  return { name: `fetches.js (${host})`, cells };
}

/** Scenarios of a given size. Each prints that size. */
const sized = {
  /** @param {number} size */
  lines: (size) =>
    'let v0 = 0\n' +
    Array.from({ length: size }, (_, i) => `let v${i + 1} = v${i} + 1\n`).join('') +
    `log v${size}\n`,
  /** @param {number} size */
  timers: (size) => `
    let n = 0
    for (i of 1..${size}) { setTimeout((i * 7919) % ${size}) { n += 1 } }
    setTimeout(${2 * size}) { log n }`,
  /** @param {number} size */
  listeners: (size) => `
    element button
    let n = 0
    repeat (${size}) { button.addEventListener("click") { n += 1 } }
    button.click()
    log n`,
  /** Each round leaves a list, a string, a promise and a cleared timer behind.
   * @param {number} size */
  rounds: (size) => `
    async {
      let n = 0
      while (n < ${size}) {
        let guard = setTimeout(1h) { log "late" }
        await Promise.all([sleep(1), "round \${n}"])
        clearTimeout(guard)
        n += 1
      }
      log n
    }`,
};

/**
 * Measures a scenario at two sizes.
 * @template {{output: string}} Result
 * @param {(command: string[]) => Result} run
 * @param {(size: number) => string} scenario
 * @param {number[]} sizes
 * @param {string[]} args
 */
function atSizes(run, scenario, sizes, args) {
  return sizes.map((size) => {
    const result = run(evsim(...args, saveScenario(scenario(size))));
    assert.ok(result.output.includes(String(size)), `${size} was not printed`);
    return result;
  });
}

/**
 * @param {string} name
 * @param {(size: number) => string} scenario
 * @param {number} size
 * @param {string[]} args
 * @returns {Row}
 */
function scaling(name, scenario, size, ...args) {
  const cells = () => {
    const [small, large] = atSizes(measure, scenario, [size, 10 * size], args);
    const ratio = large.seconds / small.seconds;
    return [round(size), cost(small), cost(large), `${round(ratio)}x`, verdict(ratio <= 15)];
  };
  return { name: `scaling: ${name}`, cells };
}

/**
 * @param {string} name
 * @param {number} size
 * @param {string[]} args
 * @returns {Row}
 */
function longRun(name, size, ...args) {
  const cells = () => {
    const runs = atSizes(runOnce, sized.rounds, [size, 10 * size], args);
    const [short, long] = runs.map((run) => run.mebibytes);
    return [round(size), `${round(short)} MiB`, `${round(long)} MiB`, verdict(long < short + 2)];
  };
  return { name: `memory: ${name}`, cells };
}

/**
 * Five fetches, with a window a thousand times as wide.
 * @param {string} host
 * @returns {Row}
 */
function wideWindows(host) {
  const cells = () => {
    const [narrow, wide] = ['100ms', '100s'].map((end) => {
      const file = saveScenario(`for (i of 1..5) { fetch(1ms..${end}).then { log i } }`);
      const run = measure(evsim('explore', file, '--host', host, '--format', 'json'));
      assert.equal(JSON.parse(run.output).outcomes.length, 120);
      return run;
    });
    const ratio = wide.seconds / narrow.seconds;
    return [cost(narrow), cost(wide), `${round(ratio)}x`, verdict(ratio <= 2)];
  };
  return { name: `five fetches (${host})`, cells };
}

/** @returns {Row} */
function viewer() {
  const cells = async () => {
    const { callbacks, steps, openMs, stepMs } = await timeViewer(EVSIM);
    const times = [openMs, stepMs].map((ms) => `${round(ms)} ms`);
    return [round(callbacks), round(steps), ...times, verdict(openMs <= 2000 && stepMs <= 100)];
  };
  return { name: 'viewer', cells };
}

const tables = [
  {
    headings: ['Workload', 'evsim', 'Peer', 'Speed-up', 'Target', 'Result'],
    rows: [
      againstNode('puzzle', 'node', { speedup: 20 }),
      againstNode('timers', 'node', { speedup: 8, memory: 'peer' }),
      againstNode('timers', 'browser', { speedup: 8, memory: 'peer' }),
      againstNode('then', 'node', { speedup: 1, memory: 16 }),
      againstNode('await', 'node', { speedup: 1, memory: 16 }),
      againstNode('immediate', 'node', { speedup: 10, memory: 16 }),
      againstSpin(8, { speedup: 1 }),
      againstSpin(10, { speedup: 0.2, memory: 1024 }),
    ],
  },
  {
    headings: ['1,680 orders', 'explore', 'Orders that check tries a second', 'Target', 'Result'],
    rows: [javaScriptSearch('browser'), javaScriptSearch('node')],
  },
  {
    headings: ['120 orders', '1ms..100ms', '1ms..100s', 'Time ratio', 'At most 2x'],
    rows: [wideWindows('browser'), wideWindows('node')],
  },
  {
    headings: ['Page', 'Callbacks', 'Steps', 'Opens in', 'Slowest step', 'Within 2 s and 100 ms'],
    rows: [viewer()],
  },
  {
    headings: ['Input', 'n', 'At n', 'At 10n', 'Time ratio', 'At most 15x'],
    rows: [
      scaling('source lines', sized.lines, 30_000, 'run'),
      scaling('timers (node)', sized.timers, 100_000, 'run', '--host', 'node'),
      scaling('timers (browser)', sized.timers, 100_000, 'run', '--host', 'browser'),
      scaling('listeners', sized.listeners, 100_000, 'run'),
      scaling('text trace of timers', sized.timers, 10_000, 'trace'),
      scaling('jsonl trace of timers', sized.timers, 10_000, 'trace', '--format', 'jsonl'),
    ],
  },
  {
    headings: ['Long run', 'n rounds', 'At n', 'At 10n', 'Grows under 2 MiB'],
    rows: [
      longRun('run (node)', 300_000, 'run', '--host', 'node'),
      longRun('run (browser)', 300_000, 'run', '--host', 'browser'),
      longRun('text trace', 10_000, 'trace'),
    ],
  },
];

/** @param {string[]} cells */
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

async function main() {
  const names = process.argv.slice(2);
  /** @param {Row} row */
  const isWanted = (row) => names.length === 0 || names.some((name) => row.name.includes(name));
  const all = tables.flatMap((table) => table.rows);
  if (!all.some(isWanted)) {
    console.error(`no benchmark matches; there are:\n${all.map((row) => row.name).join('\n')}`);
    process.exit(2);
  }
  console.log(`${os.cpus().length} x ${os.cpus()[0].model}, Node ${process.version}`);
  for (const { headings, rows } of tables.filter((table) => table.rows.some(isWanted))) {
    console.log();
    printRow(headings);
    printRow(headings.map(() => '---'));
    for (const row of rows.filter(isWanted)) {
      try {
        printRow([row.name, ...(await row.cells())]);
      } catch (error) {
        printRow([row.name, 'FAILED']);
        console.error(String(error).slice(0, 2000));
        process.exitCode = 1;
      }
    }
  }
}

main();
