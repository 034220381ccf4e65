// What users stored with the released program, and what their programs read from it, still works.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, lines, needsQuickJs } = require('../harness/evsim');

const cwd = path.join(__dirname, '../released');
const stored = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
const today = (args, input) => evsim(args, input, { cwd }).stdout;
const parseLines = (text) => text.trim().split('\n').map(JSON.parse);
const names = fs.readdirSync(cwd).flatMap((file) => file.match(/^(.*)\.evl$/)?.[1] ?? []);

/** Each field below `value` with its type, such as `.outcomes[].end: string`. */
function fieldsOf(value, at = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${at}[]`));
  if (value === null || typeof value !== 'object') return [`${at}: ${typeof value}`];
  const kind = value.kind ?? value.ph;
  return Object.entries(value).flatMap(([key, item]) =>
    fieldsOf(item, `${at}${kind ? `(${kind})` : ''}.${key}`),
  );
}

function assertKeepsFields(now, then) {
  const kept = new Set(fieldsOf(now));
  assert.deepEqual(
    fieldsOf(then).filter((field) => !kept.has(field)),
    [],
  );
}

test('the samples cover each kind of choice that was released', () => {
  const words = names.map((name) => stored(`${name}.explore.json`)).join();
  const letters = new Set([...words.matchAll(/-([a-z])\d+\.\d/g)].map((match) => match[1]));
  assert.deepEqual(
    [...'swaifbdtche'].filter((letter) => !letters.has(letter)),
    [],
  );
});

for (const name of names) {
  const file = `${name}.evl`;
  const options = /^script /m.test(stored(file)) ? needsQuickJs : {};
  const explored = JSON.parse(stored(`${name}.explore.json`));
  const last = explored.outcomes.at(-1);
  const trace = (format) => today(['trace', '--format', format, '--schedule', last.schedule, file]);

  test(`${name}: each schedule replays its run`, options, () => {
    for (const { schedule, output } of explored.outcomes)
      assert.equal(today(['run', '--schedule', schedule, file]), lines(output), schedule);
  });

  test(`${name}: explore lists the same outcomes, with the same fields`, options, () => {
    const now = JSON.parse(today(['explore', '--format', 'json', file]));
    const gist = ({ version, host, complete, jitter, outcomes }) => [
      [version, host, complete, jitter, outcomes[0].schedule],
      outcomes.map(({ output, end }) => [...output, end].join('\n')).sort(),
    ];
    assert.deepEqual(gist(now), gist(explored));
    assertKeepsFields(now, explored);
  });

  test(`${name}: match gives the same answer`, options, () => {
    const then = JSON.parse(stored(`${name}.match.json`));
    const now = JSON.parse(today(['match', '--format', 'json', file, '-'], lines(last.output)));
    for (const key of Object.keys(then).filter((key) => key !== 'schedule'))
      assert.equal(now[key], then[key], key);
    for (const { schedule } of [then, now])
      assert.equal(today(['run', '--schedule', schedule, file]), lines(last.output));
  });

  test(`${name}: JSONL has the same tasks and lines at the same times`, options, () => {
    const [now, then] = [trace('jsonl'), stored(`${name}.jsonl`)].map(parseLines);
    const gist = (records) => [
      records[0].version,
      records
        .filter(({ kind }) => kind === 'logged')
        .map(({ time, thread, text, line }) => [time, thread, text, line]),
      records
        .filter(({ kind }) => kind === 'began')
        .map(({ time, thread, queue }) => [time, thread, queue]),
    ];
    assert.deepEqual(gist(now), gist(then));
    assertKeepsFields(now, then);
  });

  test(`${name}: Perfetto has the same fields`, options, () => {
    assertKeepsFields(JSON.parse(trace('perfetto')), JSON.parse(stored(`${name}.perfetto.json`)));
  });
}

test('a log that does not match gets the same answer', () => {
  const now = JSON.parse(today(['match', '--format', 'json', 'windows.evl', 'mismatch.log']));
  for (const [key, value] of Object.entries(JSON.parse(stored('mismatch.json'))))
    assert.deepEqual(now[key], value, key);
});
