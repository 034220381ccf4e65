// Sampling finds what depth-first search would miss, proves nothing, and can be repeated.
'use strict';
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { evsim, fileWith, needsQuickJs, printed, program } = require('../harness/evsim');

/** The schedule of the first failure, which must fail again when it is replayed. */
function failure(file, options = []) {
  const report = printed(['check', ...options, file], '', 1);
  const [, schedule] = /^replay: .*--schedule (\S+)/m.exec(report);
  assert.equal(evsim(['run', '--schedule', schedule, file]).status, 1, report);
  return { report, departures: schedule.split('-').filter((it) => it.includes('.')) };
}

// Depth-first search permutes the end of a run, and each of these needs its start changed.
const FIRST_THREE_LATE = `let ended = 0
let late = 0
for (i of 1..14) { fetch().then { ended += 1; if (i <= 3 && ended > 8) { late += 1 }; assert(late < 3) } }`;

for (const host of ['node', 'browser']) {
  test(`three late replies among fourteen are found on ${host}, and only they are told`, () => {
    const file = fileWith('late.evl', `host ${host}\n${FIRST_THREE_LATE}`);
    const { report, departures } = failure(file, ['--runs', '300']);
    assert.equal(departures.length, 3, report);
    assert.match(report, /the (first|second|third) fetch \(line 4\) answered after the \w+ fetch/);
  });
}

test('a search that is cut short has sampled first', () => {
  failure(fileWith('late.evl', FIRST_THREE_LATE), ['--max-states', '10']);
});

test('a request that loses to a timer is told by that timer', () => {
  const text = 'let done = false\nfetch().then { done = true }\nsetTimeout(30s) { assert(done) }';
  const { report } = failure(fileWith('slow.evl', text), ['--runs', '50']);
  assert.match(
    report,
    /because fetch \(line 2\) was still under way when setTimeout \(line 3\) fired/,
  );
});

test('values, stalls and faults are sampled too', () => {
  const text = `host node
faults 1
let n = 0
fetch().catch { n += 1 }
if (choose(false, false, true)) { n += 1 }
let fired = false
setTimeout(0) { fired = true }
setImmediate { if (!fired) { n += 1 } }
setTimeout(1s) { assert(n < 3) }`;
  const { departures } = failure(fileWith('all.evl', text), ['--runs', '1000']);
  assert.deepEqual(departures.map((it) => it[0]).sort(), ['s', 'v', 'x']);
});

test('a request and its retries fail together, among many and after a backoff', () => {
  const text = `faults 3
async function load(i) {
  for (attempt of 1..3) { try { await fetch(); return } catch (e) { await sleep(100) } }
  assert(i != 37)
}
for (i of 1..40) { load(i) }`;
  const { departures } = failure(fileWith('retry.evl', text), ['--runs', '210']);
  assert.equal(departures.filter((it) => it[0] === 'x').length, 3);
});

test('the same holds of a script, whose requests fail before they are made', needsQuickJs, () => {
  const code = `const load = (i) => fetch('/' + i).catch(() => fetch('/' + i)).catch(() => require('assert')(i !== 37));
    for (let i = 0; i < 40; i++) load(i)`;
  failure(fileWith('a.cjs', code), ['--faults', '2', '--runs', '210']);
});

test('a failure that the search finds by many short waits is told by few', () => {
  const text = `host node
let closed = false
let late = 0
async { repeat (20) { await fetch(); if (closed) { late += 1 } }; assert(late == 0) }
setTimeout(997) { closed = true; setTimeout(5) { closed = false } }`;
  const { report, departures } = failure(fileWith('window.evl', text));
  assert.ok(departures.length <= 3, report);
});

for (const [name, [letter, code]] of Object.entries({
  'a random delay': [
    'r',
    'let ok; setTimeout(() => (ok = true), Math.random() * 100); setTimeout(() => assert(ok), 90)',
  ],
  'a branch that one run in ten thousand takes': ['r', 'assert(Math.random() > 0.0001)'],
  'a timer that measures one short': [
    'k',
    'const t = Date.now(); setTimeout(() => assert(Date.now() - t >= 10), 10)',
  ],
  'a timer that performance.now measures a fraction short': [
    'k',
    'const t = performance.now(); setTimeout(() => assert(performance.now() - t >= 10), 10)',
  ],
  'a tick between two readings': ['k', 'assert.equal(Date.now(), Date.now())'],
  'a number that only an unusual order draws': [
    'r',
    'let late; setTimeout(() => (late = true)); setImmediate(() => late || assert(Math.random() < 0.99))',
  ],
})) {
  test(`${name} fails a script that is small enough to exhaust`, needsQuickJs, () => {
    const { departures } = failure(fileWith('a.cjs', `const assert = require('assert');\n${code}`));
    assert.equal(departures.at(-1)[0], letter);
  });
}

