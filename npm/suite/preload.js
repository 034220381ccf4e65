// Every Node that the user's command starts loads this first, through NODE_OPTIONS. So scripts,
// shells and wrappers run as they always do, and need no parsing. In a process that is about to be
// a test runner it does not return: it runs that runner as often as is needed, and exits.
'use strict';
const { isMainThread } = require('node:worker_threads');

if (isMainThread && process.env.EVSIM_SUITE) {
  const found = require('../runners/index.js').findRunner();
  if (found) process.exit(require('./job.js').runJob(found, JSON.parse(process.env.EVSIM_SUITE)));
}
