// The three measurements, each of one scenario on one runtime.
'use strict';
const evsim = require('./evsim');

/** @typedef {import('./evsim').Usual} Usual */
/** @typedef {{ms: number, id: string}} Click */

/**
 * @typedef {object} Runtime
 * @property {string} id Such as node24 or firefox.
 * @property {string} name With its version.
 * @property {string} host
 * @property {boolean} isBrowser
 * @property {boolean} setsDefault `run` aims to print what this runtime prints most often.
 * @property {(code: string, usual: Usual, clicks?: Click[]) => Promise<string>} run Runs an export,
 *   and gives the output, which ends as `withExit` has it.
 * @property {(file: string, usual?: Usual) => Promise<string>} runScript
 * @property {() => Promise<string>} [readAgain] The last run's output, after a long wait.
 * @property {() => Promise<void>} close
 */

/**
 * How evsim accounts for a real output.
 *  listed     some schedule prints it
 *  stall      one does if the thread may fall further behind than `jitter` allows
 *  late       one does if a response or click may come after its time, as real ones can
 *  undecided  the search reached its limit
 *  missed     none does: a fault in a rule
 * @typedef {'listed' | 'stall' | 'late' | 'undecided' | 'missed'} Verdict
 */

const LONGEST_RUN_MS = 3000;
const MOST_TRIES = 20;
const MOST_VOTES = 7;
const LEAD_TO_WIN = 2;

/** An output, and a last line for an exit code other than 0. @type {(output: string, code?: number | null) => string} */
const withExit = (output, code) => (code ? `${output}[exit ${code}]\n` : output);

/** @param {string} ending @returns {[output: string, code: number]} */
function withoutExit(ending) {
  const [line = '', code = 0] = /\[exit (\d+)\]\n$/.exec(ending) ?? [];
  return [ending.slice(0, ending.length - line.length), Number(code)];
}

/** @param {import('./evsim').Outcome} outcome */
const printedBy = (outcome) => outcome.output.map((line) => `${line}\n`).join('');

/** Whether evsim lists this output only with other exit codes. @type {(trial: Trial, output: string, code: number) => Promise<boolean>} */
async function deniesExit({ text, runtime, usual }, output, code) {
  if (runtime.isBrowser || (code === 0 && !usual.fails && output === usual.output)) return false;
  const { complete, outcomes } = await evsim.explore(text, runtime.host);
  const alike = outcomes.filter((outcome) => printedBy(outcome) === output);
  return complete && alike.length > 0 && alike.every((outcome) => outcome.exitCode !== code);
}

/** Lets each arrival with a literal time come up to ten seconds later. @param {string} text */
function withLateArrivals(text) {
  const time = String.raw`\d+(?:\.\d+)?(?:ms|s)?`;
  const arrival = new RegExp(
    String.raw`(\b(?:fetch|io)\(|^at +)(${time})(?:\.\.${time})?(?=[,) ])`,
    'gm',
  );
  return text.replace(arrival, '$1$2..10s');
}

/** @param {string} text @param {string} host @param {string} output @returns {Promise<Verdict>} */
async function judge(text, host, output) {
  const exact = await evsim.match(text, host, output);
  if (exact.matches)
    return exact.jitter > Number(/^jitter (\d+)/m.exec(text)?.[1] ?? 1) ? 'stall' : 'listed';
  const relaxed = withLateArrivals(text);
  const late = relaxed === text ? exact : await evsim.match(relaxed, host, output);
  if (late.matches) return 'late';
  return late.complete ? 'missed' : 'undecided';
}

/**
 * A scenario, ready for a runtime; or null if it is not for that host, or takes too long.
 * @param {string} text @param {Runtime} runtime
 */
async function prepare(text, runtime) {
  const usual = await evsim.usualRun(text, runtime.host);
  if (usual === null || usual.ms > LONGEST_RUN_MS) return null;
  return { text, runtime, usual, code: await evsim.exported(text, runtime.host) };
}

/** @typedef {NonNullable<Awaited<ReturnType<typeof prepare>>>} Trial */

/**
 * Is the order of a real run one that evsim lists?
 * @param {Trial} trial @returns {Promise<{output: string, verdict: Verdict}>}
 */
async function observe(trial) {
  const { text, runtime, usual, code } = trial;
  /** @param {string} ending @returns {Promise<{output: string, verdict: Verdict}>} */
  async function judged(ending) {
    const [output, exitCode] = withoutExit(ending);
    if (await deniesExit(trial, output, exitCode)) return { output: ending, verdict: 'missed' };
    const verdict = output === usual.output ? 'listed' : await judge(text, runtime.host, output);
    return { output, verdict };
  }
  const first = await judged(await runtime.run(code, usual));
  // Nothing says when a page has finished, so it may have been read too early.
  const whole = first.verdict === 'missed' ? await runtime.readAgain?.() : undefined;
  return whole === undefined || whole === first.output ? first : judged(whole);
}

/**
 * Runs until one output is well ahead of the others, and returns it.
 * @param {Trial} trial @param {string} first The output of a run already made.
 */
async function mostFrequent({ runtime, usual, code }, first) {
  const votes = new Map([[first, 1]]);
  for (let runs = 1; ; runs++) {
    const [best, second] = [...votes].sort((a, b) => b[1] - a[1]);
    if (runs === MOST_VOTES || best[1] - (second?.[1] ?? 0) >= LEAD_TO_WIN) return best[0];
    const [output] = withoutExit(await runtime.run(code, usual));
    votes.set(output, (votes.get(output) ?? 0) + 1);
  }
}

/**
 * Can the runtime be made to end as evsim lists? Returns the tries it took, or 0; or null if the
 * schedule's run does not end.
 * @param {Trial} trial @param {import('./evsim').Outcome} outcome
 */
async function force({ text, runtime }, outcome) {
  const code = await evsim.exported(text, runtime.host, outcome.schedule);
  const usual = await evsim.usualRun(text, runtime.host, ['--schedule', outcome.schedule, '-']);
  if (usual === null) return null;
  const wanted = withExit(printedBy(outcome), runtime.isBrowser ? 0 : outcome.exitCode);
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    if ((await runtime.run(code, usual)) === wanted) return tries;
  }
  return 0;
}

module.exports = { force, judge, mostFrequent, observe, prepare, withExit, withLateArrivals };
