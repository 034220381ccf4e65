// Holds the JavaScript guest against tests/scenarios/js/observed.json, the orders that real
// runtimes printed for the scripts beside it.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, folderWith, lines, needsQuickJs, root } = require('./harness/evsim');

const cases = path.join(root, 'tests/scenarios/js');
const observed = JSON.parse(fs.readFileSync(path.join(cases, 'observed.json'), 'utf8'));

/** The file to give evsim: a browser's script needs the page that it was observed on. */
function entry(name, host) {
  if (host !== 'browser') return path.join(cases, name);
  const source = fs.readFileSync(path.join(cases, name), 'utf8');
  const page = `element outer; element button in outer; element label; script "${name}"\n`;
  const click = source.includes('// user-click') ? 'at 30ms click button\n' : '';
  return path.join(folderWith({ [name]: source, 'page.evl': page + click }), 'page.evl');
}

for (const [name, hosts] of Object.entries(observed)) {
  for (const [host, orders] of Object.entries(hosts)) {
    test(`${name} on ${host}`, needsQuickJs, () => {
      const file = entry(name, host);
      if (orders.length === 1) {
        const { stdout, stderr } = evsim(['run', '--host', host, file]);
        assert.equal(stdout, lines(orders[0].output), `${stdout}\n${stderr}`);
      }
      for (const { output } of orders) {
        const { status, stdout, stderr } = evsim(
          ['match', '--host', host, file, '-'],
          lines(output),
        );
        assert.equal(status, 0, stdout + stderr);
      }
    });
  }
}