test('performance.now never finds a timer a whole millisecond short', needsQuickJs, () => {
  const code = `const start = performance.now();
    setTimeout(() => require('assert')(performance.now() - start > 9), 10)`;
  printed(['check', fileWith('a.cjs', code)]);
});

test('sampled numbers do not repeat, and the date does not run back', needsQuickJs, () => {
  const code = `const assert = require('assert');
    assert.equal(new Set(Array.from({ length: 50 }, Math.random)).size, 50);
    const dates = Array.from({ length: 3 }, Date.now);
    assert(dates[0] <= dates[1] && dates[1] <= dates[2] && dates[2] - dates[0] <= 2)`;
  printed(['check', fileWith('a.cjs', code)]);
});

const WIDE = 'for (i of 1..30) { fetch().then { log i } }\n';

test('--runs never reads as a proof', () => {
  const check = (...options) =>
    printed(['check', '--runs', '40', ...options, '-'], `${WIDE}expect "1"`);
  assert.match(check(), /^tried -: no failure in 40 sampled runs on browser, which is no proof$/m);
  assert.doesNotMatch(check(), /^ok|held/m);
  assert.match(check('--format', 'tap'), /^ok 1 .*\(tried, not proved\)$/m);
  assert.match(check('--format', 'junit'), /tried: no failure in 40 sampled runs/);
});

test('a `sometimes` that no sample shows is open, not false', () => {
  const text = `${WIDE}expect sometimes "31"`;
  assert.match(printed(['check', '--runs', '5', '-'], text, 3), /^OPEN/);
});

test('a run that never ends is not counted as tried', () => {
  assert.match(
    printed(['check', '--runs', '5', '--max-steps', '9999', '-'], 'setInterval(5) {}', 3),
    /add `until`/,
  );
});

test('explore --runs lists what it saw, the same each time unless the seed differs', () => {
  const explore = (...options) =>
    JSON.parse(printed(['explore', '--format', 'json', '--runs', '12', ...options, '-'], WIDE));
  const list = explore();
  assert.deepEqual([list.complete, list.runs], [false, 12]);
  assert.ok(list.outcomes.length > 6);
  for (const { output, schedule } of list.outcomes) {
    assert.equal(printed(['run', '--schedule', schedule, '-'], WIDE), `${output.join('\n')}\n`);
  }
  assert.deepEqual(explore(), list);
  assert.notDeepEqual(explore('--seed', '1').outcomes, list.outcomes);
});

// These fail about once in some thousands of runs, long after the threads have started.
for (const [name, text, needs] of [
  [
    'rare.evl',
    'let n = 0\nrepeat (4) { n = n * 6 + choose(0, 1, 2, 3, 4, 5) }\nassert(n != 1000)',
    {},
  ],
  ['rare.cjs', "require('assert').notEqual(Math.floor(Math.random() * 1500), 700)", needsQuickJs],
]) {
  test(`${name} gives the same report on any number of cores`, needs, () => {
    const file = fileWith(name, text);
    assert.match(printed(['check', '--runs', '300', file]), /^tried/);
    const [one, three] = ['1', '3'].map((jobs) => failure(file, ['--runs', '1e6', '-j', jobs]));
    assert.deepEqual(three, one);
  });
}

// The first claim is false, and to settle the second takes longer than anyone would wait.
const ONE_FALSE = `let sum = 0
for (i of 1..25) { fetch().then { sum = sum * 2 + i; log i } }
expect "1" before "2"
expect never stuck`;

test('after a failure the other claims get only a short allowance', () => {
  const report = printed(['check', '-'], ONE_FALSE, 1);
  assert.match(report, /a run breaks this claim[^]*undecided[^]*--keep-going/);
});

