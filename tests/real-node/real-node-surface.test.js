// The probes of tests/surface and the scripts of tests/scenarios/parity, under `--runtime node`. They
// must print what that Node prints by itself.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { program, root } = require('../harness/evsim');
const { comparedNodes } = require('../harness/nodes');
const { execute } = require('../harness/programs');
const { disagreements, onNode, probesFor, programOf } = require('../surface/compare');

const RUNTIME = ['--runtime', 'node'];
const parity = path.join(root, 'tests/scenarios/parity');

for (const { major, binary, env, needed } of comparedNodes()) {
  describe(`Node ${major}`, { ...needed, concurrency: 2 }, () => {
    for (const name of probesFor('node')) {
      test(name, async () => {
        const probes = programOf(name);
        assert.deepEqual(await disagreements(RUNTIME, probes, onNode(binary, probes), { env }), []);
      });
    }

    for (const name of fs.readdirSync(parity).filter((it) => it.endsWith('js'))) {
      test(name, async () => {
        const file = path.join(parity, name);
        const real = await execute(binary, [file], { env });
        const ours = await execute(program, ['run', ...RUNTIME, file], { env });
        assert.equal(ours.stdout, real.stdout, ours.stderr);
        assert.deepEqual([ours.status, real.status], [0, 0]);
      });
    }
  });
}
