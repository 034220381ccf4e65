// everyOrder in the real node:test, Vitest and Jest, on each Node that it supports. The project that
// they run is tests/runners/.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { installNode } = require('../../tools/conform/nodes');
const { needsPackage } = require('../harness/evsim');
const { projectFrom, runIn } = require('../harness/project');
const { needsWasm } = require('../harness/wasm');

const NODES = ['node20', 'node22', 'node24', 'node26'];
/** The tests of common.cjs. */
const COMMON = 13;
/** A loaded machine must not trip the runners' own limit. */
const PATIENCE = '--testTimeout=120000';

const flaky = (place) => new RegExp(`It fails when:[^]*${place}[^]*{ schedule: 'v1-node`);

/** Each has its arguments, how many tests pass, and what those that fail must say. */
const RUNNERS = {
  'node:test': {
    args: ['--test', '--test-reporter=./reporter.mjs', 'common.node.cjs', 'saver.node.mjs'],
    passes: COMMON,
    failures: { 'saves the last change': flaky('saver.cjs:\\d+'), 'times out': /timed out/ },
  },
  vitest: {
    args: ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json', PATIENCE],
    passes: COMMON + 1,
    failures: {
      'shows the newest results': flaky('search.vitest.ts:\\d+'),
      'times out': /timed out|STACK_TRACE_ERROR/,
    },
  },
  jest: {
    args: ['--experimental-vm-modules', 'node_modules/jest/bin/jest.js', '--json', '-i', PATIENCE],
    passes: COMMON + 1,
    failures: {
      'ticks three times in 35 ms': flaky('poller[.a-z]*:\\d+'),
      'fails from an ES module': flaky('module.jest.mjs:4'),
      'times out': /Exceeded timeout/,
    },
  },
};

const skip = needsWasm().skip || needsPackage('vitest').skip || needsPackage('jest').skip;
const project =
  skip || projectFrom('tests/runners', ['vitest', 'jest', 'babel-jest', 'typescript', '@types']);

for (const version of NODES) {
  for (const [runner, { args, passes, failures }] of Object.entries(RUNNERS)) {
    test(`${runner} on ${version}`, { skip }, async (t) => {
      const node = await installNode(version).catch((error) =>
        t.skip(error.message.split('\n')[0]),
      );
      if (!node) return;
      const { status, stdout, stderr } = runIn(project, args, node);
      assert.ok(status === 1 && stdout.startsWith('{'), stderr);
      assert.doesNotMatch(stderr, /did not exit|Unhandled|environment has been torn down/);
      const results = JSON.parse(stdout).testResults.flatMap((file) => file.assertionResults);
      const failed = results.filter(({ failureMessages }) => failureMessages.length > 0);
      for (const { title, failureMessages } of failed)
        assert.match(
          failureMessages.join(),
          failures[title] ?? /^$/,
          `${title}: ${failureMessages}`,
        );
      assert.deepEqual(failed.map(({ title }) => title).sort(), Object.keys(failures).sort());
      assert.equal(results.length - failed.length, passes);
    });
  }
}

test('the types allow what works, and refuse what does not', { skip }, () => {
  const flags = '--noEmit --strict --exactOptionalPropertyTypes --module node16 --target es2022';
  const args = ['node_modules/typescript/bin/tsc', ...flags.split(' '), '--types', 'node'];
  const { status, stdout } = runIn(project, [...args, '--skipLibCheck', 'typed.mts']);
  assert.deepEqual([stdout, status], ['', 0]);
});
