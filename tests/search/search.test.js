// What must hold of the search on every scenario, and of its commands at their edges.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const harness = require('../harness/evsim');

const { evsim, fileWith, lines, needsCommand, printed, program, root, scenariosIn } = harness;
const RACE = 'host node\nsetTimeout(10) { log "timer" }\nio(3ms..30ms) { log "io" }\n';
const MOST_REPLAYED = 12;

for (const file of [...scenariosIn('examples'), ...scenariosIn('tests/scenarios')]) {
  const text = fs.readFileSync(file, 'utf8');
  if (/^script /m.test(text)) continue;

  test(`${path.relative(root, file)}: schedules replay, and the opposite claims fail`, () => {
    const { outcomes } = JSON.parse(printed(['explore', '--format', 'json', file]));
    assert.ok(outcomes.length > 0);
    for (const { output, schedule } of outcomes.slice(0, MOST_REPLAYED)) {
      assert.equal(evsim(['run', '--schedule', schedule, file]).stdout, lines(output), schedule);
    }

    // Each true claim has an opposite, which is added to the file and must be the one to fail.
    const opposites = {
      'always ': 'sometimes not ',
      'sometimes ': 'never ',
      'never ': 'sometimes ',
    };
    const claims = text.matchAll(
      /^expect (on [\w, ]*?\w )?(?=always|sometimes|never|not|"|output|painted|blocked|starved|crashed|stuck|exit)(always |sometimes |never )?((?:.*,\n)*.*)$/gm,
    );
    const added = [...claims].map(([, hosts = '', how = 'always ', claim]) =>
      `expect ${hosts}${opposites[how]}${claim} # false`.replace('not not ', ''),
    );
    const whole = `${text}\n${lines(added)}`;
    const { status, stdout } = evsim(['check', '--keep-going', '--format', 'tap', '-'], whole);
    assert.equal(status, added.length > 0 ? 1 : 0, stdout);

    // A failure is known by its line. Each opposite fails on as many hosts as its claim holds on.
    const starts = added.map((_, i) => `${text}\n${lines(added.slice(0, i))}`.split('\n').length);
    const failed = [...stdout.matchAll(/^not ok .*\n# <stdin>:(\d+):/gm)].map((it) => +it[1]);
    const count = (pattern) => stdout.match(pattern)?.length ?? 0;
    assert.deepEqual(new Set(failed), new Set(starts), file);
    assert.equal(count(/^not ok /gm), failed.length, file);
    assert.equal(count(/^ok .*: expect /gm), failed.length, file);
  });
}

for (const host of ['browser', 'node']) {
  test(`five fetches have 120 orders on ${host}, and a wider window adds no states`, () => {
    const [narrow, wide] = ['100ms', '100s'].map((end) => {
      const scenario = `for (i of 1..5) { fetch(1ms..${end}).then { log i } }`;
      return JSON.parse(printed(['explore', '--format', 'json', '--host', host, '-'], scenario));
    });
    assert.equal(new Set(wide.outcomes.map(({ output }) => output.join())).size, 120);
    assert.deepEqual([narrow.outcomes.length, wide.outcomes.length], [120, 120]);
    assert.ok(wide.states <= 2 * narrow.states, `${wide.states} against ${narrow.states}`);
  });
}

for (const [name, log] of Object.entries({
  CRLF: 'timer\r\nio\r\n',
  'a BOM': '\uFEFFtimer\nio\n',
  'colour codes': '\x1b[1;31mtimer\x1b[0m\n\x1b[33mio\x1b[39m\n',
  'no last line end': 'timer\nio',
})) {
  test(`a log with ${name} matches like a clean one`, () => {
    const args = ['match', fileWith('race.evl', RACE), '-'];
    assert.equal(printed(args, log), printed(args, 'timer\nio\n'));
  });
}

test('a log in UTF-16 is refused by name', () => {
  const log = Buffer.from('\uFEFFtimer\r\nio\r\n', 'utf16le');
  const { status, stderr } = evsim(['match', fileWith('race.evl', RACE), '-'], log);
  assert.match(stderr, /UTF-16/);
  assert.equal(status, 2);
});

test('the command that a failure suggests replays it', () => {
  const file = fileWith("it's `a` $(race).evl", `${RACE}expect "io" before "timer"`);
  const [, command] = /^replay: evsim trace (.*)$/m.exec(printed(['check', file], '', 1));
  const replayed = execFileSync('sh', ['-c', `"$0" run ${command}`, program], { encoding: 'utf8' });
  assert.equal(replayed, 'timer\nio\n');
});

test('files checked side by side are reported as if one by one', () => {
  const folder = path.join(root, 'tests/scenarios/reports');
  assert.equal(printed(['check', '-j', '4', folder]), printed(['check', folder]));
});

const AWKWARD =
  'log "]]> <a> & # TODO \\u0001 \\nok 9"\nexpect output "\\u0001<&# SKIP"\nexpect sometimes not stuck';

test('JUnit is well formed whatever is printed', needsCommand('xmllint'), () => {
  const input = printed(['check', '--format', 'junit', fileWith('a"<&.evl', AWKWARD)], '', 1);
  const count = (what) => execFileSync('xmllint', ['--xpath', `count(//${what})`, '-'], { input });
  assert.deepEqual([Number(count('testcase')), Number(count('failure'))], [2, 1]);
});

test('TAP gains no test and no directive from what is printed', () => {
  const tap = printed(['check', '--format', 'tap', '-'], AWKWARD, 1);
  const [version, ...rest] = tap
    .trimEnd()
    .split('\n')
    .filter((line) => !line.startsWith('#'));
  assert.equal(version, 'TAP version 13');
  assert.deepEqual(
    rest.map((line) => line.split(' - ')[0]),
    ['not ok 1', 'ok 2', '1..2'],
  );
  assert.doesNotMatch(rest[0], /(?<!\\)#/);
});

const HUGE = 'for (i of 1..12) { fetch().then { log "fetch", i } }\nexpect "typo"';

for (const limit of [
  ['--max-states', '100'],
  ['--max-memory', '1M'],
  ['--timeout', '50ms'],
]) {
  test(`a search cut by ${limit[0]} keeps what it found, and says so`, () => {
    const { status, stdout } = evsim(['explore', '--format', 'json', ...limit, '-'], HUGE);
    const { complete, reason } = JSON.parse(stdout);
    assert.deepEqual([status, complete], [3, false]);
    assert.ok(reason.includes(limit[0]), reason);
  });
}

test('an interrupted search keeps what it found, and says so', async () => {
  // The typo earns a warning, which shows that the program is under way.
  const child = spawn(program, ['explore', fileWith('huge.evl', HUGE)]);
  let stdout = '';
  child.stdout.on('data', (text) => (stdout += text));
  await once(child.stderr, 'data');
  await new Promise((resolve) => setTimeout(resolve, 500));
  child.kill('SIGINT');
  const [status] = await once(child, 'close');
  assert.match(stdout, /^outcome 1, the usual one[^]*incomplete: it was interrupted/);
  assert.equal(status, 3);
});
