// The commands with `--runtime node`, natively and from the npm package: what they print, what they
// leave behind, and what they spare.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { evsim, folderWith, needsQuickJs, program } = require('../harness/evsim');
const { ownNode } = require('../harness/nodes');
const { needsWasm, npmCommand } = require('../harness/wasm');

const { env } = ownNode;
const RACE = "setTimeout(() => console.log('timer'));\nsetImmediate(() => console.log('immediate'));"; // prettier-ignore
/** It says who it is, on the standard error that it shares with evsim. */
const announcing = (rest) => `process._rawDebug('pid ' + process.pid + '.'); ${rest}`;

function isAlive(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

async function awaitEnd(pid) {
  for (let tries = 0; tries < 300 && isAlive(pid); tries++) await sleep(100);
  if (!isAlive(pid)) return;
  process.kill(pid, 'SIGKILL');
  assert.fail(`process ${pid} was left behind`);
}

function describeCommand(command, flags) {
  function call([verb, ...args], files, input = '') {
    const cwd = folderWith(files);
    const result = spawnSync(command, [verb, ...flags, ...args], { cwd, env, input, encoding: 'utf8' }); // prettier-ignore
    return { ...result, cwd, said: result.stdout + result.stderr };
  }

  for (const [args, pattern, input] of [
    [['run', 'a.js'], /^(timer\nimmediate|immediate\ntimer)\n$/],
    [['trace', 'a.js'], /setImmediate/],
    [['explore', 'a.js'], /2 outcomes/],
    [['why', 'a.js', 'timer', 'immediate'], /race/],
    [['match', 'a.js', '-'], /The log matches/, 'immediate\ntimer\n'],
    [['compare', 'a.js', 'b.js'], /immediate/],
  ]) {
    test(args[0], () => {
      const { status, said } = call(args, { 'a.js': RACE, 'b.js': "console.log('timer')" }, input);
      assert.match(said, pattern);
      assert.ok(status < 2, said);
    });
  }

  test('a failure replays by the command that check prints', () => {
    const files = {
      'a.js': 'let is; setTimeout(() => (is = 1)); setImmediate(() => is.toFixed())',
    };
    const { status, said } = call(['check', 'a.js'], files);
    assert.equal(status, 1, said);
    const replay = call(/^replay: (?:npx )?evsim (.*)/m.exec(said)[1].split(' '), files);
    assert.match(replay.said, /TypeError.*toFixed/);
  });

  const loaded = {
    'main.mjs': "import './lib/one.mjs'; import './lib/two.cjs';",
    'lib/one.mjs': '',
    'lib/two.cjs': "require('./three.json'); require('fs').readFileSync('data.txt');",
    'lib/three.json': '3',
    'data.txt': 'data',
    'package.json': '{}',
    'other.txt': 'other',
  };
  for (const name of Object.keys(loaded)) {
    const isInput = name !== 'other.txt';
    test(`-o ${isInput ? 'spares' : 'replaces'} ${name}`, () => {
      const { status, said, cwd } = call(['trace', 'main.mjs', '-o', name], loaded);
      assert.equal(fs.readFileSync(path.join(cwd, name), 'utf8') === loaded[name], isInput, said);
      assert.equal(status, isInput ? 2 : 0, said);
    });
  }

  /** Sends the signal once the program has started. */
  async function disturb(verb, source, signal) {
    const cwd = folderWith({ 'a.js': source });
    const child = spawn(command, [verb, ...flags, 'a.js'], { cwd, env });
    let said = '';
    child.stdout.on('data', (bytes) => (said += bytes));
    child.stderr.on('data', (bytes) => (said += bytes));
    const exited = once(child, 'exit');
    while (!/pid \d+\./.test(said) && child.exitCode === null) await sleep(20);
    const pid = Number(/pid (\d+)/.exec(said)[1]);
    signal(child, pid);
    const [status] = await exited;
    await awaitEnd(pid);
    return { status, cwd, said: () => said };
  }

  for (const [verb, name] of [['check', 'SIGINT'], ['run', 'SIGTERM'], ['check', 'SIGKILL']]) {
    const skip = name !== 'SIGINT' && command === program && process.platform !== 'linux';
    test(`${name} during an endless loop leaves no process`, { skip }, async () => {
      const source = announcing("process.on('SIGINT', () => {}); for (;;);");
      const { status } = await disturb(verb, source, (child) => child.kill(name));
      assert.notEqual(status, 0);
    });
  } // prettier-ignore

  test('a Node that is killed gives no verdict', async () => {
    const kill = (_child, pid) => process.kill(pid, 'SIGKILL');
    assert.equal((await disturb('run', announcing('for (;;);'), kill)).status, 3);
  });

  test('--timeout ends an endless loop', async () => {
    const { status, said } = call(['check', '--timeout', '3s', 'a.js'], { 'a.js': announcing('for (;;);') }); // prettier-ignore
    assert.equal(status, 3, said);
    for (const [, pid] of said.matchAll(/pid (\d+)/g)) await awaitEnd(Number(pid));
  });
}

describe('the native command', () => describeCommand(program, ['--runtime', 'node']));
describe("the npm package's command", needsWasm(), () => describeCommand(npmCommand, []));

describe('the Node on PATH', () => {
  function runWith(files) {
    const cwd = folderWith({ 'a.js': '', ...files });
    if (files.node) fs.chmodSync(path.join(cwd, 'node'), 0o755);
    return evsim(['run', '--runtime', 'node', 'a.js'], '', { cwd, env: { ...env, PATH: cwd } });
  }

  for (const [name, files, pattern] of [
    ['is missing', {}, /no working `node` on PATH/],
    ['does not start', { node: '#!/bin/sh\nexit 1\n' }, /no working `node` on PATH/],
    [
      'is too old',
      {
        node: `#!/bin/sh\nexec "${process.execPath}" -r ./old.cjs "$@"\n`,
        'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '16.20.2' })",
      },
      /Node 16 is too old/,
    ],
  ]) {
    test(name, () => {
      const { status, stderr } = runWith(files);
      assert.match(stderr, pattern);
      assert.equal(status, 2);
    });
  }
});

describe('QuickJS points the way', needsQuickJs, () => {
  for (const [name, source] of Object.entries({
    'api.js': "require('node:http').createServer()",
    'types.ts': 'const n: number = 1',
    'node.test.js': "require('node:test')('a', () => {})",
    'jest.test.js': "describe('a', () => { it('b', () => expect(1).toBe(1)) })",
    'jest-globals.test.js': "const { test } = require('@jest/globals')",
    'vitest.test.mjs': "import { test } from 'vitest'",
  })) {
    test(name, () => {
      const { status, stdout, stderr } = evsim(['check', name], '', { cwd: folderWith({ [name]: source }) }); // prettier-ignore
      assert.match(stdout + stderr, /--runtime node|everyOrder/);
      assert.equal(status, 2);
    });
  }
});
