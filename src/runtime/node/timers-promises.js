// Node's timers/promises, on the loop that `host` gives.
'use strict';

const { wrongType } = require('../errors');
const waits = require('./timer-waits');
const { loop } = require('./timers');
const { complete } = require('../unmodelled');

/** @typedef {import('./timer-waits').Options} Options */

/** @type {(delay: unknown, options: Options, repeats?: boolean) => Error | undefined} */
function errorIn(delay, options, repeats) {
  const wrong = waits.wrongArgument(loop, delay, options, repeats);
  return wrong && wrongType(...wrong);
}

/** @type {(delay?: unknown, value?: unknown, options?: Options) => Promise<unknown>} */
function setTimeout(delay, value, options = {}) {
  const error = errorIn(delay, options);
  return error ? Promise.reject(error) : waits.setTimeout(loop, delay, value, options);
}

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
function setImmediate(value, options = {}) {
  const error = errorIn(undefined, options);
  return error ? Promise.reject(error) : waits.setImmediate(loop, value, options);
}

/** @param {Error} error */
// eslint-disable-next-line require-yield -- It fails when it is first asked.
async function* failing(error) {
  throw error;
}

/** @type {(delay?: unknown, value?: unknown, options?: Options) => AsyncGenerator<unknown>} */
function setInterval(delay, value, options = {}) {
  const error = errorIn(delay, options, true);
  return error ? failing(error) : waits.setInterval(loop, delay, value, options);
}

class Scheduler {
  constructor() {
    require('../web/interfaces').needHost(undefined);
  }
  /** @type {(delay: unknown, options?: Options) => Promise<unknown>} */
  wait(delay, options) {
    needScheduler(this);
    return setTimeout(delay, undefined, options);
  }
  yield() {
    needScheduler(this);
    return setImmediate();
  }
}
const scheduler = Object.create(Scheduler.prototype);

/** @param {unknown} receiver */
const needScheduler = (receiver) =>
  require('../web/interfaces').needReceiver(receiver, scheduler, 'Scheduler');

module.exports = complete(
  { setTimeout, setImmediate, setInterval, scheduler },
  'node:timers/promises',
);
