// Carries out a task for one test, with the engine that everyOrder uses.
//
// A failure counts as a race only if the usual order still passes after it, and it then comes back
// when replayed. Otherwise it is the repeating that broke the test.
'use strict';
const { mkdirSync } = require('node:fs');
const path = require('node:path');
const { currentRun } = require('../guest/patch.js');
const { explore } = require('../lib/explore.js');
const { errorOf, storyOf } = require('../lib/report.js');
const { seedOf } = require('./names.js');
const { shortReason } = require('./words.js');

/** @typedef {import('./records.js').Result} Result */
/** @typedef {import('../lib/explore.js').ExploreOptions} Options */
/** @typedef {import('../lib/explore.js').Verdict} Verdict */

/** A plain run's time goes mostly into loading files, so the tests of a file share so many runs. */
const USUAL_RUNS = { inFile: 320, least: 10, most: 64 };
/** For a test that must wait as long as it really does. */
const PACED_RUNS = 5;
const CONTROLS = 2;
const REPLAYS = { made: 3, needed: 2 };
/** In real milliseconds: how often to show that it is not stuck. */
const PULSE = 5000;
const LONGEST_PAGE_NAME = 80;

class Trial {
  runs = 0;
  /**
   * What had to be different for the usual order to pass. Each ends the schedule, after a `+`.
   * `paced`: no time is skipped, since it waits for another clock, such as a server's.
   * `lenient`: what it leaves pending fails anyway, where in a plain run nobody is told.
   * @type {Set<string>}
   */
  #ways = new Set();
  #pulseAt = 0;

  /** @param {{ pass: import('./pass.js').CurrentPass, test: import('./records.js').Test, attempt: import('./sitting.js').Attempt }} given */
  constructor({ pass, test, attempt }) {
    this.pass = pass;
    this.test = test;
    this.attempt = attempt;
  }

  /** Between runs, where the clock is real. */
  #pulse = () => {
    if (Date.now() - this.#pulseAt < PULSE) return;
    this.#pulseAt = Date.now();
    this.pass.write({ is: 'running', id: this.test.id, pid: process.pid });
  };

  #body = () => {
    const run = /** @type {import('../lib/test-run.js').TestRun} */ (currentRun());
    run.judgesLeftovers = !this.#ways.has('lenient');
    return this.attempt();
  };

  /** @param {Options} options */
  async #explore(options) {
    const { root, seed, jitter, late, faults, allow } = this.pass.settings;
    const verdict = await explore(this.#body, {
      ...{ seed: seedOf(this.test.id, seed), jitter, late, faults, allow },
      ...{
        file: path.relative('', path.resolve(root, this.test.file)),
        isSuite: true,
        keepsPace: this.#ways.has('paced'),
        beforeEach: this.#pulse,
      },
      ...options,
    });
    this.runs += verdict.runs;
    return verdict;
  }

  /** @type {(verdict: Verdict, page?: string) => Result} */
  #resultOf(verdict, page) {
    const { runs } = this;
    const { kind, steps, profile } = verdict;
    if (kind === 'none')
      return { is: 'unknown', runs, reason: shortReason(verdict.reason), error: verdict.message };
    if (kind === 'passed')
      return { is: verdict.isSteady ? 'steady' : 'passed', runs, steps, profile };
    const schedule = [verdict.schedule, ...this.#ways].join('+');
    const error = this.pass.describe(errorOf(verdict));
    return { is: 'failed', runs, error, schedule, story: storyOf(verdict), page };
  }

  /** Where the page of a failure goes, if pages are wanted. */
  #page() {
    const { pages } = this.pass.settings;
    if (!pages) return undefined;
    mkdirSync(pages, { recursive: true });
    const words = this.test.name.replace(/[^a-z0-9]+/gi, '-').slice(0, LONGEST_PAGE_NAME);
    return path.join(pages, `${words.replace(/^-|-$/g, '') || 'test'}-${this.test.id}.html`);
  }

  /** @param {string} word */
  async replay(word) {
    const [schedule, ...ways] = word.split('+');
    this.#ways = new Set(ways);
    const page = this.#page();
    return this.#resultOf(await this.#explore({ schedule, page }), page);
  }

  /** @type {(sample: number, profile?: string) => Promise<Result>} */
  async sample(sample, profile) {
    this.#ways.add('lenient');
    return this.#resultOf(await this.#explore({ sample, profile }));
  }

  /** @param {number} neighbours How many tests its file has. @returns {Promise<Result>} */
  async search(neighbours) {
    const share = Math.max(Math.floor(USUAL_RUNS.inFile / neighbours), USUAL_RUNS.least);
    const runs =
      this.pass.settings.runs ??
      (this.#ways.has('paced') ? PACED_RUNS : Math.min(share, USUAL_RUNS.most));
    const found = await this.#explore({ runs });
    if (found.kind !== 'failed') return this.#resultOf(found);
    if (await this.#passesAsUsual()) return this.#confirm(found);
    const way = found.run?.failure?.isLeftover ? 'lenient' : found.isUsual && 'paced';
    if (way && !this.#ways.has(way)) {
      this.#ways.add(way);
      if (await this.#passesAsUsual()) return this.search(neighbours);
    }
    return { is: 'unrepeatable', runs: this.runs };
  }

  async #passesAsUsual() {
    for (let i = 0; i < CONTROLS; i++)
      if ((await this.#explore({ sample: 0 })).kind !== 'passed') return false;
    return true;
  }

  /** @type {(found: Verdict) => Promise<Result>} */
  async #confirm(found) {
    const { schedule } = found;
    let failures = 0;
    for (let i = 0; i < REPLAYS.made && failures < REPLAYS.needed; i++)
      if ((await this.#explore({ schedule })).kind === 'failed') failures++;
    // Another process can keep a true race from coming back each time.
    if (failures < (found.looseness ? 1 : REPLAYS.needed))
      return { is: 'unrepeatable', runs: this.runs };
    const page = this.#page();
    const isWritten = page && (await this.#explore({ schedule, page })).kind !== 'none';
    return this.#resultOf(found, isWritten ? page : undefined);
  }
}

/** @type {(task: import('./records.js').Task, given: ConstructorParameters<typeof Trial>[0], neighbours: number) => Promise<Result>} */
async function carryOut({ schedule, sample, profile }, given, neighbours) {
  const trial = new Trial(given);
  if (schedule !== undefined) return trial.replay(schedule);
  return sample === undefined ? trial.search(neighbours) : trial.sample(sample, profile);
}

module.exports = { carryOut };
