// ./dev conform: holds evsim against real runtimes. docs/conformance.md describes the method.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { BROWSERS, goOffline } = require('../browser');
const { openBrowser } = require('./browsers');
const { generate } = require('./generate');
const { measure } = require('./measure');
const { NODES, installNode, openNode } = require('./nodes');
const { hasRecord, isScript } = require('./records');
const { measureRequests } = require('./requests');
const { measureScript } = require('./scripts');
const { Tally, summary } = require('./tally');

const USAGE = `usage: ./dev conform [OPTIONS] [FILE | FOLDER]...

Runs scenarios on real runtimes, and compares what they print with what evsim lists. With no file,
it takes the examples, the test scenarios and scripts, and generated scenarios.

  --on RUNTIME   ${[...NODES, ...BROWSERS].join(', ')}, or the path of a
                 Node binary. Repeat it for several; the default is all of those named
  --count N      generated scenarios for each runtime (1250 on a Node, 500 in a browser)
                 On a Node, a 25th as many scripts make requests to a server on the loopback
  --seconds S    takes no more of them on a runtime after that long
  --seed N       picks another set of them (1)
  --generated    leaves out the examples and the test scenarios
  --force N      tries to force the orders of N racy scenarios on each Node (100)
  --shrink S     seconds to spend on shrinking each disagreement (60)
  --record       adds what each script named printed to the .out file beside it
  --unusual      also shows each scenario whose commonest order is not that of \`run\`

Exits with 1 if a real order is missing or a target is missed, and with 2 if it cannot run.
`;

const root = path.join(__dirname, '../..');

/** Scenarios, and scripts that are named or have a record. @param {string} place @returns {string[]} */
function filesIn(place) {
  if (!fs.statSync(place).isDirectory()) return [path.relative('.', place)];
  const files = fs.readdirSync(place).map((name) => path.join(place, name));
  return files
    .filter((it) => fs.statSync(it).isDirectory() || it.endsWith('.evl') || hasRecord(it))
    .sort()
    .flatMap(filesIn);
}

/** Each runtime gets scenarios of its own. @param {string} seed @param {number} count @param {string} host */
function generated(seed, count, host) {
  return Array.from({ length: count }, (_, number) => ({
    name: `generated scenario ${seed}:${number}`,
    text: generate(`${seed}:${number}`, host),
  }));
}

/** @param {string} name */
async function open(name) {
  if (BROWSERS.includes(name)) return openBrowser(name);
  const runtime = await openNode(NODES.includes(name) ? await installNode(name) : name);
  if (typeof runtime === 'string') throw new Error(runtime);
  return runtime;
}

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      on: { type: 'string', multiple: true },
      count: { type: 'string' },
      seconds: { type: 'string' },
      seed: { type: 'string' },
      generated: { type: 'boolean' },
      force: { type: 'string' },
      shrink: { type: 'string' },
      record: { type: 'boolean' },
      unusual: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  /** @param {'count' | 'seconds' | 'seed' | 'force' | 'shrink'} name */
  const whole = (name) => {
    const text = values[name];
    if (text === undefined) return undefined;
    if (!/^\d{1,6}$/.test(text))
      throw new Error(`--${name} takes a whole number below a million, not "${text}"`);
    return Number(text);
  };
  const own = values.generated
    ? []
    : ['examples', 'tests/scenarios'].map((name) => path.join(root, name));
  return {
    wantsHelp: values.help,
    runtimes: values.on ?? [...NODES, ...BROWSERS],
    places: positionals.length > 0 ? positionals : own,
    count: whole('count') ?? (positionals.length > 0 ? 0 : undefined),
    seconds: whole('seconds') ?? Infinity,
    seed: whole('seed') ?? 1,
    limits: {
      racy: whole('force') ?? 100,
      shrinkMs: 1000 * (whole('shrink') ?? 60),
      tellsUnusual: values.unusual,
      records: values.record,
    },
  };
}

async function main() {
  const { wantsHelp, runtimes, places, count, seconds, seed, limits } = readOptions();
  if (wantsHelp) return void process.stdout.write(USAGE);
  for (const name of runtimes.filter((it) => NODES.includes(it))) await installNode(name);
  if (runtimes.includes('firefox')) goOffline();
  const files = places.flatMap(filesIn);
  const scripts = files.filter(isScript).map((name) => ({ name, text: '' }));
  const written = files
    .filter((name) => !isScript(name))
    .map((name) => ({ name, text: fs.readFileSync(name, 'utf8') }));
  /** @type {Tally[]} */
  const tallies = [];
  for (const name of runtimes) {
    const runtime = await open(name);
    try {
      /**
       * Returns how many it took in the time.
       * @param {string} kind @param {import('./measure').Scenario[]} scenarios @param {typeof measure} take
       */
      const takeAll = async (kind, scenarios, take, time = Infinity) => {
        if (scenarios.length === 0) return 0;
        console.error(`conform: ${runtime.name}, ${kind}: ${scenarios.length}`);
        const tally = new Tally(runtime, kind);
        tallies.push(tally);
        const deadline = Date.now() + 1000 * time;
        let taken = 0;
        while (taken < scenarios.length && Date.now() < deadline)
          await take(scenarios[taken++], tally, limits);
        return taken;
      };
      await takeAll('written', written, measure);
      await takeAll('scripts', scripts, measureScript);
      const size = count ?? (runtime.isBrowser ? 500 : 1250);
      const made = generated(`${seed}:${runtime.id}`, size, runtime.host);
      const taken = await takeAll('generated', made, measure, seconds);
      if (!runtime.isBrowser)
        await takeAll('requests', made.slice(0, Math.ceil(taken / 25)), measureRequests);
    } finally {
      await runtime.close();
    }
  }
  const { text, isMet } = summary(tallies);
  console.log(text);
  process.exitCode = isMet ? 0 : 1;
}

main().catch((error) => {
  console.error(`conform: ${error.message}`);
  process.exitCode = 2;
});
