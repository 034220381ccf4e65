// Real JavaScript: the same output as Node, packages from npm, and what a script can reach.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const harness = require('../harness/evsim');

const { evsim, folderWith, needsPackage, needsQuickJs, printed, root } = harness;

// Each prints the same on every version of Node, and on every schedule.
const parity = path.join(root, 'tests/scenarios/parity');
for (const name of fs.readdirSync(parity).filter((it) => it.endsWith('js'))) {
  test(`${name} prints what Node prints`, needsQuickJs, () => {
    const file = path.join(parity, name);
    const real = execFileSync(process.execPath, [file], { encoding: 'utf8' });
    assert.equal(printed(['run', '--host', 'node', file]), real);
  });
}

const packages = path.join(root, 'tests/packages');
for (const name of ['lodash', 'lodash.debounce', 'p-limit', 'async-mutex', 'vue']) {
  test(`${name} runs unmodified`, { skip: needsQuickJs.skip || needsPackage(name).skip }, () => {
    assert.match(printed(['check', path.join(packages, `${name}.evl`)]), /claims held/);
  });
}

test('a script writes no real file', needsQuickJs, () => {
  const script = 'for (const name of ["old", "new"]) require("fs").writeFileSync(name, "changed")';
  const cwd = folderWith({ 'app.js': script, old: 'kept' });
  assert.equal(evsim(['app.js'], '', { cwd }).status, 0);
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['app.js', 'old']);
  assert.equal(fs.readFileSync(path.join(cwd, 'old'), 'utf8'), 'kept');
});

for (const code of [
  'require("fs").readFileSync("../outside.js", "utf8")',
  'require("fs").readFileSync("link.js", "utf8")',
  'require("../outside.js")',
  'require("./link.js")',
  'import("../outside.js")',
]) {
  test(`a script stays within its project: ${code}`, needsQuickJs, () => {
    const folder = folderWith({
      'outside.js': 'console.log("secret")',
      'project/package.json': '{}',
      'project/app.js': `console.log(${code})`,
    });
    const cwd = path.join(folder, 'project');
    fs.symlinkSync('../outside.js', path.join(cwd, 'link.js'));
    const { status, stdout, stderr } = evsim(['--host', 'node', 'app.js'], '', { cwd });
    assert.match(stderr, /reads only below its project's folder/);
    assert.doesNotMatch(stdout, /secret/);
    assert.equal(status, 2);
  });
}

test('a BOM, CRLF and a #! line change nothing', needsQuickJs, () => {
  const script = '\uFEFF#!/usr/bin/env node\r\nconsole.log(`a\r\nb`);\r\nnull.x';
  const { stdout, stderr } = evsim([harness.fileWith('app.js', script)]);
  assert.equal(stdout, 'a\nb\n');
  assert.match(stderr, /app\.js:4:5: error/);
});

test('a starved script stops at the same step in every run, traced or not', needsQuickJs, () => {
  const script =
    'let n = 0; (function again() { console.log({ n: ++n }); queueMicrotask(again) })()';
  const args = ['--max-steps', '3000', harness.fileWith('app.js', script)];
  const { outcomes } = JSON.parse(printed(['explore', '--format', 'json', ...args]));
  const traced = evsim(['trace', '--format', 'jsonl', ...args]).stdout.match(/"logged"/g);
  assert.equal(evsim(args).stdout, harness.lines(outcomes[0].output));
  assert.equal(traced.length, outcomes[0].output.length);
});

test('scripts are checked side by side', needsQuickJs, () => {
  const folder = path.join(root, 'examples/9-javascript');
  assert.equal(printed(['check', '-j', '4', folder]), printed(['check', folder]));
});
