// A search of a body that draws from the dice (shims/dice.js), which the engine does not see.
//
// Each run gets other values, as real runs do, so no key meets itself in a database. Only where that
// is what makes a run fail, or runs differ, do all runs get the same. The schedule then ends in their seed.
'use strict';
const { inBrackets } = require('../guest/places.js');
const { describe } = require('../guest/run.js');
const { Dice, newSeed } = require('../shims/dice.js');
const words = require('./words.js');

/** @typedef {import('./explore.js').ExploreOptions} Options */
/** @typedef {import('./explore.js').Verdict} Verdict */
/** @typedef {(options: Options) => Promise<Verdict>} Search */

const SEEDED = /^(.*)-z([\da-f]{32})$/;
/** How many seeds are tried, unless `runs` says: fewer for a body of many steps. */
const USUAL_SEEDS = { least: 20, most: 300, steps: 30000 };
/** A failure that comes back so many times with other values does not hang on them. */
const REPLAYS = 8;

/** @type {(verdict: Verdict, seed: string | undefined) => Verdict} */
const seeded = (verdict, seed) =>
  seed && verdict.kind === 'failed'
    ? { ...verdict, schedule: `${verdict.schedule}-z${seed}`, hangsOnChance: true }
    : verdict;

/** @param {any} run */
const errorIn = (run) => describe(run?.failure?.error);

/** Without the times and counts that no two runs share. @param {any} run */
const gistOf = (run) => errorIn(run).replace(/\d+/g, '');

class Gamble {
  dice = new Dice();
  #search;
  #options;
  #start = performance.now();

  /** @param {Search} search @param {Options} options */
  constructor(search, options) {
    this.#search = search;
    this.#options = options;
  }

  /** @param {Options} changes */
  search(changes, dice = this.dice) {
    return this.#search({ ...this.#options, dice, ...changes });
  }

  /** @type {(changes: Options) => Promise<Verdict>} */
  #searchOneRun(changes) {
    return this.search({ prove: false, page: undefined, ...changes });
  }

  /** @param {Verdict} verdict */
  async #failsWithAnyValues({ schedule }) {
    for (let i = 0; i < REPLAYS; i++)
      if ((await this.#searchOneRun({ schedule })).kind !== 'failed') return false;
    return true;
  }

  /** Searches again with the values of the run that failed, if one did. @param {Verdict} verdict */
  async #withFixedValues(verdict) {
    const failed = verdict.run ?? [...this.dice.seeds.keys()].find((run) => Object(run).failure);
    const used = failed && this.dice.seeds.get(failed);
    const seed = used ?? newSeed();
    const again = await this.search({}, new Dice(seed));
    if (again.kind !== 'failed') return verdict.kind === 'failed' ? seeded(verdict, seed) : again;
    // If the usual run now fails in a new way, the values have met themselves from an earlier run.
    const isNew = gistOf(again.run) !== gistOf(failed);
    return used && again.isUsual && isNew ? verdict : seeded(again, seed);
  }

  /** Gives a verdict that does not depend on luck. @param {Verdict} verdict */
  async settle(verdict) {
    if (verdict.kind === 'failed' && (await this.#failsWithAnyValues(verdict))) return verdict;
    return verdict.kind === 'failed' || verdict.inconstancy
      ? this.#withFixedValues(verdict)
      : verdict;
  }

  /** A search makes no run twice, so one that met few orders has tried few values. @param {Verdict} passed @param {boolean} wereFixed */
  async tryMoreValues(passed, wereFixed) {
    const { least, most, steps } = USUAL_SEEDS;
    const usual = Math.max(least, Math.min(most, steps / (passed.steps + 1)));
    const { runs: wanted = usual, timeout = Infinity } = this.#options;
    let { runs } = passed;
    let tried = wereFixed ? 1 : runs;
    for (; tried < wanted && performance.now() - this.#start < timeout / 2; tried++, runs++) {
      // Other values may lead to other orders, even where the search met only one.
      const verdict = await this.#searchOneRun({ sample: tried, profile: passed.profile });
      if (verdict.kind !== 'passed') return { ...(await this.#blame(verdict)), runs: runs + 1 };
    }
    const { name, place } = /** @type {NonNullable<Dice['firstUse']>} */ (this.dice.firstUse);
    const text = `${name}${inBrackets(place)} does no worse than in ${tried} runs (\`runs\`)`;
    const others = passed.assumes.filter(({ kind }) => kind !== 'random');
    const assumes = [...others, { kind: /** @type {const} */ ('random'), text }];
    // As with Math.random, a proof is of the orders, and says that the values were only sampled.
    const complete = passed.complete && Boolean(this.#options.prove);
    return { ...passed, runs, assumes, complete, isSteady: false };
  }

  /** For a late run that did not pass. @param {Verdict} verdict @returns {Promise<Verdict>} */
  async #blame(verdict) {
    const settled = await this.settle(verdict);
    if (settled.kind !== 'failed' || settled.hangsOnChance || this.#options.isSuite) return settled;
    const usual = await this.#searchOneRun({ sample: 0 });
    if (usual.kind !== 'failed') return settled;
    const message = words.leaked(`the usual run passed at first, and now fails with ${errorIn(usual.run)}`); // prettier-ignore
    return { ...settled, kind: 'none', message, reason: 'state leaks from one run to the next' };
  }
}

/** @type {(search: Search, options: Options) => Promise<Verdict>} */
async function searchWithDice(search, options) {
  const [, schedule = options.schedule, seed] = SEEDED.exec(options.schedule ?? '') ?? [];
  const gamble = new Gamble(search, options);
  const { dice } = gamble;
  if (schedule !== undefined)
    return seeded(await gamble.search({ schedule }, new Dice(seed)), seed);
  const first = await gamble.search({});
  if (!dice.firstUse) return first;
  if (options.sample !== undefined) return seeded(first, first.run && dice.seeds.get(first.run));
  const settled = await gamble.settle(first);
  const verdict =
    settled.kind === 'passed' ? await gamble.tryMoreValues(settled, settled !== first) : settled;
  // The page must be of the run that is told, whichever search came last.
  if (verdict.kind === 'failed' && options.page)
    await searchWithDice(search, { ...options, prove: false, schedule: verdict.schedule });
  return verdict;
}

module.exports = { searchWithDice };
