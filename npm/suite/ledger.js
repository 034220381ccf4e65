// What is known of each test of a job, and which pass would tell more. It is made from the job's
// records alone, so the job and the command each keep one.
//
// A test goes through these stages, and can get its verdict at any of them:
//
//   doubted   It failed as it is, but after other runs that may have damaged it. A plain pass decides.
//   search    It is run again and again where it stands, in other orders.
//   probe     Its first run in a fresh process, in the usual order. If that has other steps than a
//             later run, as when it fills a cache, the search has not seen the first run's orders.
//   sample    One order for each pass. That is also the way for a test that cannot be repeated.
//   confirm   Such an order failed. It is made again, with nothing else of the file explored.
'use strict';
const { keyIn, keyOfFile, wordOf } = require('./names.js');
const { REASONS } = require('./words.js');

/**
 * @typedef {import('./records.js').Pass} Pass
 * @typedef {import('./records.js').Result} Result
 * @typedef {import('./records.js').Task} Task
 *
 * @typedef {object} Verdict
 * @property {string} file
 * @property {string} name
 * @property {string} [project]
 * @property {'flaky' | 'failed' | 'tried' | 'steady' | 'unexplored' | 'skipped'} verdict
 * @property {number} runs
 * @property {string} [error]
 * @property {string} [schedule]
 * @property {string} [story]
 * @property {string} [reason]
 * @property {string} [page]
 * @property {string} [replay] The command that does.
 *
 * @typedef {object} Account
 * @property {string} id
 * @property {Verdict} known What would be said if nothing more were run.
 * @property {'doubted' | 'search' | 'probe' | 'sample' | 'confirm' | 'done'} stage
 * @property {number} misses Passes that got no result for it.
 * @property {number} sample The next to make.
 * @property {string} [profile]
 * @property {number} [steps]
 * @property {string} [suspect] A schedule to confirm.
 */

/** Each costs a pass. */
const SAMPLES_OF_FIRST_RUN = 6;
const MOST_MISSES = 2;
const MOST_PASSES = 40;

class Ledger {
  /** @type {Map<string, Account>} */
  #accounts = new Map();
  /** @type {Pass} */
  #pass = { kind: 'plain' };
  #passes = 0;
  #hasExplored = false;
  /** @type {Set<string | undefined>} The files that a plain pass must run. `undefined` is all. */
  #doubted = new Set();
  /** @type {Set<string>} In this pass: the files in which a run has gone wrong. */
  #harmed = new Set();
  /** @type {Set<string>} In this pass: the tests that have a result, or must wait their turn. */
  #served = new Set();
  #hasSeenFailure = false;
  /** @type {Map<string, number>} The tests that are being explored, with their process. */
  running = new Map();
  /** @type {string | undefined} */
  refusal;
  isOver = false;

  /** @param {import('./records.js').Settings} settings @param {boolean} [isOneProcess] */
  constructor(settings, isOneProcess = false) {
    this.isReplay = settings.schedule !== undefined;
    this.samples = Math.min(settings.runs ?? Infinity, SAMPLES_OF_FIRST_RUN);
    this.isOneProcess = isOneProcess;
  }

  get verdicts() {
    return [...this.#accounts.values()].map(({ known }) => known);
  }

  get hasFailures() {
    return this.verdicts.some(({ verdict }) => verdict === 'failed');
  }

  /** @param {import('./records.js').Entry[]} records */
  take(records) {
    for (const record of records) {
      if (record.is === 'pass') this.#begin(record.pass);
      else if (record.is === 'real') this.#takeReal(record.test, record.outcome, record.error);
      else if (record.is === 'trouble') this.#takeTrouble(record.file, record.name, record.error);
      else if (record.is === 'running') this.#takeRunning(record.id, record.pid);
      else if (record.is === 'result') this.#takeResult(record.id, record.result);
      else if (record.is === 'passOver') this.#end(record);
      else if (record.is === 'refusal') this.refusal = record.message;
      else this.isOver = true;
    }
  }

  /** @param {Pass} pass */
  #begin(pass) {
    this.#pass = pass;
    this.#passes++;
    this.#hasExplored = this.#hasSeenFailure = false;
    for (const set of [this.#doubted, this.#harmed, this.#served]) set.clear();
    if (pass.kind !== 'plain') return;
    // Damage can fail a hook, whose tests are then skipped.
    for (const { id, known } of this.#accounts.values())
      if (known.verdict === 'skipped' && (pass.files?.includes(keyIn(id)) ?? true))
        this.#accounts.delete(id);
  }

  /** Whether this pass says what the tests do by themselves. */
  get #isJudging() {
    return this.#pass.kind !== 'further' || this.isReplay;
  }

  /** @type {(id: string, test: Pick<Verdict, 'file' | 'name' | 'project'>) => Account} */
  #open(id, { file, name, project }) {
    /** @type {Verdict} */
    const known = { file, name, project, verdict: 'unexplored', runs: 1, reason: REASONS.stopped };
    /** @type {Account} */
    const account = { id, known, stage: 'search', misses: 0, sample: 0 };
    this.#accounts.set(id, account);
    return account;
  }

  /** @type {(account: Account, verdict: Verdict['verdict'], details?: Partial<Verdict>) => void} */
  #close(account, verdict, details) {
    Object.assign(account.known, { verdict, reason: undefined }, details);
    account.stage = 'done';
  }

