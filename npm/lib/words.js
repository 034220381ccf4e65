// What everyOrder says.
'use strict';
const { inBrackets } = require('../guest/places.js');

/** @typedef {import('../guest/places.js').Place | undefined} Place */
/** @typedef {import('./test-run.js').Operation} Operation */

/** @param {Operation} operation */
const called = ({ name, place }) => name + inBrackets(place);

const REGISTER =
  'A function that was saved before evsim was loaded is still the real one. Import evsim first, or preload evsim/register (node --import evsim/register; setupFiles in Vitest and Jest).';
const WRAP =
  'Make the call through io.wrap, so that evsim decides when it takes effect and when it answers, or make it before everyOrder.';

module.exports = {
  /** The code's own failure is not what stopped it. @param {string} message */
  noVerdict: (message) =>
    Object.assign(new Error(`everyOrder has no verdict: ${message}`), { code: 'EVSIM_NO_VERDICT' }),

  /** @param {string} name */
  faultIn: (name) =>
    Object.assign(new Error(`${name} failed: evsim injected this fault`), { code: 'EVSIM_FAULT' }),

  /** @type {(what: string, place: Place) => string} */
  escaped: (what, place) =>
    `the body started ${what}${inBrackets(place)}, which evsim does not control.\n` +
    (what === 'a real timer'
      ? REGISTER
      : what.endsWith('on a file')
        ? `${REGISTER}\nElse: ${WRAP}`
        : WRAP),

  /** @param {Place} place */
  resumed: (place) =>
    `the body waited for a promise${inBrackets(place)} that something outside the run settled: a socket that was open already, import(), or work that began before everyOrder.\n${WRAP}`,

  /** @type {(operation: Operation, others: Operation[]) => string} */
  blocked: (operation, others) =>
    `the wrapped call ${called(operation)} does not finish. evsim runs one wrapped call at a time, so one that waits for another${others.length > 0 ? `, such as ${called(others[0])},` : ''} waits for ever.\n` +
    'Leave a lock, a queue or a long poll unwrapped, and wrap what lies beneath it. If the call is only slow, give a longer `timeout`.',

  /** @param {Operation} operation */
  takesCallback: (operation) =>
    `the wrapped call ${called(operation)} takes a callback and returns no promise, so evsim cannot tell when it ends.\nWrap util.promisify of it, or call it on the object itself if it only adds a listener.`,

  fakeTimers:
    "fake timers are in use, so the engine would never see the body's timers.\nRemove vi.useFakeTimers(), jest.useFakeTimers() or mock.timers.enable() from this test: within everyOrder, time is virtual already.",

  /** @param {string} difference */
  leaked: (difference) =>
    `${difference}.\nState leaks from one run to the next. Create what the body changes inside it, reset caches at its start, and do lazy set-up before everyOrder.`,

  misfit:
    'the schedule does not fit this body: it was made for another test, or before an edit.\nRemove `schedule` to search again.',

  /** @param {import('./report.js').Findings} findings */
  cutShort({ cut, reason, place, runs }) {
    const advice =
      'To make the search smaller, start fewer calls at once, and give each io.wrap a `takes`. Without `prove`, everyOrder only samples.';
    const why = {
      budget: `it ran out of time or memory before it was done.\n${advice}`,
      endless:
        'in some order the body does not end. If it polls or retries until a wrapped call answers, give that io.wrap a `takes`; if it waits for ever, that is a bug.',
      run: `${reason}${inBrackets(place)}.\nA call with no \`takes\` may come at \`anytime\`: give its io.wrap one.`,
    };
    return `${Reflect.get(why, cut) ?? reason}\nNone of the ${runs} runs that it made failed.`;
  },

  /** @param {number} ms */
  jitter: (ms) =>
    `the thread loses at most ${ms} ms between two idle waits; \`jitter\` widens that`,

  given: {
    /** @param {Place} place */
    random: (place) => `the numbers of Math.random${inBrackets(place)} were only sampled`,
    /** @param {Place} place */
    clock: (place) =>
      `the time${inBrackets(place)} is read in whole milliseconds, and stands still within a callback`,
    /** @param {Place} place */
    faults: (place) => `no call${inBrackets(place)} failed, since \`faults\` is 0`,
  },

  stuck:
    'the body is waiting, but no timer, wrapped call or request is pending. It is deadlocked, or it waits for something that evsim does not control',

  /** @param {Place} place */
  dropped: (place) => `work that went on after the body had ended${inBrackets(place)} was dropped`,

  /** @param {Operation} operation */
  infallible: (operation) =>
    `${called(operation)} never failed; wrap it with \`mayFail\` to try that`,

  /** @type {(url: string, place: Place) => string} */
  plainReply: (url, place) =>
    `fetch of ${url}${inBrackets(place)} was not sent, and got status 200 with no body; put an io.wrap of your own in its place to answer it`,
};
