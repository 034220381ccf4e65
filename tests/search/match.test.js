// `match` on logs as people have them.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { evsim, fileWith, lines } = require('../harness/evsim');

const race = (first, second) =>
  fileWith(
    'race.evl',
    `host node\nlog "start"\nsetTimeout(10) { log "${first}" }\nio(3ms..30ms) { log "${second}" }\n`,
  );
const RACE = race('timer', 'io');
const match = (log, ...options) => evsim(['match', ...options, RACE, '-'], log);
const before = (prefix) => (list) => lines(list.map((line) => prefix + line));

const FORMS = {
  'GitHub Actions timestamps': before('2026-03-01T12:00:01.1234567Z '),
  'Jenkins timestamps': before('[2026-03-01T12:00:01.123Z] '),
  'GitLab timestamps': before('2026-03-01T12:00:01.123456Z 01O '),
  'times of day': before('12:00:01  '),
  'times in brackets': before('[12:00:01] '),
  indentation: before('    '),
  tabs: before('\t'),
  'uneven indentation': (list) => lines(list.map((line, i) => ' '.repeat(i) + line)),
  'trailing blanks': (list) => lines(list.map((line) => `${line} \t`)),
  'a command': (list) => lines(['$ node app.js', ...list]),
  'prompts around it': (list) => lines(['me@box:~/app$ node app.js', ...list, 'me@box:~/app$ ']),
  'a PowerShell prompt': (list) => lines(['PS C:\\app> node app.js', ...list]),
  'an empty first line': (list) => lines(['', ...list]),
  'CR CR LF': (list) => lines(list.map((line) => `${line}\r\r`)),
  'all at once': (list) =>
    before('2026-03-01T12:00:01Z   ')(['$ node app.js', ...list].map((line) => `${line} \r`)),
};

for (const [name, dirty] of Object.entries(FORMS)) {
  test(`a log with ${name} gets the clean log's answer`, () => {
    for (const list of [
      ['start', 'timer', 'io'],
      ['start', 'io', 'timer'],
    ]) {
      const { status, stdout } = match(dirty(list));
      assert.deepEqual([status, stdout], [0, match(lines(list)).stdout]);
    }
    const log = dirty(['start', 'io', 'io']);
    const { matches, line, possible } = JSON.parse(match(log, '--format', 'json').stdout);
    assert.deepEqual([matches, possible], [false, ['timer']]);
    assert.equal(line, log.split('\n').findLastIndex((it) => /io\s*$/.test(it)) + 1);
  });
}

for (const [name, first, second, log] of [
  ['CR LF', 'timer\\r', 'io\\r', 'start\ntimer\r\nio\r\n'],
  ['blanks, which the log lost', 'timer ', '  io', 'start\ntimer\nio\n'],
  ['timestamps', '12:00:01 timer', '12:00:02 io', 'start\n12:00:01 timer\n12:00:02 io\n'],
  ['indentation, under more', '  timer', 'io', '  start\n    timer\n  io\n'],
  ['lines that differ by a blank alone', 'a ', 'a', 'start\na \na\n'],
]) {
  test(`a program's own ${name}`, () => {
    const { stdout } = evsim(['match', race(first, second), '-'], log);
    assert.equal(stdout, match('start\ntimer\nio\n').stdout);
  });
}

test('a note says what was left out, and a clean log gets none', () => {
  assert.match(match(FORMS['all at once'](['start', 'io', 'timer'])).stderr, /timestamps, shell/);
  assert.equal(match('start\nio\ntimer\n').stderr, '');
});

for (const [option, log] of [
  ['--strip', 'web-1  | start\nweb-1  | timer\nweb-1  | io\n'],
  ['--strip', "(it's 17) start\n(it's 18) timer\n(it's 190) io\n"],
  ['--ignore', '> app@1.0.0 start\n> node app.js\n\nstart\ntimer\nio\n'],
  ['--ignore', 'start\ntimer\n(node:412) Warning: old\nio\n(node:7) Warning: older\n'],
]) {
  test(`the hint for ${JSON.stringify(log)} names an ${option} that works`, () => {
    const { status, stdout } = match(log);
    assert.equal(status, 1);
    const word = stdout.split(`add ${option} `)[1].split('\n')[0];
    const pattern = require('node:child_process').execSync(`printf %s ${word}`).toString();
    assert.equal(match(log, option, pattern).stdout, match('start\ntimer\nio\n').stdout);
  });
}

test("--ignore leaves out the program's own lines too, and takes \\d", () => {
  assert.equal(match('start\npid 12\nio\n', '--ignore', '^(timer|pid \\d+)$').status, 0);
});

test('lines in the wrong order get no hint, and a bad pattern an error', () => {
  assert.doesNotMatch(match('timer\nstart\nio\n').stdout, /help:/);
  const { status, stderr } = match('start\n', '--ignore', '(');
  assert.match(stderr, /--ignore needs a regular expression/);
  assert.equal(status, 2);
});