for (const format of ['text', 'tap']) {
  test(`with --keep-going a failure is printed while the search goes on, as ${format}`, async () => {
    const args = ['check', '--keep-going', '--format', format, fileWith('a.evl', ONE_FALSE)];
    const child = spawn(program, args);
    let stdout = '';
    child.stdout.on('data', (text) => {
      stdout += text;
      if (/replay: /.test(stdout) && !child.killed) child.kill('SIGINT');
    });
    const [status] = await once(child, 'close');
    assert.match(stdout, /replay: [^]*it was interrupted/);
    assert.equal(stdout.match(/replay: /g).length, 1);
    assert.equal(status, 1);
  });
}

test('a search that is cut short names the clock reading that made it large', () => {
  const text = 'fetch(1ms..1000ms).then {\n log now()\n}';
  assert.match(
    printed(['explore', '--max-states', '50', '-'], text, 3),
    /of the clock .*\(line 2\)/,
  );
});

test('a search that cannot end names the timer, and the request that it polls for', () => {
  const report = (text) => printed(['check', '--max-steps', '20000', '-'], `host node\n${text}`, 3);
  const polling = `let n = 0
fetch().then {
  fetch().then { clearInterval(timer) }
}
let timer = setInterval(10) { n += 1 }`;
  assert.match(report(polling), /a timer that keeps firing \(line 6\) and a request .* \(line 3\)/);
  assert.match(report('fetch()\nsetInterval(5) {}'), /a timer that keeps firing \(line 3\)\n/);
});

test('a log that needs other random numbers matches', needsQuickJs, () => {
  const file = fileWith('a.cjs', "console.log(Math.random() > 0.98 ? 'rare' : 'common')");
  assert.match(printed(['match', file, '-'], 'rare\n'), /because the Math.random/);
});

// An interval that must fire three times, among too many requests to exhaust.
const TIGHT = `host node
${WIDE}let n = 0
let t = setInterval(10) { n += 1; log "tick", n }
setTimeout(35) { clearInterval(t); log "end"; assert(n == 3) }`;

test('--margin with --runs samples the stalls, and proves nothing of shorter ones', () => {
  const file = fileWith('a.evl', TIGHT);
  const report = printed(['check', '--margin', '--runs', '400', file]);
  const [, ms, schedule] = /a stall of (\d+) ms breaks it[^]*--schedule (\S+)/.exec(report);
  assert.ok(ms >= 3 && ms <= 6, report);
  assert.match(report, /no shorter stall broke it in the sampled runs, which is no proof/);
  assert.equal(evsim(['run', '--schedule', schedule, file]).status, 1);
});

test('why --runs finds a race, and never calls an order guaranteed', () => {
  const why = (text, ...lines) => printed(['why', '--runs', '100', '-', ...lines], text);
  assert.match(why(WIDE, '1', '2'), /Verdict: a race/);
  const timers = `${WIDE}setTimeout(10) { log "a"; setTimeout(10) { log "b" } }\nsetTimeout(40) { log "c" }`;
  assert.match(
    why(timers, 'a', 'b'),
    /did not flip in 100 sampled runs, which is no proof\.\nassumes/,
  );
  assert.match(why(timers, 'b', 'c'), /no proof\.\nIf the thread falls \d+ ms behind, it flips/);
  const rare = 'if (choose(false, true)) { log "b"; log "a" }';
  assert.match(why(rare, 'a', 'b'), /"b" comes before "a"/);
  assert.match(printed(['why', '--runs', '9', '-', 'a', 'c'], rare, 3), /^No verdict/);
});

test('compare --runs never says that an outcome went for sure', () => {
  const [before, after] = ['log choose(1, 2)', 'log 1'].map((text) => fileWith('a.evl', text));
  assert.match(printed(['compare', '--runs', '20', before, after]), /^perhaps went/);
});

test('a search that drags says so while it goes on', async () => {
  const child = spawn(program, ['check', fileWith('a.evl', `${WIDE}expect never stuck`)]);
  const [note] = await once(child.stderr, 'data');
  child.kill('SIGINT');
  assert.match(
    `${note}`,
    /still searching .* sampled runs\nnote: .* 30 requests .*\nhelp: .*--runs/,
  );
  assert.deepEqual(await once(child, 'exit'), [3, null]);
});
