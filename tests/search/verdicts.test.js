// What a verdict assumed, and the ways in which one could pass what really fails.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, fileWith, folderWith, needsQuickJs, printed } = require('../harness/evsim');

const explore = (file, ...options) =>
  JSON.parse(printed(['explore', '--format', 'json', ...options, file]));

/** A scenario on Node that names a script. */
function scenarioFor(code, claims, name = 'a.cjs') {
  const folder = folderWith({ [name]: code, 'a.evl': `host node\nscript "${name}"\n${claims}\n` });
  return path.join(folder, 'a.evl');
}

for (const [name, text, kinds] of [
  ['a.evl', 'host node\nqueueMicrotask { log 1 }\nsetImmediate { log 2 }', []],
  ['a.evl', 'log 1', ['host']],
  ['a.evl', 'host node\nsetTimeout(5) {}', ['jitter']],
  ['a.evl', 'host node\nlog 1\nexpect "1" within 1ms', ['jitter']],
  ['a.evl', 'host node\nlog now()', ['jitter', 'clock']],
  ['a.evl', 'host node\nif (choose(false, true)) { fetch() }', ['jitter', 'network']],
  ['a.evl', 'host node\nif (false) { fetch(); log now() }', []],
  ['a.cjs', "require('fs').stat('.', () => {})", ['jitter', 'disk']],
  ['a.cjs', 'Math.random()', ['random']],
  ['a.cjs', 'Date.now()', ['jitter', 'clock']],
]) {
  const isScript = name.endsWith('js');
  test(`${JSON.stringify(text)} assumes [${kinds}]`, isScript ? needsQuickJs : {}, () => {
    const { assumes } = explore(fileWith(name, text), ...(isScript ? ['--host', 'node'] : []));
    assert.deepEqual(
      assumes.map((it) => it.kind),
      kinds,
    );
  });
}

test('a request that can fail and has its `network` line is no assumption', needsQuickJs, () => {
  const kinds = (route) =>
    explore(scenarioFor("fetch('/a').catch(() => {})", route)).assumes.map((it) => it.kind);
  assert.deepEqual(kinds('network "/a" "x" or fails'), ['jitter']);
  assert.deepEqual(kinds('network "/a" "x"'), ['jitter', 'network']);
  assert.deepEqual(kinds('faults 1'), ['jitter', 'network']);
});

for (const format of ['text', 'tap', 'junit']) {
  test(`a pass in ${format} says what it assumed, and what widens that`, () => {
    const report = printed(
      ['check', '--format', format, '-'],
      'fetch().then { log 1 }\nexpect "1"',
    );
    assert.match(report, /assumes: .*--jitter[^]*--faults[^]*--host/);
  });
}

test('a log that cannot be, and a comparison, say what they assumed', () => {
  const file = fileWith('a.evl', 'fetch().catch { log "failed" }');
  assert.match(
    printed(['match', file, '-'], 'failed\n', 1),
    /^assumes: no request fails .*--host/m,
  );
  printed(['match', '--faults', '1', file, '-'], 'failed\n');
  assert.match(printed(['compare', file, file]), /--faults[^]*--host/);
  assert.match(printed(['compare', file]), /^assumes: .*\(--faults\)\nThe usual/m);
});

test('nothing is called complete or guaranteed after a random draw', needsQuickJs, () => {
  const file = fileWith('a.cjs', "Math.random(); console.log('a'); console.log('b')");
  assert.doesNotMatch(printed(['explore', file]), /is complete/);
  assert.doesNotMatch(printed(['why', file, 'a', 'b']), /whatever the timing\./);
  assert.doesNotMatch(printed(['check', '--margin', file]), /no stall breaks it$/m);
});

const inOneOrder = (deed) =>
  `let ready; setTimeout(() => (ready = true)); setImmediate(() => ready || (${deed}));`;

test('an exit code tells outcomes apart', needsQuickJs, () => {
  const { outcomes } = explore(scenarioFor(inOneOrder('process.exitCode = 258'), ''));
  assert.deepEqual(
    outcomes.map((it) => it.exitCode),
    [0, 2],
  );
});

