// How programs and files of node:test end under `--runtime node`, held against each Node itself.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { describe, test } = require('node:test');
const { folderWith, program } = require('../harness/evsim');
const { comparedNodes } = require('../harness/nodes');
const { execute, programsIn } = require('../harness/programs');

for (const { major, binary, env, needed } of comparedNodes(26)) {
  const ours = (name, cwd) => execute(program, ['run', '--runtime', 'node', name], { cwd, env });

  describe(`Node ${major}`, { ...needed, concurrency: 2 }, () => {
    for (const { name, marks, script } of programsIn(path.join(__dirname, 'endings.txt'))) {
      test(name, async () => {
        const cwd = folderWith({ [name]: script });
        const isTest = name.includes('.test.');
        const real = await execute(
          binary,
          isTest ? ['--test', '--test-reporter=tap', name] : [name],
          { cwd, env },
        );
        const { status, stdout, stderr, said } = await ours(name, cwd);
        // Node 22 reports that a suite's hook failed, and still exits with 0.
        const hasFailed = real.status !== 0 || /failureType: 'hookFailed'/.test(real.stdout);
        assert.equal(status, Number(hasFailed), said);
        if (!isTest) assert.equal(stdout, real.stdout);
        if (status !== 0) assert.match(stderr, new RegExp(marks || 'it was to pass'));
      });
    }

    test('a test that never ends is named', async () => {
      const script = `const { test } = require('node:test');
        test('quick', () => {});
        test('outer', (t) => t.test('stuck', () => new Promise(() => {})));`;
      const { status, stderr } = await ours('a.cjs', folderWith({ 'a.cjs': script }));
      assert.match(stderr, /a\.cjs:3:.*the test "stuck" (never ends|fails.*(pending|not finish))/);
      assert.equal(status, 1);
    });
  });
}
