// Schedules that the release at 4929efb printed, with -u2 and its newer letters, replay their runs.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, lines, needsQuickJs } = require('../harness/evsim');
const { nodeOf } = require('../harness/nodes');
const { needsWasm } = require('../harness/wasm');

const cwd = path.join(__dirname, '../released/4929efb');
const commands = require(`${cwd}/commands.json`);
const calls = require(`${cwd}/every-order.json`);
/** The one that the words were made on. */
const node = nodeOf(20);

test('the samples cover -u2 and each newer letter', () => {
  const words = commands.flatMap(({ runs }) => runs.map(({ schedule }) => schedule)).join();
  assert.match(words, /-u2/);
  for (const letter of 'vnxprko') assert.match(words, new RegExp(`-${letter}\\d+\\.\\d`));
});

for (const { args, runs } of commands) {
  test(args.join(' '), args.includes('--runtime') ? node.needed : needsQuickJs, () => {
    for (const { schedule, output } of runs) {
      const { stdout } = evsim(['run', '--schedule', schedule, ...args], '', {
        cwd,
        env: node.env,
      });
      assert.equal(stdout, lines(output), schedule);
    }
  });
}

/** It runs in a process of its own, and prints the log of each body. */
async function replayAll(root, options, isServed) {
  const { everyOrder } = require(root);
  const { bodies, listening } = isServed
    ? require('./served.cjs')
    : { bodies: require('./bodies.cjs') };
  const stored = require(isServed ? './served.json' : './every-order.json');
  await listening;
  const replays = {};
  for (const [name, { schedule }] of Object.entries(stored)) {
    let log;
    const body = (io) => bodies[name](io, (log = []));
    const error = await everyOrder(body, { ...options, schedule }).catch((error) => error);
    replays[name] = error.code === 'EVSIM_FAILED' ? { schedule: error.schedule, log } : `${error}`;
  }
  console.log(JSON.stringify(replays));
}

for (const [options, isServed] of [[{}], [{ late: 5 }], [{ faults: 0 }, true]]) {
  const skip = node.needed.skip || needsWasm().skip;
  test(
    `everyOrder's, with ${isServed ? 'servers and stubs' : JSON.stringify(options)}`,
    { skip },
    () => {
      const given = JSON.stringify([path.join(__dirname, '../..'), options, isServed]);
      const output = execFileSync(node.binary, ['-e', `(${replayAll})(...${given})`], { cwd });
      assert.deepEqual(JSON.parse(output), isServed ? require(`${cwd}/served.json`) : calls);
    },
  );
}
