// Traces as other programs read them, and as files.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const harness = require('../harness/evsim');

const { evsim, fileWith, folderWith, needsCommand, printed, program, root } = harness;
const AWKWARD = '</text>]]>&\u0001"\\';
const puzzle = path.join(root, 'examples/puzzle.evl');
const files = [
  ...harness.scenariosIn('examples').filter((file) => !file.includes('javascript')),
  fileWith(
    '<a&>.evl',
    `log ${JSON.stringify(AWKWARD)}; setImmediate { throw ${JSON.stringify(AWKWARD)} }`,
  ),
];
const trace = (format, file) =>
  evsim(['trace', '--format', format, '--max-steps', '2000', file]).stdout;

test('JSONL records have earlier causes, and the lines that `run` prints', () => {
  for (const file of files) {
    const [header, ...records] = trace('jsonl', file)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual([header.version, records.at(-1).kind], [1, 'end']);
    assert.ok(records.every(({ id, cause = 0 }) => cause < id));
    const logged = records.filter(({ kind }) => kind === 'logged').map(({ text }) => text);
    assert.equal(harness.lines(logged), evsim(['--max-steps', '2000', file]).stdout);
  }
});

test('SVG is well formed, and its text stays text', needsCommand('xmllint'), () => {
  const textOf = (file) =>
    execFileSync('xmllint', ['--xpath', 'string(/*)', '-'], {
      input: trace('svg', file),
      encoding: 'utf8',
    });
  for (const file of files) assert.match(textOf(file), /main thread/);
  assert.ok(textOf(files.at(-1)).includes('</text>]]>&'));
});

// Perfetto drops a slice that overlaps another without nesting, and a flow whose end is in no slice.
test('trace events nest, and each flow joins two slices', () => {
  for (const file of files) {
    const events = JSON.parse(trace('perfetto', file)).traceEvents;
    const ns = (us) => Math.round(us * 1000);
    const slices = events
      .filter(({ ph }) => ph === 'X')
      .map(({ tid, ts, dur }) => ({ tid, from: ns(ts), to: ns(ts) + ns(dur) }));
    for (const a of slices) {
      assert.ok(
        !slices.some((b) => b.tid === a.tid && a.from < b.from && b.from < a.to && a.to < b.to),
        file,
      );
    }
    const [starts, ends] = ['s', 'f'].map((kind) => events.filter(({ ph }) => ph === kind));
    assert.deepEqual(starts.map(({ id }) => id).sort(), ends.map(({ id }) => id).sort(), file);
    for (const { tid, ts } of [...starts, ...ends]) {
      assert.ok(
        slices.some((it) => it.tid === tid && it.from <= ns(ts) && ns(ts) < it.to),
        file,
      );
    }
  }
});

for (const [extension, format] of Object.entries({
  html: 'html',
  svg: 'svg',
  json: 'perfetto',
  jsonl: 'jsonl',
  mmd: 'mermaid',
  txt: 'text',
})) {
  test(`-o with .${extension} writes ${format}`, () => {
    const file = fileWith(`out.${extension}`, 'old');
    printed(['trace', puzzle, '-o', file]);
    assert.equal(fs.readFileSync(file, 'utf8'), trace(format, puzzle));
  });
}

test('-o keeps the old file if the new one cannot be finished', () => {
  const cwd = folderWith({ 'out.html': 'old' });
  const { status } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 8; exec "$0" trace "$1" -o out.html', program, puzzle],
    { cwd },
  );
  assert.equal(status, 2);
  assert.deepEqual(fs.readdirSync(cwd), ['out.html']);
  assert.equal(fs.readFileSync(path.join(cwd, 'out.html'), 'utf8'), 'old');
});

test('-o does not overwrite the scenario', () => {
  const file = fileWith('a.evl', 'log 1');
  assert.equal(evsim(['trace', file, '-o', file]).status, 2);
  assert.equal(fs.readFileSync(file, 'utf8'), 'log 1');
});
