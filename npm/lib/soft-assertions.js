// Vitest's `expect.soft` throws nothing, and notes its error on the test. In a run, that is a failure.
'use strict';
const { currentRun } = require('../guest/patch.js');

/** The test in progress. Concurrent tests share this, so it is read as everyOrder is called. @returns {any} */
const vitestsTest = () => Reflect.get(globalThis, '__vitest_worker__')?.current;

/** What the runner notes from outside a run, such as a timeout, stays on the test. @param {any} test */
function watchSoftAssertions(test) {
  if (!test?.result) return;
  const { state } = test.result;
  /** @this {unknown[]} @param {any} error */
  function push(error) {
    const run = /** @type {import('./test-run.js').TestRun | undefined} */ (currentRun());
    if (!run) return Array.prototype.push.call(this, error);
    if (this.length === 0) test.result.state = state;
    const { name, message, ...rest } = error;
    run.fail(Object.assign(new Error(message), rest, { name }), 'body');
    return this.length;
  }
  Object.defineProperty((test.result.errors ??= []), 'push', { value: push, configurable: true });
}

module.exports = { vitestsTest, watchSoftAssertions };
