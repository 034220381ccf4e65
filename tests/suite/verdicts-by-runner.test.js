// `evsim test` on project/, under each runner. EVSIM_EVERY_RUNNER=1 adds the other versions.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root } = require('../harness/evsim');
const { nodeOf } = require('../harness/nodes');
const { RUNNERS, needsRunners, projectWith, verdictsIn } = require('../harness/suite');

const COMMON = 15;
const nodeTest = { command: 'node --test all.node.cjs', own: 3 };
const mocha = (from) => ({
  command: 'node node_modules/.bin/mocha --timeout 120000 all.mocha.cjs',
  own: 3,
  packages: { mocha: from },
});
const jest = (from) => ({ command: 'jest', own: 3, packages: { jest: from } });
const vitest = (from) => ({
  command: 'node node_modules/.bin/vitest',
  own: 5,
  packages: { vitest: from },
});

const USUAL = {
  'node:test on Node 24': { ...nodeTest, node: 24 },
  'Mocha 12': mocha(`${RUNNERS}/mocha`),
  'Jest 30': jest(`${RUNNERS}/jest`),
  'Vitest 5': vitest(`${RUNNERS}/vitest`),
};
const OTHERS = {
  'node:test on Node 20': { ...nodeTest, node: 20 },
  'node:test on Node 22': { ...nodeTest, node: 22 },
  'node:test on Node 26': { ...nodeTest, node: 26 },
  'Mocha 10': { ...mocha(`${RUNNERS}/mocha10`), node: 20 },
  'Jest 29': { ...jest('node_modules/jest'), node: 20 },
  'Vitest 3': { ...vitest('node_modules/vitest'), node: 20 },
  'Vitest 4': vitest(`${RUNNERS}/vitest4`),
};

for (const [title, given] of Object.entries({
  ...USUAL,
  ...(process.env.EVSIM_EVERY_RUNNER && OTHERS),
})) {
  const node = nodeOf(given.node ?? 24);
  test(title, { skip: needsRunners.skip || node.needed.skip }, () => {
    const folder = projectWith({}, given.packages);
    fs.cpSync(path.join(__dirname, 'project'), folder, { recursive: true });
    for (const name of ['package.json', 'npm', 'src/runtime'])
      fs.cpSync(path.join(root, name), path.join(folder, 'node_modules/evsim', name), {
        recursive: true,
      });
    const command = ['--', ...given.command.split(' ')];

    const { status, tests } = verdictsIn(folder, command, node);
    const wrong = tests.filter(
      ({ name, verdict }) => !name.split(' > ').at(-1).startsWith(`${verdict}:`),
    );
    assert.deepEqual(wrong, []);
    assert.deepEqual([tests.length, status], [COMMON + given.own, 1]);

    for (const part of ['in order', 'cache is cold']) {
      const { name, schedule, error } = tests.find(({ name }) => name.includes(part));
      const replay = verdictsIn(folder, ['--schedule', schedule, ...command], node);
      assert.deepEqual(
        replay.tests.map((test) => [test.name, test.verdict, test.error]),
        [[name, 'flaky', error]],
      );
    }
  });
}
