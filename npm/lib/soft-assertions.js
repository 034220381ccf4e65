// Vitest's `expect.soft` throws nothing, and notes its error on the test. In a run, that is a failure.
'use strict';

/** The test in progress. Concurrent tests share this, so it is read as everyOrder is called. @returns {any} */
const vitestsTest = () => Reflect.get(globalThis, '__vitest_worker__')?.current;

/** @type {(run: import('./test-run.js').TestRun, test: any) => void} */
function watchSoftAssertions(run, test) {
  if (!test?.result) return;
  const { state, errors } = test.result;
  const before = errors?.length ?? 0;
  run.afterDrain(() => {
    if ((test.result.errors?.length ?? 0) <= before) return;
    const [{ name, message, ...rest }] = test.result.errors.splice(before);
    Object.assign(test.result, { state, errors });
    run.fail(Object.assign(new Error(message), rest, { name }), 'body');
  });
}

module.exports = { vitestsTest, watchSoftAssertions };
