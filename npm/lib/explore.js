// Runs a test's body in one order after another, and gives a verdict. everyOrder and `evsim test` share it.
'use strict';
const { aside } = require('../guest/patch.js');
const { here, inBrackets } = require('../guest/places.js');
const unordered = require('../shims/unordered.js');
const { DirectCalls } = require('./direct.js');
const { searchWithDice } = require('./chance.js');
const { Session } = require('./session.js');
const { surround } = require('./surroundings.js');
const words = require('./words.js');
const { writeWhole } = require('./write-whole.js');

unordered.install((run, what, make) => {
  run.loosen(`${what}${inBrackets(here())} is beyond evsim's control`);
  return aside(make);
});

/**
 * @typedef {object} MoreOptions
 * @property {string} [file] The test's, as reports should show it.
 * @property {boolean} [isSuite] Nothing is being proved: runs may differ, what comes from outside is
 *   taken in, `runs` counts only different runs, and the caller tells a race from damage.
 * @property {number} [sample] Makes only the run with this number, of which 0 is the usual one.
 * @property {string} [profile] For that: the `profile` of a verdict on the same test.
 * @property {boolean} [placesPromises] Notes where promises are made, for a message.
 * @property {DirectCalls} [direct] What a search that had to start again has learnt.
 * @property {boolean} [onlyWraps] See RunOptions.
 * @property {boolean} [sparesSockets] `faults` resets no connection.
 * @property {boolean} [keepsPace] No timer fires before its real time.
 * @property {import('../shims/dice.js').Dice} [dice] Set by chance.js.
 *
 * @typedef {import('./index.js').Options & MoreOptions} ExploreOptions
 *
 * @typedef {object} Conclusion
 * @property {'passed' | 'failed' | 'none'} kind
 * @property {boolean} complete Every order was covered.
 * @property {import('./test-run.js').TestRun | undefined} run The one that failed. Its `failure` has
 *   the error, unless the body was stuck.
 * @property {boolean} [hangsOnChance] It fails only with some random values.
 * @property {string} message Why there is no verdict, with a remedy.
 * @property {string} reason The same in a few words, which name no line.
 *
 * @typedef {Omit<import('./inquiry.js').Findings, 'reason'> & Conclusion} Verdict
 */

/** @type {(findings: import('./inquiry.js').Findings, options: ExploreOptions) => string | undefined} */
function whyNoVerdict(findings, { prove, page }) {
  const { error, inconstancy, looseness, cut } = findings;
  if (error) return error.replace(/^(evsim: )?error: /, '').trimEnd();
  if (inconstancy !== '') return words.leaked(inconstancy);
  if (!findings.fits) return words.misfit;
  if (findings.pageIsInput) return `the page ${page} would overwrite a file of the test`;
  if (findings.hasFailed) return undefined;
  if (prove && looseness !== '') return words.cannotProve(looseness);
  return cut === 'none' || cut === 'sampled' ? undefined : words.cutShort(findings);
}

/** @type {(body: () => unknown, options: ExploreOptions) => Promise<Verdict>} */
async function search(body, options) {
  const { file = 'test' } = options;
  const enter = await surround(file);
  options.signal?.throwIfAborted();
  const { direct = new DirectCalls() } = options;
  const allow = [...(options.allow ?? []), ...direct.hosts];
  direct.hasLearnt = false;
  const session = new Session((run) => (enter(run), body()), { ...options, file, direct, allow });
  const findings = /** @type {import('./inquiry.js').Findings} */ (await session.perform());
  const { ending } = session;
  if (findings) findings.looseness ||= session.untoldLooseness;
  if (ending && 'error' in ending) throw ending.error;
  // A schedule that was made with direct calls does not fit until the usual run has shown them.
  if (
    findings &&
    !findings.fits &&
    !options.direct &&
    !direct.hasLearnt &&
    !options.isSuite &&
    !options.onlyWraps
  ) {
    await search(body, { ...options, direct, schedule: undefined, page: undefined, sample: 0 });
    if (!direct.isEmpty) return explore(body, { ...options, direct });
  }
  if (direct.hasLearnt) return explore(body, { ...options, direct });
  if (session.wasResumed && !options.placesPromises && !options.isSuite) {
    const again = await search(body, { ...options, placesPromises: true });
    if (again.kind === 'none') return again;
  }
  const message =
    ending?.refusal ??
    whyNoVerdict(findings, options) ??
    (findings.page && writeWhole(String(options.page), findings.page));
  const assumes = new Map((findings?.assumes ?? []).map(({ kind, text }) => [`${kind}`, text]));
  for (const [kind, text] of session.assumptions) assumes.set(kind, text);
  if (findings?.looseness) assumes.set('unordered', findings.looseness);
  const isRepeated = findings?.failedReplays > 0 || findings?.replays === 0;
  return {
    ...findings,
    kind: message ? 'none' : findings.hasFailed ? 'failed' : 'passed',
    runs: findings?.runs ?? session.begun,
    complete: !message && !findings.hasFailed && findings.cut === 'none' && !findings.looseness,
    assumes: [...assumes].map(([kind, text]) => ({ kind: /** @type {any} */ (kind), text })),
    run: isRepeated ? session.run : session.failedRun,
    message: message || '',
    reason: (message || '').split('\n')[0].replace(/ \([^()]*:\d+\)|\.$/g, ''),
  };
}

/**
 * It rejects only with the reason of `signal`, or the error of a hook.
 * @type {typeof search}
 */
async function explore(body, options) {
  const verdict = await searchWithDice((settings) => search(body, settings), options);
  if (verdict.kind !== 'none' || !options.schedule || options.isSuite || options.direct)
    return verdict;
  // In the first release a mock answered at once, and a local fetch or the wrapped use of a socket was
  // one call. A stored schedule counts its choices by those rules.
  const stored = await search(body, { ...options, onlyWraps: true });
  return stored.kind === 'none' ? verdict : stored;
}

module.exports = { explore };
