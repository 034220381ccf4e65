// A failure, in words.
'use strict';
const { withoutCredentials } = require('../guest/credentials.js');
const { expectedIn, historyOf } = require('../guest/history.js');
const { describe } = require('../guest/run.js');
const { shortened, tell } = require('./story.js');
const { masked } = require('../guest/secrets.js');
const words = require('./words.js');

/** @typedef {import('./explore.js').Verdict} Verdict */

const HOW = { body: '', uncaught: 'uncaught ', rejection: 'unhandled rejection: ' };

/** @type {(heading: string, lines: string[]) => string[]} */
const section = (heading, lines) =>
  lines.length > 0 ? [[heading, ...lines.map((line) => line.replace(/^/gm, '  '))].join('\n')] : [];

/** What the failed run threw. @type {(verdict: Verdict) => unknown} */
const errorOf = ({ run }) => (run?.failure ? run.failure.error : new Error(words.stuck));

/** How it came to that, in paragraphs. @param {Verdict} verdict */
function storyOf({ assumes, departures, hangsOnChance, lateness, run, replays, failedReplays }) {
  const plainReply = assumes.find(({ kind }) => kind === 'network')?.text;
  const story = tell(run ? historyOf(run) : [], run ? expectedIn(run) : [], departures);
  const heading = story.hasOnlyCalls
    ? 'The wrapped calls of that run, as they took effect:'
    : 'The requests and replies of that run, as they arrived:';
  const printed = (run?.printed ?? []).map((text) => ({ text }));
  const paragraphs = [
    ...(departures.length > 0
      ? section('It fails when:', story.departures)
      : ['It fails in the usual order, with nothing late.']),
    ...(hangsOnChance
      ? ['It may take the random values of that run, which its schedule brings back.']
      : []),
    ...(lateness > 0 ? [`That takes ${lateness} ms of lateness in all.`] : []),
    ...section(heading, story.events),
    ...section('That run printed:', shortened(printed)),
    ...(failedReplays < replays ? [words.seldom(failedReplays, replays)] : []),
    ...(plainReply ? [`Note: ${withoutCredentials(plainReply)}.`] : []),
  ];
  return masked(paragraphs.join('\n\n'));
}

/** @type {(verdict: Verdict, options: import('./index.js').Options) => Error} */
function failureOf(verdict, options) {
  const { schedule, runs } = verdict;
  const failure = verdict.run?.failure;
  const cause = errorOf(verdict);
  const replay = `schedule: '${schedule}'`;
  const message = [
    failure ? HOW[failure.how] + masked(describe(cause)).trimEnd() : words.stuck,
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
