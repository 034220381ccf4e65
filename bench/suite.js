// usage: node bench/suite.js
//
// Prints a table: what `evsim test` costs beside a plain run, under each runner. The suite has a few
// files, and in each most tests are synchronous and the others make mocked requests.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const SIZE = { files: 4, synchronous: 15, racing: 5 };
const ROOT = path.join(__dirname, '..');
const PACKAGES = path.join(ROOT, 'tests/npm/runners/node_modules');

const RUNNERS = {
  'node:test': ['--test'],
  Mocha: [`${PACKAGES}/mocha/bin/mocha.js`, '*.test.js'],
  Jest: [`${PACKAGES}/jest/bin/jest.js`],
  Vitest: [`${PACKAGES}/vitest4/vitest.mjs`, 'run', '--globals'],
};

const FILE = `const assert = require('node:assert');
const test = globalThis.it ?? require('node:test');
for (let i = 0; i < ${SIZE.synchronous}; i++) test('sum ' + i, () => assert.equal(i + i, 2 * i));
for (let i = 0; i < ${SIZE.racing}; i++) {
  test('requests ' + i, async () => {
    globalThis.fetch = async (url) => new Response(url);
    const replies = await Promise.all(['a', 'b', 'c'].map((name) => fetch('http://api.test/' + name)));
    assert.equal(replies.length, 3);
  });
}`;

/** @type {(folder: string, args: string[]) => { seconds: number, stdout: string }} */
function timed(folder, args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stdout}${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stdout };
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-bench-'));
try {
  fs.writeFileSync(path.join(folder, 'package.json'), '{}');
  for (let i = 0; i < SIZE.files; i++) fs.writeFileSync(path.join(folder, `${i}.test.js`), FILE);
  console.log(
    '| Runner | Tests | Runs | Plain | `evsim test` | Ratio |\n| --- | --- | --- | --- | --- | --- |',
  );
  for (const [name, args] of Object.entries(RUNNERS)) {
    const plain = timed(folder, args).seconds;
    const own = [path.join(ROOT, 'npm/bin/evsim.js'), 'test', '--format', 'json', '--'];
    const { seconds, stdout } = timed(folder, [...own, process.execPath, ...args]);
    /** @type {import('../npm/suite/ledger.js').Verdict[]} */
    const tests = JSON.parse(stdout).tests;
    if (tests.filter(({ verdict }) => verdict === 'tried').length !== SIZE.files * SIZE.racing)
      throw new Error(`${name} did not have each test with requests tried`);
    const runs = tests.reduce((sum, test) => sum + test.runs, 0);
    const times = `${plain.toFixed(2)} s | ${seconds.toFixed(2)} s | ${(seconds / plain).toFixed(1)}×`;
    console.log(`| ${name} | ${tests.length} | ${runs} | ${times} |`);
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
