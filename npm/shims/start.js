// The date at which a run began.
'use strict';
const { USUAL_START, startDate } = require('../../src/runtime/start-date.js');
const { perRun } = require('../guest/patch.js');
const { CALL } = require('../guest/wire.js');

/** The engine chooses it when it is first needed. `run.epoch.date` is that of the usual run. */
const startOf = perRun((run) =>
  startDate(run.ask(CALL.start, { place: run.site('Date.now') })?.a ?? 0, run.epoch.date),
);

module.exports = { USUAL_START, startOf };