  /** The orders that were tried still count. @type {(account: Account, reason?: string, error?: string) => void} */
  #giveUp(account, reason, error) {
    if (account.known.verdict === 'tried') account.stage = 'done';
    else this.#close(account, 'unexplored', { reason, error });
  }

  /** @type {(test: import('./records.js').Test, outcome: import('./records.js').Outcome, error?: string) => void} */
  #takeReal(test, outcome, error) {
    if (!this.#isJudging || (this.#pass.tasks && !this.#pass.tasks[test.id])) return;
    const earlier = this.#accounts.get(test.id);
    this.#hasSeenFailure ||= outcome === 'failed';
    // It has passed once, so the plain pass runs it only for the sake of others.
    if (earlier && earlier.stage !== 'doubted') return;
    const account = this.#open(test.id, test);
    if (outcome === 'skipped') return this.#close(account, 'skipped', { runs: 0 });
    if (outcome === 'passed') return;
    if (!this.#hasExplored || this.isReplay) return this.#close(account, 'failed', { error });
    account.stage = 'doubted';
    // Until a plain pass has cleared it, it must not look like a pass.
    account.known.reason = REASONS.doubted;
    this.#doubted.add(test.file);
  }

  /** @type {(file: string | undefined, name: string, error: string) => void} */
  #takeTrouble(file, name, error) {
    if (!this.#isJudging || (this.isReplay && this.#hasExplored)) return;
    this.#hasSeenFailure = true;
    if (this.#hasExplored) return void this.#doubted.add(file);
    const account = this.#open(JSON.stringify([file, name]), { file: file ?? '', name });
    this.#close(account, 'failed', { error });
  }

  /** @type {(id: string, pid: number) => void} */
  #takeRunning(id, pid) {
    this.#hasExplored = true;
    this.running.set(id, pid);
  }

  /** @type {(id: string, result: Result) => void} */
  #takeResult(id, result) {
    this.running.delete(id);
    const account = this.#accounts.get(id);
    if (!account || account.stage === 'done') return;
    this.#served.add(id);
    account.known.runs += result.runs;
    const isSound = !this.#harmed.has(keyIn(id));
    if (result.is === 'failed' || (result.is === 'unknown' && result.runs > 0))
      this.#harmed.add(keyIn(id));
    if (account.stage === 'search') this.#takeSearch(account, result);
    else if (result.is === 'steady' || result.is === 'passed') this.#takePass(account, result);
    // What went wrong after another run did is tried again in the next pass. A usual order is not
    // given a pass to itself, since all that hangs on it is whether the test is explored.
    else if (isSound || (account.stage === 'probe' && ++account.misses >= MOST_MISSES))
      this.#takeMishap(account, result);
  }

  /** @type {(account: Account, result: Result, isFirst: boolean) => void} */
  #blame(account, { error, schedule = '', story, page }, isFirst) {
    const word = wordOf(schedule, account.id, isFirst);
    this.#close(account, 'flaky', { error, schedule: word, story, page });
  }

  /** @type {(account: Account, result: Result) => void} */
  #takeSearch(account, result) {
    const task = this.#pass.tasks?.[account.id];
    if (result.is === 'failed') return this.#blame(account, result, task?.isFirst ?? false);
    if (result.is === 'unknown') return this.#giveUp(account, result.reason, result.error);
    if (result.is !== 'unrepeatable') {
      this.#close(account, result.is === 'steady' && !this.isReplay ? 'steady' : 'tried');
      account.steps = result.steps;
      if (this.isReplay) return;
    }
    this.#startAfresh(account);
  }

  /** @param {Account} account */
  #startAfresh(account) {
    account.stage = 'probe';
    account.misses = 0;
  }

  /** A first run has passed. @type {(account: Account, result: Result) => void} */
  #takePass(account, result) {
    if (account.stage === 'probe') {
      const isTried = account.known.verdict === 'tried';
      if (result.is === 'steady' && !isTried) return this.#close(account, 'steady');
      const isAlike = isTried && (result.is === 'steady' || result.steps === account.steps);
      Object.assign(account, { stage: isAlike ? 'done' : 'sample', sample: 1 });
      account.profile = result.profile;
      return;
    }
    this.#close(account, 'tried');
    if (account.sample++ < this.samples) account.stage = 'sample';
  }

  /** A first run has failed, or has no verdict. @type {(account: Account, result: Result) => void} */
  #takeMishap(account, result) {
    if (result.is !== 'failed') return this.#giveUp(account, result.reason, result.error);
    if (account.stage === 'confirm') return this.#blame(account, result, true);
    if (account.stage === 'sample')
      return void Object.assign(account, { stage: 'confirm', suspect: result.schedule });
    this.#giveUp(account, REASONS.usualOrder, result.error);
  }

  /** @type {(record: { file?: string, status: number, output: string }) => void} */
  #end({ file, status, output }) {
    const hasCrashed = this.running.size > 0;
    for (const id of [...this.running.keys()])
      this.#takeResult(id, { is: 'unknown', runs: 1, reason: REASONS.ended });
    if (hasCrashed && this.#pass.kind === 'opening') this.#doubted.add(undefined);
    if (status !== 0 && !this.#hasSeenFailure && !this.isReplay)
      this.#takeTrouble(
        file,
        file ? 'the whole file' : 'the runner',
        `It ended with status ${status}:\n${output}`,
      );
    for (const id of Object.keys(this.#pass.tasks ?? {})) {
      const account = this.#accounts.get(id);
      if (account && !this.#served.has(id) && !this.#harmed.has(keyIn(id)))
        this.#miss(account, output);
    }
    for (const account of this.#accounts.values()) {
      // Its name changes from run to run, so the plain pass has opened another account for it.
      if (this.#pass.kind === 'plain' && account.stage === 'doubted')
        this.#accounts.delete(account.id);
      else if (this.#passes >= MOST_PASSES && account.stage !== 'done')
        this.#giveUp(account, REASONS.passes);
    }
  }

  /** @type {(account: Account, output: string) => void} */
  #miss(account, output) {
    if (++account.misses < MOST_MISSES) return;
    if (account.stage === 'search') this.#startAfresh(account);
    else this.#giveUp(account, REASONS.notReached, output);
  }

  /** @returns {Pass | undefined} */
  nextPass() {
    if (this.isReplay) return undefined;
    if (this.#doubted.size > 0) {
      if (this.isOneProcess || this.#doubted.has(undefined)) return { kind: 'plain' };
      return { kind: 'plain', files: [...this.#doubted].map((file) => keyOfFile(String(file))) };
    }
    const open = [...this.#accounts.values()].filter(({ stage }) => stage !== 'done');
    /** @type {Map<string, Account[]>} */
    const byFile = new Map();
    for (const account of open) {
      const key = keyIn(account.id);
      if (!byFile.get(key)?.push(account)) byFile.set(key, [account]);
    }
    const chosen = [...byFile.values()].flatMap(sharersOfPass);
    if (chosen.length === 0) return undefined;
    const tasks = Object.fromEntries(chosen.map((account) => [account.id, taskOf(account)]));
    return { kind: 'further', files: [...byFile.keys()], tasks };
  }
}

/** Of one file's tests, those whose tasks cannot mislead each other. @param {Account[]} accounts */
function sharersOfPass(accounts) {
  const searches = accounts.filter(({ stage }) => stage === 'search');
  if (searches.length > 0) return searches;
  const suspect = accounts.find(({ stage }) => stage === 'confirm');
  return suspect ? [suspect] : accounts;
}

/** @type {(account: Account) => Task} */
function taskOf({ stage, sample, profile, suspect }) {
  if (stage === 'search') return {};
  if (stage === 'confirm') return { isFirst: true, schedule: suspect };
  return { isFirst: true, sample, profile };
}

module.exports = { Ledger };
