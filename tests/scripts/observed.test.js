// Holds the JavaScript guest against what real runtimes printed for the scripts of
// tests/scenarios/js. `./dev conform --record` writes the .out files.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { isNode } = require('../../tools/conform/evsim');
const { isScript, observations } = require('../../tools/conform/records');
const { filesFor } = require('../../tools/conform/stage');
const { evsim, folderWith, needsQuickJs, root } = require('../harness/evsim');

const cases = path.join(root, 'tests/scenarios/js');

for (const name of fs.readdirSync(cases).filter(isScript)) {
  const script = path.join(cases, name);
  const seen = observations(script);
  test(`${name} has a record`, () => assert.notDeepEqual(seen, []));
  for (const host of new Set(seen.flatMap((it) => it.hosts))) {
    test(`${name} on ${host}`, needsQuickJs, () => {
      const file = isNode(host) ? script : path.join(folderWith(filesFor(script)), 'page.evl');
      const outputs = seen.filter((it) => it.hosts.includes(host)).map((it) => it.output);
      if (outputs.length === 1) {
        const { stdout, stderr } = evsim(['run', '--host', host, file]);
        assert.equal(stdout, outputs[0], `${stdout}\n${stderr}`);
      }
      for (const output of outputs) {
        const { status, stdout, stderr } = evsim(['match', '--host', host, file, '-'], output);
        assert.equal(status, 0, stdout + stderr);
      }
    });
  }
}
