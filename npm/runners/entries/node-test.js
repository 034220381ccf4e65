// For Node's `--require`, which a worker that a test starts is given too.
'use strict';
if (require('node:worker_threads').isMainThread) require('../node-test.js').attach();
