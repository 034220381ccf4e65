// Jest. `--testRunner` puts this around jest-circus, whose events show each test's start and end.
// An attempt calls the test and its hooks directly, and the reporters hear nothing of it.
'use strict';
const { createRequire } = require('node:module');
const path = require('node:path');
const { CurrentPass } = require('../suite/pass.js');
const { inTurn, limited, scratchCopy, surround } = require('./attempt.js');
const { commandLine } = require('./command-line.js');

const ENTRIES = path.join(__dirname, 'entries');

/** @type {import('./index.js').Runner} */
const runner = {
  argumentsFor({ kind, files }) {
    const isQuiet = kind === 'further';
    const dropped = ['watch', 'watchAll', 'forceExit'];
    const droppedValued = ['testRunner', ...(files ? ['shard', 'filter'] : [])];
    if (isQuiet) dropped.push('coverage', 'collectCoverage', 'onlyFailures', 'json');
    if (isQuiet) droppedValued.push('outputFile', 'testResultsProcessor');
    return commandLine({
      last: [
        `--testRunner=${ENTRIES}/jest.js`,
        '--forceExit',
        ...(files ? [`--filter=${ENTRIES}/jest-filter.js`, '--passWithNoTests'] : []),
        ...(files && !isQuiet ? ['--coverage=false'] : []),
        ...(isQuiet ? ['--coverage=false', '--reporters=summary'] : []),
      ],
      without: new RegExp(`^--(no-)?(${dropped.join('|')})(=.*)?$`),
      withoutList: isQuiet ? '--reporters' : undefined,
      withoutValued: new RegExp(`^--(${droppedValued.join('|')})$`),
    });
  },
};

/** Jest 29 wants objects, and 30 paths. @param {string[]} files */
function filter(files) {
  const pass = new CurrentPass();
  const wanted = files.filter((file) => pass.wants(file));
  const isOld = parseInt(require(`${pass.home}/package.json`).version) < 30;
  return { filtered: isOld ? wanted.map((test) => ({ test })) : wanted };
}

/** Each package is sure to see only its own dependencies. @type {(from: string, ...names: string[]) => string} */
const resolveThrough = (from, ...names) =>
  names.reduce((file, name) => createRequire(file).resolve(name), from);

/** @type {(test: any) => any[]} From the outermost, which has no name, to the test. */
const lineOf = (test) => (test.parent ? [...lineOf(test.parent), test] : [test]);
const titlesOf = (/** @type {any} */ test) =>
  lineOf(test)
    .slice(1)
    .map(({ name }) => name);
/** Circus pairs an error with the place where its test was made. @param {any} error */
const firstOf = (error) => (Array.isArray(error) ? (error[0] ?? error[1]) : error);

/** Calls a test or a hook, whichever way it says that it is done. @type {(fn: Function, self: object) => Promise<unknown>} */
async function call(fn, self) {
  if (fn.length > 0) {
    return new Promise((resolve, reject) => {
      fn.call(self, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined)));
    });
  }
  const result = fn.call(self);
  if (result?.[Symbol.toStringTag] !== 'Generator') return result;
  for (let step = result.next(); !step.done;) {
    const resume = (/** @type {unknown} */ value) => result.next(value);
    step = await Promise.resolve(step.value).then(resume, (error) => result.throw(error));
  }
}

/** The tests of one file. It is loaded among them, so that the shims are on their globals. */
class JestFile {
  /** @type {WeakMap<object, import('../suite/sitting.js').Turn>} */
  #turns = new WeakMap();
  /** @type {import('../suite/sitting.js').Turn | undefined} */
  #latest;
  /** @type {Map<string, number> | undefined} How many snapshots each name had before the latest test. */
  #counters;
  #tests = 0;
  #firstFetch;

  /** @param {{ file: string, project?: string, mustBePlain: boolean, environment: any, runtime: any, expect: any }} given */
  constructor({ file, project, mustBePlain, environment, runtime, expect }) {
    const { Sitting } = require('../suite/sitting.js');
    this.sitting = new Sitting(new CurrentPass(), file, project);
    this.sitting.countTests = () => this.#tests;
    this.expect = expect;
    this.runtime = runtime;
    this.#firstFetch = globalThis.fetch;
    if (mustBePlain) this.sitting.keepPlain();
    surround(environment.fakeTimersModern ?? {}, 'useFakeTimers', (use, _self, ...values) => {
      use(...values);
      this.#latest?.lookAtTimers();
    });
    surround(environment.fakeTimers ?? {}, 'useFakeTimers', (use) => {
      use();
      this.#latest?.exempt('fakeTimers');
    });
    /** The environment may do its own work around each test. */
    this.tell = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = async (/** @type {any} */ event, /** @type {any} */ state) => {
      await this.tell?.(event, state);
      await this.#hear(event, state);
    };
  }

  /** @type {(event: any, state: any) => Promise<void>} */
  async #hear({ name, test }, state) {
    if (name === 'run_start') this.#lineUp(state.rootDescribeBlock);
    else if (name === 'test_start') await this.#start(test, state);
    else if (name === 'test_fn_success') this.#lookAtGlobals(this.#turns.get(test));
    else if (name === 'test_done') await this.#finish(test, state);
    else if (name === 'run_finish') {
      for (const error of state.unhandledErrors)
        this.sitting.pass.trouble(this.sitting.file, 'outside any test', firstOf(error));
    }
    if (this.sitting.isDisturbed && this.#snapshots) this.#snapshots._updateSnapshot = 'none';
  }

