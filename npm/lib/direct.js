// Wrapped calls whose work reaches a socket. Such a call is made at once, as code of the run, and
// the socket's events order what it does. Only its answer still takes what `takes` allows.
//
// That a call is one of these shows only when its work is done, so the search then starts again.
'use strict';
const { perRun } = require('../guest/patch.js');
const { withAnyHost } = require('../shims/net/hosts.js');

/** @typedef {import('./operation.js').Request} Request */

/** The answer to each target's latest call. @type {(run: import('../guest/run.js').Run) => Map<string, Promise<unknown>>} */
const answersIn = perRun(() => new Map());

/** What one call of `explore` has learnt. A target is known by where it was wrapped. */
class DirectCalls {
  /** @type {Set<string>} */
  #calls = new Set();
  /** @type {Set<string>} Those that they have reached. */
  hosts = new Set();
  hasLearnt = false;

  get isEmpty() {
    return this.#calls.size === 0;
  }

  /** @param {Request} request */
  has({ origin, name }) {
    return this.#calls.has(`${origin} ${name}`);
  }

  /** @param {Request} request @param {string | undefined} host */
  learn(request, host) {
    this.hasLearnt ||= !this.has(request);
    this.#calls.add(`${request.origin} ${request.name}`);
    if (host) this.hosts.add(host);
  }
}

/**
 * Does the work, and then has `answer` say when its caller hears. One target's answers keep the
 * order in which its work ended, as those of one connection do.
 * @param {import('../guest/run.js').Run} run
 * @param {Request} request
 * @param {(failed: boolean, result: unknown) => Promise<unknown>} answer
 */
function callDirectly(run, { origin, work }, answer) {
  const answers = answersIn(run);
  const finish = (/** @type {boolean} */ failed) => (/** @type {unknown} */ result) => {
    const own = answer(failed, result);
    const inTurn = Promise.allSettled([answers.get(origin), own]).then(() => own);
    answers.set(origin, inTurn);
    return inTurn;
  };
  return new Promise((resolve) => resolve(withAnyHost(run, work))).then(
    finish(false),
    finish(true),
  );
}

module.exports = { DirectCalls, callDirectly };
