// Follows docs/suites.md in a new project. `./dev test --update suites-page` rewrites the output
// that differs.
'use strict';
const { test } = require('node:test');
const { nodeOf } = require('../harness/nodes');
const { testPage } = require('../harness/pages');
const { SHELL_ENV } = require('../harness/project');
const { RUNNERS, needsRunners, projectWith } = require('../harness/suite');

const PAGE = 'docs/suites.md';

const node = nodeOf(24);
const skip = needsRunners.skip || node.needed.skip;
if (skip) test(PAGE, { skip });
else {
  process.env.PATH = node.env.PATH;
  // Whoever runs the tests may have settings that npm warns of.
  SHELL_ENV.npm_config_loglevel = 'error';
  testPage(PAGE, projectWith({}, { evsim: '.', vitest: `${RUNNERS}/vitest` }));
}
