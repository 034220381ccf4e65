// Exported files on the installed Node: a quick, seeded slice of `./dev conform`.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { generate } = require('../tools/conform/generate');
const { force, judge, observe, prepare } = require('../tools/conform/judge');
const { openNode } = require('../tools/conform/nodes');
const { shrink } = require('../tools/conform/shrink');
const { fileWith, lines, printed } = require('./harness/evsim');

const SLICE = 40;

/** A test that needs the installed Node to be one that evsim has a host for. */
function testOnNode(name, body) {
  test(name, async (context) => {
    const node = await openNode(process.execPath);
    if (typeof node === 'string') context.skip(node);
    else await body(node);
  });
}

testOnNode(`${SLICE} generated scenarios print orders that evsim accounts for`, async (node) => {
  for (let number = 0; number < SLICE; number++) {
    const trial = await prepare(generate(`slice:${number}`, node.host), node);
    const { output, verdict } = await observe(trial);
    assert.notEqual(verdict, 'missed', `${trial.text}\n${output}`);
  }
});

testOnNode('an order that needs a stall is forced', async (node) => {
  const text =
    'jitter 30\nsetTimeout(20) { log "late" }\nsetTimeout(1) { setTimeout(2) { log "early" } }';
  const { outcomes } = JSON.parse(
    printed(['explore', '--format', 'json', '--host', node.host, '-'], text),
  );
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
