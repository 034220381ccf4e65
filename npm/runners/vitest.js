// Vitest. A reporter puts a set-up file before each project's own, and that attaches to the worker.
//
// Only Vitest's own loop can set up fixtures, so an attempt is one of its retries. After each try
// the loop is held, and an attempt lets it go on to the end of the next.
'use strict';
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { CurrentPass } = require('../suite/pass.js');
const { limited, scratchCopy, surround } = require('./attempt.js');
const { commandLine } = require('./command-line.js');

const ENTRIES = path.join(__dirname, 'entries');
/** In a test's `meta`. Checks of types, and pools that are not Node, never reach the set-up file. */
const SEEN = 'evsim';

/** @type {import('./index.js').Runner} */
const runner = {
  argumentsFor({ kind, files }) {
    const isAgain = kind === 'further' || files !== undefined;
    const dropped = [
      '-w',
      '--watch',
      '--run',
      '--ui',
      ...(isAgain ? ['--coverage(\\.enabled)?'] : []),
    ];
    return commandLine({
      last: [
        '--run',
        `--reporter=${ENTRIES}/vitest-reporter.mjs`,
        ...(isAgain ? ['--coverage.enabled=false'] : []),
        ...(process.argv.some((word) => /^--reporter/.test(word)) || kind === 'further'
          ? []
          : ['--reporter=dot']),
      ],
      without: new RegExp(`^(${dropped.join('|')})(=.*)?$`),
      withoutValued: kind === 'further' ? /^--(reporters?|outputFile.*)$/ : undefined,
    });
  },
};

/** @type {(task: any) => any[]} */
const allIn = (task) => [task, ...(task.tasks ?? []).flatMap(allIn)];
/** @type {(task: any) => string[]} */
const titlesOf = (task) => (task && task !== task.file ? [...titlesOf(task.suite), task.name] : []);

/** In Vitest's main process. */
class Reporter {
  pass = new CurrentPass();
  /** @type {any} */
  vitest;

  /** @param {any} vitest */
  onInit(vitest) {
    const { pass } = this;
    this.vitest = vitest;
    for (const project of vitest.projects) {
      if (project.config.browser?.enabled)
        pass.write({
          is: 'refusal',
          message:
            "Vitest's browser mode runs tests outside Node. Choose other projects with its --project",
        });
      project.vite.config.server.fs.allow.push(ENTRIES);
      project.config.setupFiles.unshift(`${ENTRIES}/vitest-setup.mjs`);
      surround(project, 'globTestFiles', async (glob, _self, ...values) => {
        const found = await glob(...values);
        const testFiles = found.testFiles.filter((/** @type {string} */ file) => pass.wants(file));
        return {
          ...found,
          testFiles,
          ...(pass.plan.kind === 'further' && { typecheckTestFiles: [] }),
        };
      });
    }
    if (pass.plan.files) Object.assign(vitest.config, { shard: undefined, passWithNoTests: true });
    if (pass.plan.kind !== 'further') return;
    // It keeps each file's result and time, to order the next run.
    const [cache, save] = vitest.cache.results
      ? [vitest.cache.results, 'writeToCache']
      : [vitest.cache, '_update'];
    cache[save] = async () => {};
  }

  /** @type {(modules: unknown, errors: any[]) => void} */
  onTestRunEnd(_modules, errors) {
    for (const task of this.vitest.state.getFiles().flatMap(allIn)) {
      const { filepath: file, projectName: project } = task.file;
      const titles = titlesOf(task);
      const [error] = task.result?.errors ?? [];
      if (task.type === 'suite' && error)
        this.pass.trouble(file, titles.join(' > ') || 'the whole file', error);
      const isSkipped =
        task.mode === 'skip' || task.mode === 'todo' || task.result?.state === 'skip';
      if (task.type !== 'test') continue;
      if (isSkipped) this.pass.skipped({ file, titles, project });
      else if (!task.meta[SEEN] && task.result?.state === 'pass')
        this.pass.outOfReach({ file, titles, project });
      else if (!task.meta[SEEN] && error) this.pass.trouble(file, titles.join(' > '), error);
    }
    for (const error of errors)
      this.pass.trouble(error.VITEST_TEST_PATH, 'an unhandled error', error);
  }
}

/** Vitest's, once it is attached. @type {(test: object) => () => unknown} */
let functionOf;

