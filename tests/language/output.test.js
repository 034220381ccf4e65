// -o never costs the user a file, and leaves none behind.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, folderWith, needsQuickJs, program } = require('../harness/evsim');

const PROJECT = {
  'app.evl': 'host node\nscript "app.js"\n',
  'broken.evl': 'script "app.js"\nexpect nevr "a"\n',
  'app.js': `setTimeout(() => require('./late.js'), 5);
    require('fs').readFileSync(__dirname + '/data.txt');`,
  'late.js': 'console.log(1);\n',
  'data.txt': 'rows\n',
  'package.json': '{}\n',
  'd/race.evl': 'log 1\nexpect output "1"\n',
};

const contentsOf = (cwd) =>
  Object.fromEntries(
    fs
      .readdirSync(cwd, { recursive: true })
      .filter((name) => fs.statSync(path.join(cwd, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(cwd, name), 'utf8')]),
  );

for (const command of [
  'trace app.evl -o app.evl',
  'trace app.evl -o app.js',
  'trace app.evl -o late.js',
  'trace app.js -o data.txt',
  'trace app.js -o package.json',
  'explore app.evl -o ./d/../late.js',
  'check d -o d/race.evl',
  'check -j 2 d app.evl -o late.js',
  'check broken.evl -o app.js',
]) {
  test(`${command} is refused`, needsQuickJs, () => {
    const cwd = folderWith(PROJECT);
    const { status, stderr } = evsim(command.split(' '), '', { cwd });
    assert.match(stderr, /would overwrite the input/);
    assert.equal(status, 2);
    assert.deepEqual(contentsOf(cwd), PROJECT);
  });
}

test('an input is known under another name, and on standard input', () => {
  const cwd = folderWith({ 'a.evl': 'log 1\n' });
  fs.symlinkSync('a.evl', path.join(cwd, 'link.txt'));
  for (const command of ['trace a.evl -o link.txt', 'trace - -o a.evl <a.evl']) {
    assert.equal(spawnSync('sh', ['-c', `"$0" ${command}`, program], { cwd }).status, 2, command);
    assert.equal(contentsOf(cwd)['a.evl'], 'log 1\n');
  }
});

test('a read-only file is kept, and any other keeps its mode', () => {
  const cwd = folderWith({ 'a.evl': 'log 1\n', 'out.txt': 'old' });
  const out = path.join(cwd, 'out.txt');
  fs.chmodSync(out, 0o444);
  const { status, stderr } = evsim(['trace', 'a.evl', '-o', 'out.txt'], '', { cwd });
  assert.match(stderr, /read-only/);
  assert.deepEqual([status, fs.readFileSync(out, 'utf8')], [2, 'old']);

  fs.chmodSync(out, 0o640);
  assert.equal(evsim(['trace', 'a.evl', '-o', 'out.txt'], '', { cwd }).status, 0);
  assert.equal(fs.readFileSync(out, 'utf8'), evsim(['trace', 'a.evl'], '', { cwd }).stdout);
  assert.equal(fs.statSync(out).mode & 0o777, 0o640);
});

test('-o results.xml writes JUnit', () => {
  const cwd = folderWith(PROJECT);
  assert.equal(evsim(['check', 'd', '-o', 'results.xml'], '', { cwd }).status, 0);
  assert.match(contentsOf(cwd)['results.xml'], /^<\?xml[^]*<testsuite /);
});

// Running out of memory ends the process as abruptly as SIGKILL does.
for (const signal of ['SIGHUP', 'SIGKILL']) {
  test(`${signal} leaves the old file and no draft`, async () => {
    const files = { 'a.evl': 'log "a"\nexpect never "b"\n', 'out.txt': 'old' };
    const cwd = folderWith(files);
    // The first file's warning shows that the draft is open. The second keeps the command waiting.
    const child = spawn(program, ['check', 'a.evl', '-', '-o', 'out.txt'], { cwd });
    await once(child.stderr, 'data');
    child.kill(signal);
    assert.deepEqual(await once(child, 'exit'), [null, signal]);
    assert.deepEqual(contentsOf(cwd), files);
  });
}
