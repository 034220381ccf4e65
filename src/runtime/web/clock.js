// `performance` and `process.hrtime`, on the virtual clock.
'use strict';

const { complete } = require('../unmodelled');

/** @this {unknown} */
function now() {
  if (this !== performance && host.nodeMajor === 20)
    throw require('../errors').wrongType('this', 'Performance', this);
  if (this !== performance && host.nodeMajor !== 18)
    require('./interfaces').needReceiver(this, performance, 'Performance');
  return host.fineNow();
}

/** @type {object} */
const performance = complete(
  {
    now,
    get timeOrigin() {
      return require('../language').start();
    },
  },
  'performance',
);

/** @param {number[]} since Seconds and nanoseconds. */
function hrtime(since = [0, 0]) {
  if (!Array.isArray(since)) throw require('../errors').wrongType('time', 'Array', since);
  const ns = Math.round(host.fineNow() * 1e6) - since[0] * 1e9 - since[1];
  const seconds = Math.floor(ns / 1e9);
  return [seconds, ns - seconds * 1e9];
}
hrtime.bigint = () => BigInt(Math.round(host.fineNow() * 1e6));

module.exports = { performance, hrtime };