/** One test, from before its first try until its loop is over. */
class Retries {
  /** @type {(errors: unknown[]) => void} */
  #onTried = () => {};
  /** @type {((isAgain: boolean) => void) | undefined} While the loop is held. */
  #release;
  /** @type {{ state: string, errors?: unknown[] }} What Vitest is told in the end. */
  #result = { state: 'pass' };
  #ownRetries;

  /** @param {any} test @param {import('../suite/sitting.js').Turn} turn @param {any} worker Vitest's runner. */
  constructor(test, turn, worker) {
    this.test = test;
    this.turn = turn;
    this.worker = worker;
    this.given = { retry: test.retry, repeats: test.repeats };
    this.#ownRetries = Number(test.retry?.count ?? test.retry) || 0;
    this.isExploring = false;
    Object.assign(test, { retry: Number.MAX_SAFE_INTEGER, repeats: 0 });
  }

  /** Before the first try, which is an attempt already if there is no real run. */
  async begin() {
    if (!this.turn.isReal) await this.#hold((attempt) => this.turn.replace(attempt));
  }

  /** Resolves with whether there is to be another try. @type {(use?: (attempt: () => Promise<void>) => Promise<void>) => Promise<boolean>} */
  #hold(use) {
    const held = new Promise((resolve) => (this.#release = resolve));
    if (use) void this.#lend(use);
    return held;
  }

  /** @type {(use: (attempt: () => Promise<void>) => Promise<void>) => Promise<void>} */
  async #lend(use) {
    const { filepath } = this.test.file;
    const states = this.worker.snapshotClient.snapshotStateMap;
    const real = states.get(filepath);
    /** @type {any[][]} Vitest's news for its main process has to wait. */
    const news = [];
    const { onTaskUpdate } = this.worker;
    this.worker.onTaskUpdate = (/** @type {any[]} */ packs, /** @type {any[]} */ events) =>
      void news.push([packs, events?.filter(([, name]) => !/hook|retried/.test(name))]);
    const { runTask } = this.worker;
    // Vitest's own limit is in real time, so a test that is stuck would not get to its hooks.
    this.worker.runTask = (/** @type {any} */ test) =>
      limited(
        test.timeout,
        (async () => (runTask ? runTask.call(this.worker, test) : functionOf(test)()))(),
      );
    this.isExploring = true;
    await use(() => {
      if (states.get(filepath) === real)
        states.set(filepath, Object.assign(scratchCopy(real), { _updateSnapshot: 'none' }));
      return new Promise((resolve, reject) => {
        this.#onTried = (errors) => (errors.length > 0 ? reject(errors[0]) : resolve());
        this.#go(true);
      });
    });
    if (this.turn.sitting.isDisturbed) real._updateSnapshot = 'none';
    states.set(filepath, real);
    Object.assign(this.worker, { onTaskUpdate, runTask });
    for (const values of news) onTaskUpdate(...values);
    this.isExploring = false;
    this.#go(false);
  }

