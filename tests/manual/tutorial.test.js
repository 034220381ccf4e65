// Follows docs/testing.md in a copy of examples/shop/. `./dev test --update tutorial` rewrites the
// output that differs.
'use strict';
const path = require('node:path');
const { test } = require('node:test');
const { installNode } = require('../../tools/conform/nodes');
const { needsPackage } = require('../harness/evsim');
const { testPage } = require('../harness/pages');
const { projectFrom } = require('../harness/project');
const { needsWasm } = require('../harness/wasm');

const PAGE = 'docs/testing.md';

async function main() {
  const skip = needsPackage('vitest').skip || needsWasm().skip;
  if (skip) return test(PAGE, { skip });
  // A schedule names the version of Node, and the page shows this one's.
  const node = await installNode('node24').catch((error) => {
    test(PAGE, { skip: error.message.split('\n')[0] });
  });
  if (!node) return;
  process.env.PATH = path.dirname(node) + path.delimiter + process.env.PATH;
  testPage(PAGE, projectFrom('examples/shop', ['.bin', 'async-mutex', 'keyv', 'vitest']));
}

main();
