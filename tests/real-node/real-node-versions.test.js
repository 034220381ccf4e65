// `--runtime node` on each Node: it must print what that Node prints without evsim. The recorded
// programs run on the Node of this suite, and with EVSIM_EVERY_NODE=1 on all.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { isScript, observations } = require('../../tools/conform/records');
const { evsim, folderWith, root } = require('../harness/evsim');
const { nodeOf, ownNode } = require('../harness/nodes');

const HOSTS = { 20: 'node20', 22: 'node', 24: 'node', 26: 'node26' };

const filesIn = (folder) =>
  fs.readdirSync(path.join(root, folder)).map((name) => path.join(root, folder, name));

function holdToRecord(script, outputs, { binary, env }) {
  const options = { cwd: folderWith(), env };
  if (outputs.length === 1) {
    const { stdout, stderr } = evsim(['run', '--runtime', 'node', script], '', options);
    // The record may be of another minor version.
    const real = () => spawnSync(binary, [script], { ...options, encoding: 'utf8' }).stdout;
    return assert.equal(stdout, stdout === outputs[0] ? outputs[0] : real(), stderr);
  }
  for (const output of outputs) {
    const result = evsim(['match', '--runtime', 'node', script, '-'], output, options);
    assert.equal(result.status, 0, result.stdout + result.stderr);
  }
}

for (const [major, host] of Object.entries(HOSTS)) {
  const node = nodeOf(Number(major));
  const { env } = node;
  const check = (name, source) =>
    evsim(['check', '--runtime', 'node', name], '', { cwd: folderWith({ [name]: source }), env });

  describe(`Node ${major}`, node.needed, () => {
    for (const script of filesIn('tests/real-node/same').filter((file) => file.endsWith('.cjs'))) {
      test(path.basename(script), () => {
        const real = spawnSync(node.binary, [script], { encoding: 'utf8', env });
        assert.match(real.stdout, /\ndone\n$/, real.stderr);
        holdToRecord(script, [real.stdout], node);
      });
    }

    test('TypeScript runs, or is refused with what to do', () => {
      const source = 'const n: number = 1;\nsetTimeout((): void => { throw new Error(`typed ${n}`) });'; // prettier-ignore
      const { status, stdout, stderr } = check('a.ts', source);
      const strips = spawnSync(node.binary, ['-p', 'process.features.typescript']).stdout;
      if (/strip|transform/.test(strips)) assert.match(stdout + stderr, /a\.ts:2:.*typed 1/);
      else assert.match(stdout + stderr, /does not run TypeScript.*everyOrder/);
      assert.notEqual(status, 0);
    });

    test('a module imports choose, which is not installed', () => {
      const source = "import { choose } from 'evsim';\nif (choose(0, 1)) throw new Error('second');"; // prettier-ignore
      const { status, stdout, stderr } = check('a.mjs', source);
      assert.match(stdout + stderr, /a\.mjs:2:.*second/);
      assert.equal(status, 1);
    });

    test('a read may find a file that a write has emptied', () => {
      const source = `const fs = require('fs'); fs.writeFileSync('x', '1');
        fs.writeFile('x', '2', () => {}); JSON.parse(fs.readFileSync('x', 'utf8'));`;
      const { status, stdout, stderr } = check('a.cjs', source);
      assert.match(stdout + stderr, /Unexpected end of JSON/);
      assert.equal(status, 1);
    });

    if (node.major >= 24)
      test('a backup of SQLite is refused', () => {
        const source = `import * as sqlite from 'node:sqlite';
        sqlite.backup(new sqlite.DatabaseSync('a.db'), 'b.db');`;
        assert.match(check('a.mjs', source).stderr, /a\.mjs:2:.*`backup`/);
      });

    if (node.major !== ownNode.major && !process.env.EVSIM_EVERY_NODE) return;
    for (const script of filesIn('tests/scenarios/js').filter(isScript)) {
      const seen = observations(script).filter((it) => it.hosts.includes(host));
      const outputs = seen.map((it) => it.output);
      if (seen.length > 0) test(path.basename(script), () => holdToRecord(script, outputs, node));
    }
  });
}
