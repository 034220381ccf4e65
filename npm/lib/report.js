// A failure, in words.
'use strict';
const { describe } = require('../guest/run.js');
const words = require('./words.js');

/** @typedef {import('./explore.js').Verdict} Verdict */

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

/** What the failed run threw. @type {(verdict: Verdict) => unknown} */
const errorOf = ({ run }) => (run?.failure ? run.failure.error : new Error(words.stuck));

/** How it came to that, in paragraphs. @param {Verdict} verdict */
function storyOf({ assumes, departures, lateness, run, replays, failedReplays }) {
  const plainReply = assumes.find(({ kind }) => kind === 'network')?.text;
  return [
    ...(departures.length > 0
      ? section('It fails when:', departures)
      : ['It fails in the usual order, with nothing late.']),
    ...(lateness > 0 ? [`That takes ${lateness} ms of lateness in all.`] : []),
    ...callsSection(run?.history ?? [], departures),
    ...section('That run printed:', run?.printed ?? []),
    ...(failedReplays < replays ? [words.seldom(failedReplays, replays)] : []),
    ...(plainReply ? [`Note: ${plainReply}.`] : []),
  ].join('\n\n');
}

/** @type {(verdict: Verdict, options: import('./index.js').Options) => Error} */
function failureOf(verdict, options) {
  const { schedule, runs } = verdict;
  const failure = verdict.run?.failure;
  const cause = errorOf(verdict);
  const replay = `schedule: '${schedule}'`;
  const message = [
    failure ? HOW[failure.how] + describe(cause).trimEnd() : words.stuck,
    storyOf(verdict),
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

module.exports = { errorOf, failureOf, storyOf };
