// everyOrder on a page, in the real Vitest and Jest. The project that they run is tests/front-end/.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root } = require('../harness/evsim');
const { nodeOf } = require('../harness/nodes');
const { projectFrom, runIn } = require('../harness/project');
const { needsWasm } = require('../harness/wasm');

const OWNER = 'tests/npm/pages';
const packages = path.join(root, OWNER, 'node_modules');
/** A loaded machine must not trip the runners' own limit. */
const PATIENCE = '--testTimeout=120000';

const vitest = (...args) => ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json', ...args];

/** The arguments of each, and how many tests it has. */
const SETTINGS = {
  'Vitest with jsdom': [vitest('page', '--environment=jsdom'), 8],
  'Vitest with happy-dom': [vitest('--environment=happy-dom'), 12],
  'Vitest in vmThreads': [vitest('runner', '--pool=vmThreads'), 4],
  'Jest with jsdom, and with ES modules': [
    ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js', '--json', '-i'],
    8,
  ],
};

const skip =
  needsWasm().skip || (!fs.existsSync(packages) && 'run ./dev test, which installs them');
const names = skip ? [] : fs.readdirSync(packages).filter((name) => !name.startsWith('.'));
const project = skip || projectFrom('tests/front-end', names, OWNER);

for (const [name, [args, count]] of Object.entries(SETTINGS)) {
  test(name, { skip }, () => {
    const { status, stdout, stderr } = runIn(project, [...args, PATIENCE]);
    assert.ok(stdout.startsWith('{'), stdout + stderr);
    const { testResults, numPassedTests } = JSON.parse(stdout);
    const results = testResults.flatMap((file) => file.assertionResults);
    assert.deepEqual(
      results.flatMap(({ failureMessages }) => failureMessages),
      [],
    );
    assert.doesNotMatch(stderr, /did not exit|Unhandled|environment has been torn down/);
    assert.deepEqual([status, numPassedTests], [0, count], stderr);
  });
}

const node24 = nodeOf(24);
test('msw 3, which needs a newer Node', { skip: skip || node24.needed.skip }, () => {
  const folder = projectFrom('tests/front-end', [], OWNER);
  fs.symlinkSync(path.join(packages, 'msw-3'), path.join(folder, 'node_modules/msw'));
  const { status, stdout } = runIn(
    folder,
    ['--test-reporter=tap', 'msw-3.node.mjs'],
    node24.binary,
  );
  assert.match(stdout, /^# pass 3$/m);
  assert.equal(status, 0);
});
