// Turns what the engine found (src/cli/every_order.c) into a result, or into an error to throw.
'use strict';
const { describe } = require('../guest/run.js');
const words = require('./words.js');

/**
 * @typedef {object} Findings
 * @property {boolean} fits Whether a schedule that was given does.
 * @property {boolean} hasFailed
 * @property {string} inconstancy How two runs differed that should not have, if any did.
 * @property {string} schedule
 * @property {string[]} departures
 * @property {number} runs
 * @property {number} jitter
 * @property {'none' | 'sampled' | 'budget' | 'endless' | 'run' | 'refused'} cut Why not every order was covered.
 * @property {string} reason The same, in the engine's words.
 * @property {Place} [place]
 * @property {Partial<Record<'random' | 'clock' | 'faults', { place?: Place }>>} givens
 *
 * @typedef {import('../guest/places.js').Place} Place
 * @typedef {import('./session.js').Session} Session
 * @typedef {import('./index.js').Options} Options
 */

const MOST_LINES = 12;
const HOW = { body: '', uncaught: 'uncaught ', rejection: 'unhandled rejection: ' };

/** @type {(heading: string, lines: string[]) => string[]} */
function section(heading, lines) {
  if (lines.length === 0) return [];
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  const shown = [...lines.slice(0, MOST_LINES), ...more];
  return [[heading, ...shown.map((line) => line.replace(/^/gm, '  '))].join('\n')];
}

/**
 * All the wrapped calls if they are few, or else those with the first argument of one that is blamed.
 * @type {(history: import('./test-run.js').TestRun['history'], departures: string[]) => string[]}
 */
function callsSection(history, departures) {
  const heading = 'The wrapped calls of that run, as they took effect';
  const textOf = (/** @type {{ text: string }} */ { text }) => text;
  if (history.length <= MOST_LINES) return section(`${heading}:`, history.map(textOf));
  const blamed = history.filter(({ call }) => departures.some((line) => line.includes(call)));
  const keys = new Set(blamed.map(({ key }) => key));
  keys.delete(undefined);
  const related = history.filter(({ key }) => keys.has(key));
  const others = history.length - related.length;
  return section(
    `${heading}${others > 0 ? `, less ${others} with other arguments` : ''}:`,
    related.map(textOf),
  );
}

/** @type {(findings: Findings, session: Session, options: Options) => Error} */
function failureOf({ schedule, departures, runs }, session, options) {
  const failure = session.run?.failure;
  const cause = failure ? failure.error : new Error(words.stuck);
  const plainReply = session.assumptions.get('network');
  const replay = `schedule: '${schedule}'`;
  const message = [
    failure ? HOW[failure.how] + describe(cause).trimEnd() : words.stuck,
    ...(departures.length > 0
      ? section('It fails when:', departures)
      : ['It fails in the usual order, with nothing late.']),
    ...callsSection(session.run?.history ?? [], departures),
    ...section('That run printed:', session.run?.printed ?? []),
    ...(plainReply ? [`Note: ${plainReply}.`] : []),
    [
      options.schedule
        ? `Replayed with { ${replay} }.`
        : `Found within ${runs} run${runs === 1 ? '' : 's'}. To replay it, give everyOrder { ${replay} }.`,
      options.page
        ? `To step through it, open ${options.page} in a browser.`
        : "To step through it in the viewer, add { page: 'run.html' } and open that file.",
    ].join('\n'),
  ].join('\n\n');
  return Object.assign(new Error(message, { cause }), { code: 'EVSIM_FAILED', schedule });
}

/** @type {(findings: Findings, session: Session) => import('./index.js').Assumption[]} */
function assumptionsOf({ jitter, givens }, session) {
  const all = new Map([['jitter', words.jitter(jitter)], ...session.assumptions]);
  for (const kind of /** @type {const} */ (['random', 'clock', 'faults']))
    if (givens[kind]) all.set(kind, words.given[kind](givens[kind].place));
  return [...all].map(([kind, text]) => ({ kind: /** @type {any} */ (kind), text }));
}

/** @type {(findings: Findings, session: Session, options: Options) => import('./index.js').Result} */
function conclude(findings, session, options) {
  const { runs, cut } = findings;
  const doubt = findings.hasFailed && session.run?.doubt();
  if (doubt) throw words.noVerdict(doubt);
  if (findings.inconstancy !== '') throw words.noVerdict(words.leaked(findings.inconstancy));
  if (!findings.fits) throw words.noVerdict(words.misfit);
  if (findings.hasFailed) throw failureOf(findings, session, options);
  if (cut !== 'none' && cut !== 'sampled') throw words.noVerdict(words.cutShort(findings));
  return {
    runs,
    complete: cut === 'none' && !session.assumptions.has('unordered'),
    assumes: assumptionsOf(findings, session),
  };
}

module.exports = { conclude };
