// What everyOrder says.
'use strict';
const { inBrackets } = require('../guest/places.js');

/** @typedef {import('../guest/places.js').Place | undefined} Place */
/** @typedef {import('./operation.js').Operation} Operation */

/** @typedef {Pick<Operation, 'name' | 'place'>} Call */

/** @param {Call} call */
const called = ({ name, place }) => name + inBrackets(place);

const REGISTER =
  'A function that was saved before evsim was loaded is still the real one. Import evsim first, or preload evsim/register (node --import evsim/register; setupFiles in Vitest and Jest).';
const WRAP =
  'Make the call through io.wrap, so that evsim decides when it takes effect and when it answers, or make it before everyOrder.';
const SMALLER =
  'To make the search smaller, start fewer calls at once, and give each io.wrap a `takes`. Without `prove`, everyOrder only samples.';
const UNWRAP = 'Leave a lock, a queue or a long poll unwrapped, and wrap what lies beneath it.';

/** @param {string} what */
const remedyFor = (what) => (what.endsWith('on a file') ? `${REGISTER}\nElse: ${WRAP}` : WRAP);

module.exports = {
  /** The code's own failure is not what stopped it. @param {string} message */
  noVerdict: (message) =>
    Object.assign(new Error(`everyOrder has no verdict: ${message}`), { code: 'EVSIM_NO_VERDICT' }),

  /** @param {string} name */
  faultIn: (name) =>
    Object.assign(new Error(`${name} failed: evsim injected this fault`), { code: 'EVSIM_FAULT' }),

  /** @type {(what: string, place: Place) => string} */
  escaped: (what, place) =>
    `the body started ${what}${inBrackets(place)}, which evsim does not control.\n${remedyFor(what)}`,

  /** @param {Place} place */
  resumed: (place) =>
    `the body waited for a promise${inBrackets(place)} that something outside the run settled: a socket that was open already, import(), or work that began before everyOrder.\n${WRAP}`,

  /** @param {Place} place */
  foreign: (place) =>
    `the body waited${inBrackets(place)} for a promise that was made before everyOrder and is still pending, so evsim cannot say when it settles.\nAwait it before everyOrder, make it inside the body, or get it from a call through io.wrap.`,

  /** @type {(operation: Operation, other: Operation | undefined) => string} */
  blocked: (operation, other) =>
    `the wrapped call ${called(operation)} does not finish. evsim runs one wrapped call at a time, so one that waits for another${other ? `, such as ${called(other)},` : ''} waits for ever.\n${UNWRAP} If the call is only slow, give a longer \`timeout\`.`,

  /** @type {(operation: Operation, inner: Operation) => string} */
  nested: (operation, inner) =>
    `the wrapped call ${called(operation)} waits for another, ${called(inner)}, and evsim runs one at a time.\nWrap only the inner one. If the outer one is a transaction, let its callback use the unwrapped object.`,

  /** @param {Call} call */
  calledOutside: (call) =>
    `the wrapped call ${called(call)} was made by code outside the run, such as a server's handler, so evsim cannot order it.\nCall the handler from the body, and not through a socket.`,

  /** @param {Operation} operation */
  notAwaited: (operation) =>
    `the wrapped call ${called(operation)} is synchronous, but io.wrap makes it return a promise, which the body did not await.\nCall it on the object itself, or await it.`,

  /** @type {(operation: Operation, place: Place) => string} */
  timerInWork: (operation, place) =>
    `the wrapped call ${called(operation)} left a timer running${inBrackets(place)}. What a wrapped call does is real, so that timer would not fire in the run's time.\nStore when the thing expires and compare that with Date.now(), or set the timer outside the wrapped call.`,

  /** @type {(lender: Operation, operation: Operation) => string} */
  shared: (lender, operation) =>
    `the body changed an object that it got from ${called(lender)}, and ${called(operation)} saw the change before any call had saved it. A real store hands out copies, so this one hides lost updates.\nHave the wrapped object return structuredClone of what it holds.`,

  /** @param {Operation} operation */
  takesCallback: (operation) =>
    `the wrapped call ${called(operation)} takes a callback and returns no promise, so evsim cannot tell when it ends.\nWrap util.promisify of it, or call it on the object itself if it only adds a listener.`,

  fakeTimers:
    "fake timers are in use, so the engine would never see the body's timers.\nRemove vi.useFakeTimers(), jest.useFakeTimers() or mock.timers.enable() from this test: within everyOrder, time is virtual already.",

  /** @param {string} difference */
  leaked: (difference) =>
    `${difference}.\nState leaks from one run to the next. Create what the body changes inside it, or reset that in \`beforeEach\`.`,

  /** @param {Place} place */
  stalePromise: (place) =>
    `the body waited${inBrackets(place)} for a promise that an earlier run left pending`,

  /** @type {(operation: Operation, results: string[]) => string} */
  otherResult: (operation, [first, later]) =>
    `two runs with the same order of events differ: ${called(operation)} gave ${first} in one, and ${later} in a later one`,

  misfit:
    'the schedule does not fit this body: it was made for another test, or before an edit.\nRemove `schedule` to search again.',

  /** @param {import('./inquiry.js').Findings} findings */
  cutShort({ cut, reason, place, runs }) {
    const why = {
      budget: `it ran out of time or memory before it was done.\n${SMALLER}`,
      endless:
        'in some order the body does not end. If it polls or retries until a wrapped call answers, give that io.wrap a `takes`; if it waits for ever, that is a bug.',
      run: `${reason}${inBrackets(place)}.\nA call with no \`takes\` may come at \`anytime\`: give its io.wrap one.`,
    };
    return `${Reflect.get(why, cut) ?? reason}${runs > 1 ? `\nNone of the ${runs} runs that it made failed.` : ''}`;
  },

  /** @param {number} runs */
  outOfTime: (runs) =>
    `it ran out of time before it was done.\n${SMALLER}${runs > 1 ? `\nNone of the ${runs} runs that it began failed.` : ''}`,

  /** @param {string} cause */
  cannotProve: (cause) =>
    `nothing can be proved, since ${cause}.\nWithout \`prove\`, everyOrder samples orders.`,

  /** @type {(failed: number, made: number) => string} */
  seldom: (failed, made) =>
    `That order failed again in ${failed} of ${made} replays, so something that evsim does not order matters too, such as set-up on first use or another process.`,

  tookIn: 'something outside the run settled a promise that the test was waiting for',

  stuck:
    'the body is waiting, but no timer, wrapped call or request is pending. It is deadlocked, or it waits for something that evsim does not control',

  /** @param {Place} place */
  dropped: (place) => `work that went on after the body had ended${inBrackets(place)} was dropped`,

  /** @param {Operation} operation */
  atomic: (operation) =>
    `each wrapped call, such as ${called(operation)}, takes effect at one instant`,

  /** @type {(operation: Operation, place: Place) => string} */
  leftRealTimer: (operation, place) =>
    `a timer that a package set within ${called(operation)}${place === operation.place ? '' : inBrackets(place)} ran in real time`,

  /** @param {Operation} operation */
  infallible: (operation) =>
    `${called(operation)} never failed; wrap it with \`mayFail\` to try that`,

  /** @type {(url: string, place: Place) => string} */
  plainReply: (url, place) =>
    `fetch of ${url}${inBrackets(place)} was not sent, and got status 200 with no body; put an io.wrap of your own in its place to answer it`,
};