  /** @param {import('../suite/sitting.js').Turn | undefined} turn */
  #lookAtGlobals(turn) {
    turn?.lookAtTimers();
    const { configurable, value } = Object.getOwnPropertyDescriptor(globalThis, 'fetch') ?? {};
    if (configurable === false && value !== this.#firstFetch) turn?.exempt('fixedFetch');
  }

  get #snapshots() {
    return this.expect.getState().snapshotState;
  }

  /** @param {any} block */
  #lineUp(block) {
    if (!block.children) this.#tests++;
    for (const child of block.children ?? []) this.#lineUp(child);
    if (block.concurrent && !this.sitting.keepPlain()) block.concurrent = false;
  }

  /** @type {(test: any, state: any) => Promise<void>} */
  async #start(test, state) {
    const { pass, file, project } = this.sitting;
    const titles = titlesOf(test);
    const isSkipped =
      test.mode === 'todo' ||
      lineOf(test).some(({ mode }) => mode === 'skip') ||
      (state.hasFocusedTests && test.mode === undefined) ||
      state.testNamePattern?.test(titles.join(' ')) === false;
    if (isSkipped) return pass.skipped({ file, titles, project });
    const turn = (this.#latest = this.#turns.get(test) ?? this.sitting.turnOf(titles));
    this.#turns.set(test, turn);
    this.#counters = turn.task && new Map(this.#snapshots._counters);
    if (test.failing) turn.exempt('expectedToFail');
    if (turn.isReal) return turn.lookAtTimers();
    await this.#withAttempt(test, state, (attempt) => turn.replace(attempt));
    test.mode = 'skip';
  }

  /** @type {(test: any, state: any) => Promise<void>} */
  async #finish(test, state) {
    const turn = this.#turns.get(test);
    const hasFailed = test.errors.length > 0;
    const retries = Number(Reflect.get(globalThis, Symbol.for('RETRY_TIMES')));
    if (!turn || (hasFailed && test.invocations <= retries)) return;
    await this.#withAttempt(test, state, (attempt) =>
      turn.follow(hasFailed ? 'failed' : 'passed', firstOf(test.errors[0]), attempt),
    );
  }

  /** @type {(test: any, state: any, use: (attempt: () => Promise<void>) => Promise<void>) => Promise<void>} */
  async #withAttempt(test, state, use) {
    const real = this.#snapshots;
    /** @type {any} */
    let snapshotState;
    // Jest 30 refuses a `require` between tests.
    this.runtime.enterTestCode?.();
    await use(() => {
      snapshotState ??= Object.assign(scratchCopy(real), { _updateSnapshot: 'none' });
      snapshotState._counters = new Map(this.#counters);
      this.expect.setState({ snapshotState });
      return this.#attempt({ ...test, errors: [] }, state);
    });
    this.runtime.leaveTestCode?.();
    this.expect.setState({ snapshotState: real });
  }

  /** @type {(test: any, state: any) => Promise<void>} */
  #attempt(test, state) {
    const self = Object.create(null);
    /** @type {(runnable: any) => () => unknown} */
    const stepOf = (runnable) => () =>
      limited(runnable.timeout || state.testTimeout, call(runnable.fn, self));
    /** @type {(blocks: any[], type: string) => (() => unknown)[]} */
    const hooksOf = (blocks, type) =>
      blocks
        .flatMap(({ hooks }) => hooks)
        .filter((hook) => hook.type === type)
        .map(stepOf);
    const tell = (/** @type {string} */ name) => () => this.tell?.({ name, test }, state);
    const blocks = lineOf(test.parent);
    const before = [tell('test_start'), tell('test_started'), ...hooksOf(blocks, 'beforeEach')];
    const body = [tell('test_fn_start'), stepOf(test), tell('test_fn_success')];
    const after = [...hooksOf(blocks.reverse(), 'afterEach'), tell('test_done')];
    return inTurn([...before, ...body], [...after, () => this.#checkAssertions()]);
  }

  /** Those that a matcher did not throw, and `expect.assertions`. */
  #checkAssertions() {
    const { suppressedErrors } = this.expect.getState();
    this.expect.setState({ suppressedErrors: [] });
    const [miscount] = this.expect.extractExpectedAssertionsErrors();
    if (suppressedErrors.length > 0 || miscount) throw suppressedErrors[0] ?? miscount.error;
  }
}

/** Jest's `testRunner`. @type {(...values: any[]) => Promise<unknown>} */
async function runFile(globalConfig, config, environment, runtime, file, ...rest) {
  const pass = new CurrentPass();
  const jest = path.join(pass.home, 'package.json');
  const core = resolveThrough(jest, '@jest/core');
  const circus = resolveThrough(core, 'jest-config', 'jest-circus/runner');
  try {
    new (runtime.requireInternalModule(__filename).JestFile)({
      file,
      project: config.displayName?.name,
      mustBePlain:
        globalConfig.collectCoverage ||
        globalConfig.updateSnapshot === 'all' ||
        globalConfig.bail > 0,
      environment,
      runtime,
      expect: runtime.requireInternalModule(resolveThrough(circus, '@jest/expect')).jestExpect,
    });
    const run = require(circus);
    return await (run.default ?? run)(globalConfig, config, environment, runtime, file, ...rest);
  } catch (error) {
    pass.trouble(file, 'loading the file', error);
    throw error;
  }
}

module.exports = { JestFile, filter, runFile, runner };