for (const [code, claims, status] of [
  [inOneOrder('process.exit(3)'), '', 1],
  [inOneOrder('process.exitCode = 3'), '', 1],
  [inOneOrder('process.exit(3)'), 'expect sometimes exit 3', 0],
  [inOneOrder('process.exit(3)'), 'expect sometimes not exit 0', 0],
  [inOneOrder('process.exit(3)'), 'expect sometimes exit 0', 1],
  [inOneOrder('process.exit(3)'), 'expect sometimes not exit 3', 1],
  [inOneOrder('process.exit(3)'), 'expect never exit 4', 1],
  [inOneOrder('process.exit(3)'), 'expect never crashed', 1],
  [`${inOneOrder('process.exit(3)')} process.exitCode = 4`, 'expect sometimes exit 3', 1],
  ['process.exitCode = 1; process.exitCode = 0', '', 0],
  ['process.exit(256)', '', 0],
  ['process.on("exit", () => (process.exitCode = 1))', '', 1],
  ['process.exitCode = 1; setInterval(() => {}, 5)', 'until 20ms\nexpect never exit 1', 1],
  ['throw 1', 'expect crashed', 0],
  ['await new Promise(() => {})', '', 1],
  ['await new Promise(() => {})', 'expect stuck', 0],
]) {
  test(`check exits ${status} for ${code} with ${JSON.stringify(claims)}`, needsQuickJs, () => {
    printed(['check', scenarioFor(code, claims, 'a.mjs')], '', status);
  });
}

test("a scenario's own exit code fails nothing", () => {
  assert.match(printed(['check', '-'], 'host node\nexit(1)'), /^none/);
});

test('a script whose asserts hold is ok', needsQuickJs, () => {
  const report = printed(['check', fileWith('a.cjs', "require('assert')(true)")]);
  assert.match(report, /^ok .*no run fails an assert[^]*1 claim held/);
});

const counting = (deed) =>
  `host node\nlet n = 0\nlet t = setInterval(10) { n += 1 }\nsetTimeout(35) { clearInterval(t); ${deed} }\n`;

for (const [what, text] of Object.entries({
  'an assert': counting('assert(n == 3)'),
  'a crash': counting('if (n != 3) { throw "short" }'),
  'a crash beside a claim': `${counting('log "end"; if (n != 3) { throw "short" }')}expect "end"`,
})) {
  for (const format of ['text', 'tap', 'junit']) {
    test(`--margin covers ${what}, in ${format}`, () => {
      const report = printed(['check', '--margin', '--format', format, '-'], text);
      assert.match(report, /a stall of 3 ms breaks it/);
      printed(['check', '--jitter', '2', '-'], text, 0);
      printed(['check', '--jitter', '3', '-'], text, 1);
    });
  }
}

test('--strict makes a warning fail, in every format', () => {
  const text = 'log "saved"\nexpect never "svaed"';
  const check = (format) => printed(['check', '--strict', '--format', format, '-'], text, 1);
  printed(['check', '-'], text, 0);
  assert.match(check('text'), /^FAIL[^]*did you mean "saved"/);
  assert.match(check('tap'), /^not ok .*--strict/m);
  assert.match(check('junit'), /failures="1"[^]*did you mean/);
  printed(['check', '--strict', '-'], 'log "saved"\nexpect "saved"', 0);
});

test('a typo in a `never` about a script is a warning too', needsQuickJs, () => {
  const check = (claim, status) =>
    printed(['check', '--strict', scenarioFor('console.log("saved", 1)', claim)], '', status);
  assert.match(check('expect never "svaed 1"', 1), /did you mean `saved`/);
  check('expect never "saved 2"', 0);
  check('expect never "TypeError"', 0);
});

test('check says which scripts in a folder it passed over', needsQuickJs, () => {
  const loaded = {
    'a.evl': 'host node\nscript "a.cjs"',
    'a.cjs': 'require("./b.cjs")',
    'b.cjs': '',
  };
  assert.equal(evsim(['check', folderWith(loaded)]).stderr, '');
  const folder = folderWith({ ...loaded, 'lib/c.js': 'throw 1' });
  assert.match(evsim(['check', folder]).stderr, /passed over 1 script .*lib\/c\.js/);
  assert.doesNotMatch(evsim(['check', folder, `${folder}/lib/c.js`]).stderr, /passed over/);
});

test('--paints tells outcomes apart by what the user saw, and by nothing else', () => {
  const text = `element a\nelement b\na.textContent = "Busy"
setTimeout(0) { a.textContent = "Done"; b.textContent = "1" }\nsetTimeout(50) { requestAnimationFrame {} }`;
  const file = fileWith('a.evl', text);
  const seen = ({ paints }) => paints.map((it) => `${it.frame} ${it.element} ${it.text}`).join();
  assert.equal(explore(file).outcomes.length, 1);
  assert.deepEqual(explore(file, '--paints').outcomes.map(seen), [
    '1 a Done,1 b 1',
    '1 a Busy,2 a Done,2 b 1',
  ]);
});