  /** @param {boolean} isAgain */
  #go(isAgain) {
    const release = this.#release;
    this.#release = undefined;
    if (!release && isAgain) throw new Error('An earlier run of this test has not ended.');
    release?.(isAgain);
  }

  /** After each try, with all its hooks. */
  async afterTry() {
    const { test } = this;
    const { result } = test;
    const { state, errors = [], pending } = result;
    const isSkipped = pending || state === 'skip';
    const isFirst = this.turn.isReal && !this.hasRunReally;
    let isAgain = false;
    if (!isFirst) {
      Object.assign(result, { pending: undefined });
      const held = this.isExploring && this.#hold();
      this.#onTried(isSkipped ? [] : errors);
      isAgain = await held;
    } else if (isSkipped) return;
    else if (state === 'fail' && this.#ownRetries-- > 0) isAgain = true;
    else {
      this.hasRunReally = true;
      this.#result = { state, errors: result.errors };
      const outcome = state === 'fail' ? 'failed' : 'passed';
      isAgain = await this.#hold((attempt) => this.turn.follow(outcome, errors[0], attempt));
    }
    // The loop goes on after a failure with an error, and `beforeTry` clears that.
    Object.assign(result, isAgain ? { state: 'fail', errors: [{}] } : { state: 'pass' });
    if (state !== 'fail') test.onFailed = undefined;
  }

  beforeTry() {
    this.test.result.errors = undefined;
    this.test.result.attempts?.splice(0);
  }

  end() {
    Object.assign(this.test, this.given);
    Object.assign(this.test.result, { errors: undefined, retryCount: 0 }, this.#result);
  }
}

/** @type {WeakMap<object, Retries>} */
const retries = new WeakMap();
/** @type {WeakMap<object, import('../suite/sitting.js').Sitting>} */
const sittings = new WeakMap();
/** @type {import('../suite/sitting.js').Turn | undefined} */
let latest;
/** @type {WeakSet<object>} */
const attached = new WeakSet();
/** Whether it is the first time. A worker may run many files. @param {object} object */
const isNew = (object) => !attached.has(object) && Boolean(attached.add(object));

/** @type {(worker: any, file: any) => void} */
function openFile(worker, file) {
  const { Sitting } = require('../suite/sitting.js');
  const sitting = new Sitting(new CurrentPass(), file.filepath, file.projectName);
  sittings.set(file, sitting);
  const { length } = allIn(file).filter(({ type }) => type === 'test');
  sitting.countTests = () => length;
  const { coverage, snapshotOptions, bail } = worker.config;
  if (coverage?.enabled || snapshotOptions.updateSnapshot === 'all' || bail) sitting.keepPlain();
  for (const task of allIn(file))
    if (task.concurrent && !sitting.keepPlain()) task.concurrent = false;
  const snapshots = worker.snapshotClient.snapshotStateMap.get(file.filepath);
  if (sitting.isDisturbed && snapshots) snapshots._updateSnapshot = 'none';
}

/** @type {(worker: any, hasAroundEach: boolean) => void} */
function attachToWorker(worker, hasAroundEach) {
  /** @type {WeakMap<object, import('../suite/sitting.js').Turn>} Those that need no retries of ours. */
  const plain = new WeakMap();
  surround(worker, 'onBeforeRunTask', async (callOn, _self, test) => {
    await callOn(test);
    if (test.mode !== 'run' && test.mode !== 'queued') return;
    const turn = (latest = sittings.get(test.file)?.turnOf(titlesOf(test)));
    if (!turn) return;
    test.meta[SEEN] = true;
    if (test.fails) turn.exempt('expectedToFail');
    if (!turn.task && !turn.isReal) test.mode = 'skip';
    else if (!turn.task || test.fails) plain.set(test, turn);
    else
      await retries
        .set(test, new Retries(test, turn, worker))
        .get(test)
        ?.begin();
  });
  surround(worker, 'onBeforeTryTask', (callOn, _self, test, ...values) => {
    const loop = retries.get(test);
    loop?.beforeTry();
    if (loop && !hasAroundEach) test.onFinished = [() => loop.afterTry()];
    return callOn(test, ...values);
  });
  surround(worker, 'onAfterTryTask', (callOn, _self, ...values) => {
    latest?.lookAtTimers();
    return callOn(...values);
  });
  surround(worker, 'onAfterRunTask', async (callOn, _self, test) => {
    retries.get(test)?.end();
    const { state, errors } = test.result;
    await plain
      .get(test)
      ?.follow(state === 'fail' ? 'failed' : 'passed', errors?.[0], async () => {});
    return callOn(test);
  });
}

/** In a worker, before each file. @param {(url: string) => Promise<any>} load */
async function attach(load) {
  require('../suite/sitting.js');
  const { home } = new CurrentPass();
  const vitest = Reflect.get(globalThis, '__vitest_index__');
  /** Before 4.1 these had modules of their own. @param {string} name */
  const older = (name) => load(pathToFileURL(`${home}/dist/${name}.js`).href);
  const { prototype } = vitest.TestRunner ?? (await older('runners')).VitestTestRunner;
  functionOf = vitest.TestRunner?.getTestFn ?? (await older('suite')).getFn;
  // Vitest reads which fixtures a hook wants from its parameters.
  vitest.aroundEach?.(async (/** @type {Function} */ runTry, /** @type {any} */ { task }) => {
    await runTry();
    await retries.get(task)?.afterTry();
  }, 0);
  if (!isNew(prototype)) return;
  surround(vitest.vi, 'useFakeTimers', (use, _self, ...values) => {
    const result = use(...values);
    latest?.lookAtTimers();
    return result;
  });
  surround(prototype, 'onBeforeRunSuite', async (callOn, worker, suite) => {
    await callOn(suite);
    if (isNew(worker)) attachToWorker(worker, 'aroundEach' in vitest);
    if (suite === suite.file) openFile(worker, suite);
  });
}

module.exports = { Reporter, attach, runner };
