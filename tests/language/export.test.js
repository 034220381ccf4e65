// Exported files on the installed Node: a quick, seeded slice of `./dev conform`.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { openBrowser } = require('../../tools/conform/browsers');
const { explore } = require('../../tools/conform/evsim');
const { generate } = require('../../tools/conform/generate');
const { force, judge, observe, prepare } = require('../../tools/conform/judge');
const { openNode } = require('../../tools/conform/nodes');
const { measureRequests } = require('../../tools/conform/requests');
const { shrink } = require('../../tools/conform/shrink');
const { Tally } = require('../../tools/conform/tally');
const { fileWith, lines, needsCommand, printed } = require('../harness/evsim');

const SLICE = 40;
const LEAST_LISTED = 30;
const TRIES = 3;

/** A test that needs the installed Node to be one that evsim has a host for. */
function testOnNode(name, body) {
  test(name, async (context) => {
    const node = await openNode(process.execPath);
    if (typeof node === 'string') context.skip(node);
    else await body(node);
  });
}

/** The outcomes of a scenario on a runtime, the usual one first. */
const outcomesOf = async (text, runtime) => (await explore(text, runtime.host)).outcomes;

// A busy machine stalls real runs, so a scenario gets a few tries to print an order that is listed.
testOnNode(
  `of ${SLICE} generated scenarios, ${LEAST_LISTED} print a listed order`,
  async (node) => {
    const unlisted = [];
    for (let number = 0; number < SLICE; number++) {
      const trial = await prepare(generate(`slice:${number}`, node.host), node);
      let seen;
      for (let tries = 0; tries < TRIES && seen?.verdict !== 'listed'; tries++) {
        seen = await observe(trial);
        assert.notEqual(seen.verdict, 'missed', `${trial.text}\n${seen.output}`);
      }
      if (seen.verdict !== 'listed') unlisted.push(`${number}: ${seen.verdict}`);
    }
    assert.ok(SLICE - unlisted.length >= LEAST_LISTED, unlisted.join(', '));
  },
);

testOnNode('real requests end as `network` lines and `faults` allow', async (node) => {
  const tally = new Tally(node, 'requests');
  for (let number = 0; number < 6; number++)
    await measureRequests({ name: `slice:${number}` }, tally);
  assert.equal(tally.verdicts.listed, 6);
});

const CHANCY = `faults 1
  fetch(5).catch { e => log "first", e }.then {
    log "chose", choose("a", "b")
    fetch(5).then({ log "done" }, { e => log "second", e; EXIT })
  }`;

/** Forces each outcome in turn, and returns how many there were. */
async function forceAll(text, runtime) {
  const [trial, outcomes] = [await prepare(text, runtime), await outcomesOf(text, runtime)];
  for (const outcome of outcomes) assert.ok((await force(trial, outcome)) > 0, outcome.schedule);
  return outcomes.length;
}

testOnNode('choices, faults and exit codes are forced on Node', async (node) => {
  assert.equal(await forceAll(CHANCY.replace('EXIT', 'exit(choose(3, 4))'), node), 8);
});

test('choices and faults are forced in Chromium', needsCommand('chromium'), async (context) => {
  const chromium = await openBrowser('chromium');
  context.after(() => chromium.close());
  assert.equal(await forceAll(CHANCY.replace('EXIT', ''), chromium), 6);
});

testOnNode('an exit code that no schedule gives counts as missed', async (node) => {
  const trial = await prepare('setTimeout(0) { exit(2) }', node);
  assert.equal((await observe(trial)).verdict, 'listed');
  assert.equal((await observe({ ...trial, code: 'process.exit(3)' })).verdict, 'missed');
});

testOnNode('an order that needs a stall is forced', async (node) => {
  const text =
    'jitter 30\nsetTimeout(20) { log "late" }\nsetTimeout(1) { setTimeout(2) { log "early" } }';
  const outcomes = await outcomesOf(text, node);
  assert.deepEqual(outcomes[1].output, ['late', 'early']);
  assert.ok((await force(await prepare(text, node), outcomes[1])) > 0);
});

testOnNode('an async close callback that throws is a rejection', async (node) => {
  const text = 'on("unhandledRejection") { e => log "rejected", e }\nonClose async { throw 1 }';
  assert.equal((await observe(await prepare(text, node))).output, 'rejected 1\n');
});

test('an order that no schedule prints counts as missed', async () => {
  const text = 'nextTick { log "tick" }\nqueueMicrotask { log "micro" }';
  assert.equal(await judge(text, 'node', 'tick\nmicro\n'), 'listed');
  assert.equal(await judge(text, 'node', 'micro\ntick\n'), 'missed');
});

test('a disagreement shrinks to what causes it', async () => {
  const text =
    'host node\nlog 1\nsetTimeout(1) {\n  log 2\n  nextTick {\n    log "fault"\n  }\n}\n';
  assert.equal(await shrink(text, async (it) => it.includes('fault')), 'host node\nlog "fault"\n');
});

test('strings and names stay data', () => {
  const texts = [
    '</script><!--',
    '`${process.exit(3)}`',
    "'; throw 1; '",
    '*/ \\ \u2028 %s %%',
    '\u0001',
  ];
  const literal = (text) => JSON.stringify(text).replace('${', '\\${');
  const scenario = `host node
    let console = 1; let require = 2; let undefined_ = 3; let eval = 4; let arguments = 5
    log console, require, undefined_, eval, arguments
    ${lines(texts.map((text) => `log ${literal(text)}`))}`;
  const file = fileWith('a\nprocess.exit(4)\u2028.evl', scenario);
  const real = execFileSync(process.execPath, [fileWith('a.cjs', printed(['export', file]))]);
  assert.equal(String(real), lines(['1 2 3 4 5', ...texts]));
});

test("a browser's pick among sources is not forced, and the export says so", () => {
  const text = 'host browser\nsetTimeout(0) { log "timer" }\npostMessage { log "message" }';
  const { outcomes } = JSON.parse(printed(['explore', '--format', 'json', '-'], text));
  assert.match(
    printed(['export', '--schedule', outcomes[1].schedule, '-'], text),
    /^\/\/ Note: .*cannot/m,
  );
});
