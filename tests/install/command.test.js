// What the npm package's command does in JavaScript where the native one has the system: files,
// streams and signals. tests/install/wasm.sh holds it to the golden tests.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, folderWith, root } = require('../harness/evsim');
const { needsWasm, npmCommand } = require('../harness/wasm');

const options = needsWasm();
const FILES = {
  'é 漢.evl': 'log "a"\nexpect "a"',
  'sub/b.evl': 'let größe = "😀漢"; log grösse',
  'deep.evl': 'function f() { Promise(f) }; f()',
  'latin.evl': Buffer.from('log "café"', 'latin1'),
  'marked.evl': '\uFEFFlog "a"\r\nlog "b"\r\n',
  '\uFEFFodd.evl': 'log "odd"',
  'old.txt': 'kept',
};

/** All that a command leaves behind. */
function traces(result, folder) {
  const files = fs.readdirSync(folder).map((name) => {
    const { mode, size } = fs.statSync(path.join(folder, name));
    return { name, mode, size };
  });
  // C libraries word their errors differently.
  const stderr = result.stderr.replace(/(?<=cannot (read|write) .*: ).*/, '');
  return { status: result.status, stdout: result.stdout, stderr, files };
}

for (const args of [
  ['check', '-j', '4', '.'],
  ['run', 'missing.evl'],
  ['run', 'sub'],
  ['run', 'marked.evl'],
  ['run', '\uFEFFodd.evl'],
  ['trace', 'é 漢.evl', '-o', 'new.html'],
  ['trace', 'é 漢.evl', '-o', 'old.txt'],
  ['trace', 'é 漢.evl', '-o', 'é 漢.evl'],
  ['trace', 'é 漢.evl', '-o', 'nowhere/new.html'],
  ['trace', 'sub/b.evl', '-o', 'old.txt'],
  [
    'explore',
    '--format',
    'json',
    path.join(root, 'examples/7-busy-message/3-after-zero-timer.evl'),
  ],
]) {
  test(`evsim ${args.join(' ').replace(root, '')} does as the native command does`, options, () => {
    const [here, there] = [folderWith(FILES), folderWith(FILES)];
    assert.deepEqual(
      traces(spawnSync(npmCommand, args, { cwd: here, encoding: 'utf8' }), here),
      traces(evsim(args, '', { cwd: there }), there),
    );
  });
}

test('standard input is not written over', options, () => {
  const file = path.join(folderWith(FILES), 'marked.evl');
  const stdio = [fs.openSync(file), 'pipe', 'pipe'];
  assert.equal(spawnSync(npmCommand, ['trace', '-', '-o', file], { stdio }).status, 2);
  assert.equal(fs.readFileSync(file, 'utf8'), FILES['marked.evl']);
});

/** Starts a command on a scenario, and waits for its first output. */
async function started(args, scenario) {
  const cwd = folderWith({ 'a.evl': 'log 1; expect "1"', 'b.evl': scenario });
  const child = spawn(npmCommand, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  await once(child.stdout, 'data');
  return { child, closed };
}

const ENDLESS = [['run', '--max-steps', '0', 'b.evl'], 'while (true) { log "line" }'];

test('a closed pipe is a write error', options, async () => {
  const { child, closed } = await started(...ENDLESS);
  child.stdout.destroy();
  assert.deepEqual(await closed, [2, null]);
});

test('an interrupt ends a run', options, async () => {
  const { child, closed } = await started(...ENDLESS);
  child.kill('SIGINT');
  assert.deepEqual(await closed, [null, 'SIGINT']);
});

test('an interrupt cuts a search short, with no verdict', options, async () => {
  const wide = 'repeat (40) { let n = now(); fetch().then { log n, now() } }\nexpect never "x"';
  const { child, closed } = await started(['check', '-j', '1', 'a.evl', 'b.evl'], wide);
  child.kill('SIGINT');
  assert.deepEqual(await closed, [3, null]);
});
