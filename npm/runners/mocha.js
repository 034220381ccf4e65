// Mocha. `--require` loads this into it, and into each worker of `--parallel`. An attempt runs
// copies of the test and its hooks, of which the reporters hear nothing.
'use strict';
const path = require('node:path');
const timers = require('node:timers');
const { CurrentPass } = require('../suite/pass.js');
const {
  forgetCoverage,
  inTurn,
  isCountingCoverage,
  startLimit,
  surround,
} = require('./attempt.js');
const { commandLine } = require('./command-line.js');

/** @type {import('./index.js').Runner} */
const runner = {
  isOneProcess: true,
  argumentsFor: ({ kind }) =>
    commandLine({
      first: ['--require', path.join(__dirname, 'entries/mocha.js')],
      // What a failed run leaves open must not keep it going.
      last: ['--exit', '--watch=false', ...(kind === 'further' ? ['--reporter=dot'] : [])],
      without: /^(--watch|-w|--exit|--no-exit)$/,
    }),
};

/** Runs a test or a hook by Mocha's own rules, but with its time limit on the run's clock. @type {(runnable: any, test?: any) => Promise<void>} */
function runCopy(runnable, test) {
  return new Promise((resolve, reject) => {
    const copy = Object.create(runnable, { duration: { get: () => 0, set() {} } });
    Object.assign(copy, {
      state: undefined,
      timer: undefined,
      clearTimeout: () => copy.timer?.(),
      resetTimeout() {
        copy.clearTimeout();
        copy.timer = startLimit(copy.timeout(), (error) => {
          copy.callback(error);
          copy.timedOut = true;
        });
      },
      // A second call of `done` comes too late for the promise.
      emit: (/** @type {string} */ _name, /** @type {unknown} */ error) => Promise.reject(error),
    });
    if (test) runnable.ctx.currentTest = test;
    copy.run((/** @type {unknown} */ error) => {
      if (test) delete runnable.ctx.currentTest;
      if (error && !copy.pending) reject(error);
      else resolve();
    });
  });
}

/** @param {any} test */
function attempt(test) {
  const suites = [];
  for (let suite = test.parent; suite; suite = suite.parent) suites.push(suite);
  /** @type {(suite: any, name: string) => (() => unknown)[]} */
  const hooksOf = (suite, name) =>
    suite.getHooks(name).map((/** @type {any} */ hook, /** @type {number} */ at) => {
      const run = () => runCopy(hook, test);
      return at === 0 ? inImmediate(run) : run;
    });
  const after = suites.flatMap((suite) => hooksOf(suite, 'afterEach'));
  const before = suites.reverse().flatMap((suite) => hooksOf(suite, 'beforeEach'));
  return inTurn([...before, inImmediate(() => runCopy(test))], after);
}

/** Mocha starts a test, and a suite's hooks, in a task. So their ticks go before their promises. @param {() => unknown} step */
const inImmediate = (step) => () =>
  new Promise((resolve) => timers.setImmediate(() => resolve(step())));

function attach() {
  const pass = new CurrentPass();
  // Mocha takes the real clock for itself as it loads, so it goes before the shims.
  const { Runner } = require(pass.home);
  const { Sitting } = require('../suite/sitting.js');
  if (pass.plan.kind === 'further') forgetCoverage();
  /** @type {Map<string, import('../suite/sitting.js').Sitting>} */
  const sittings = new Map();
  /** @type {Map<string, number>} Of each file's tests. */
  const counts = new Map();
  /** @type {WeakMap<object, import('../suite/sitting.js').Turn>} */
  const turns = new WeakMap();
  /** A retry is a clone. @param {any} test */
  const originalOf = (test) => test.retriedTest() ?? test;
  /** @param {any} runnable */
  const fileOf = (runnable) => runnable.file ?? runnable.parent?.file;
  /** @type {import('../suite/sitting.js').Turn | undefined} Until its test's hooks are over. */
  let turn;
  /** @type {unknown[]} */
  let errors = [];

  /** @param {any} test */
  function turnOf(test) {
    const file = fileOf(test) ?? pass.settings.root;
    const sitting = sittings.get(file) ?? new Sitting(pass, file);
    sittings.set(file, sitting);
    sitting.countTests = () => counts.get(file) ?? 1;
    if (isCountingCoverage() || test.parent.bail()) sitting.keepPlain();
    const found = turns.get(originalOf(test)) ?? sitting.turnOf(test.titlePath());
    turns.set(originalOf(test), found);
    return found;
  }

  surround(Runner.prototype, 'run', (run, self, ...values) => {
    const isWanted = (/** @type {any} */ { file }) => !file || pass.wants(file);
    self.suite.suites = self.suite.suites.filter(isWanted);
    self.suite.tests = self.suite.tests.filter(isWanted);
    self.suite.eachTest((/** @type {any} */ { file }) =>
      counts.set(file, (counts.get(file) ?? 0) + 1),
    );
    self.on('pending', (/** @type {any} */ test) => {
      const file = fileOf(test) ?? pass.settings.root;
      if (!turn) pass.skipped({ file, titles: test.titlePath() });
    });
    self.on('fail', (/** @type {any} */ runnable, /** @type {unknown} */ error) => {
      if (turn) errors.push(error);
      else pass.trouble(fileOf(runnable), runnable.titlePath().join(' > '), error);
    });
    // An uncaught error can end it all at once.
    self.on('end', () => errors.length > 0 && turn?.follow('failed', errors[0], async () => {}));
    return run(...values);
  });

  surround(Runner.prototype, 'hookDown', (hookDown, { test }, name, next) => {
    turn = turnOf(test);
    errors = [];
    if (turn.isReal) return hookDown(name, next);
    turn.replace(() => attempt(test)).then(() => ((test.pending = true), next()));
  });

  surround(Runner.prototype, 'hookUp', (hookUp, { test }, name, next) => {
    const current = turn;
    if (!current) return hookUp(name, next);
    if (!current.isReal) return ((turn = undefined), Runner.immediately(next));
    current.lookAtTimers();
    hookUp(name, async (/** @type {unknown[]} */ ...values) => {
      turn = undefined;
      const outcome = errors.length > 0 ? 'failed' : test.isPending() ? 'skipped' : test.state;
      // With no outcome, Mocha is about to retry it.
      if (outcome) await current.follow(outcome, errors[0], () => attempt(test));
      Runner.immediately(() => next(...values));
    });
  });
}

module.exports = { attach, runner };
