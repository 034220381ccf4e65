// node:test. `--require` loads this into the process of each test file. Its class of tests is not
// exported, but each is an async resource, so the first one shows it. An attempt is a new test with
// the same function, which its parent never hears of. Subtests are part of their test.
'use strict';
const { createHook } = require('node:async_hooks');
const path = require('node:path');
const { CurrentPass } = require('../suite/pass.js');
const { forgetCoverage, isCountingCoverage, startLimit, surround } = require('./attempt.js');

/** In real milliseconds after the last test: how long what a failed run left open may keep it going. */
const LINGER = 10000;
/** A test has no limit unless it sets one, and damage could make it wait for ever. */
const DAMAGED_TIMEOUT = 60000;
const UPDATE = '--test-update-snapshots';
const WRITES = /^--(test-update-snapshots|experimental-test-coverage)$/;

/** @type {import('./index.js').Runner} */
const runner = {
  isOutputBinary: true,
  argumentsFor: ({ kind }) => [
    ...['--require', path.join(__dirname, 'entries/node-test.js')],
    ...process.execArgv.filter((word) => kind !== 'further' || !WRITES.test(word)),
    ...process.argv.slice(1),
  ],
};

const nothing = () => {};
const DEAF_REPORTER = new Proxy({}, { get: () => nothing });
const DEAF_PARENT = {
  addReadySubtest: nothing,
  processPendingSubtests: nothing,
  processReadySubtestRange: nothing,
};

/** The root and the suites. Hooks have no parent, as the root has none. @param {any} test */
const isGroup = (test) => test.parent === null || test.constructor.name === 'Suite';
/** @type {(test: any) => any[]} */
const lineOf = (test) => (test.parent ? [...lineOf(test.parent), test] : []);
/** @type {(test: any) => number} */
const countIn = (test) =>
  isGroup(test)
    ? test.subtests
        .map(countIn)
        .reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b, 0)
    : 1;
/** @type {(test: any) => boolean} */
const hasPassed = (test) => test.isTodo || (test.passed && test.subtests.every(hasPassed));

/** @type {(test: any) => unknown} */
function errorOf(test) {
  const subtest = test.subtests.find((/** @type {any} */ subtest) => !hasPassed(subtest));
  if (subtest?.error && test.error?.failureType === 'subtestsFailed') return errorOf(subtest);
  return test.error?.cause ?? test.error;
}

/** @type {(test: any, run: Function, timeout: number | null) => Promise<void>} */
async function attempt(test, run, timeout) {
  // As in a plain run it starts in a microtask, so its promises go before its ticks.
  await undefined;
  const { name, fn, parent, only, expectedAssertions: plan } = test;
  const copy = new test.constructor({ name, fn, parent, only, plan });
  Object.assign(copy, { timeout: null, reporter: DEAF_REPORTER, isClearToSend: () => false });
  surround(copy, 'postRun', (postRun) => {
    Object.assign(parent, DEAF_PARENT).activeSubtests++;
    postRun();
    for (const key of Object.keys(DEAF_PARENT)) delete parent[key];
  });
  // Before Node 22, a hook that has failed once stays failed.
  for (const hook of [...parent.hooks.beforeEach, ...parent.hooks.afterEach]) hook.error = null;
  const clear = startLimit(timeout, (error) => (copy.fail(error), copy.abortController.abort()));
  const running = run.call(copy);
  parent.activeSubtests--;
  await running.finally(clear);
  if (!copy.passed) throw errorOf(copy);
}

/** @type {(prototype: any, sitting: import('../suite/sitting.js').Sitting) => void} */
function takeOver(prototype, sitting) {
  const { run } = prototype;
  const { pass, file } = sitting;
  const titlesOf = (/** @type {any} */ test) => lineOf(test).map(({ name }) => name);

  surround(prototype, 'hasConcurrency', (hasConcurrency, group) => {
    const isOneByOne = isGroup(group) && group.concurrency > 1 && !sitting.keepPlain();
    return isOneByOne ? group.activeSubtests < 1 : hasConcurrency();
  });

  surround(prototype, 'postRun', (postRun, test, ...values) => {
    const isOwnFailure = test.error && test.error.failureType !== 'subtestsFailed';
    if (test.parent && isGroup(test) && isOwnFailure)
      pass.trouble(file, titlesOf(test).join(' > '), errorOf(test));
    return postRun(...values);
  });

  surround(prototype, 'run', async (runReally, test) => {
    if (isGroup(test) || !isGroup(test.parent)) return runReally();
    if (test.skipped || test.isTodo)
      return (pass.skipped({ file, titles: titlesOf(test) }), runReally());
    const turn = sitting.turnOf(titlesOf(test));
    if (test.expectFailure) turn.exempt('expectedToFail');
    const { timeout } = test;
    const again = () => attempt(test, run, timeout);
    // The next test starts when this one's `postRun` is called, so that has to wait.
    test.postRun = nothing;
    const finish = () => (delete test.postRun, test.postRun());
    if (!turn.isReal) {
      test.parent.activeSubtests++;
      await test.parent.runHook('before', test.parent.getRunArgs()).catch(nothing);
      await turn.replace(again);
      test.pass();
      return finish();
    }
    if (sitting.isDisturbed) test.timeout ??= DAMAGED_TIMEOUT;
    const { setTimeout } = globalThis;
    surround(test, 'pass', (pass) => (turn.lookAtTimers(), pass()));
    await runReally();
    if (globalThis.setTimeout !== setTimeout || /^bound/.test(setTimeout.name))
      turn.exempt('fakeTimers');
    if (!hasPassed(test)) finish();
    else test.mock?.reset();
    const outcome = !hasPassed(test)
      ? 'failed'
      : test.skipped || test.isTodo
        ? 'skipped'
        : 'passed';
    await turn.follow(outcome, errorOf(test), again);
    if (outcome !== 'failed') finish();
  });
}

/** @type {(root: any, sitting: import('../suite/sitting.js').Sitting) => void} */
function endWhenIdle(root, sitting) {
  let idleAt = -1;
  const timer = setInterval(() => {
    const isIdle = sitting.isDisturbed && root.activeSubtests === 0;
    if (isIdle && idleAt === root.subtests.length) process.exit(1);
    idleAt = isIdle ? root.subtests.length : -1;
  }, LINGER / 2);
  timer.unref();
}

function attach() {
  // It takes the real clock for itself as it loads, so it goes before the shims.
  require('node:test');
  const { Sitting } = require('../suite/sitting.js');
  const pass = new CurrentPass();
  const sitting = new Sitting(pass, process.argv[1]);
  // A child that a test forks would be given this too.
  process.execArgv.splice(0, 2);
  if (isCountingCoverage() || process.execArgv.includes(UPDATE)) sitting.keepPlain();
  if (pass.plan.kind === 'further') forgetCoverage();
  const hook = createHook({
    init(_id, type, _trigger, root) {
      if (type !== 'Test') return;
      hook.disable();
      takeOver(Object.getPrototypeOf(root), sitting);
      sitting.countTests = () => countIn(root);
      endWhenIdle(root, sitting);
    },
  }).enable();
}

module.exports = { attach, runner };
