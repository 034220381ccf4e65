// What a test has around it, and a run takes over: mocks, a page, child processes,
// workers, and the runner's own ways.
'use strict';
const frames = require('../mocks/frames.js');
const mocks = require('../mocks/index.js');
const peers = require('../shims/peers/index.js');
const { canImport, mendImports } = require('./sandbox.js');
const { vitestsTest, watchSoftAssertions } = require('./soft-assertions.js');

peers.install();

/**
 * Gets ready for the runs of a test. Gives what each run is to call before any code of the test.
 * @param {string} file The test's.
 * @returns {Promise<(run: import('./test-run.js').TestRun) => void>}
 */
async function surround(file) {
  const test = vitestsTest();
  await mendImports();
  const enterMocks = await mocks.prepare(file, canImport);
  return (run) => {
    enterMocks(run);
    frames.enter();
    // A suite's runs are tries of the test, whose errors the runner reports.
    if (!run.options.isSuite) watchSoftAssertions(test);
  };
}

module.exports = { surround };
