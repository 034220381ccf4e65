// `performance` and `process.hrtime`, on the virtual clock.
'use strict';

const { complete } = require('./unmodelled');

const performance = complete(
  { now: () => host.now(), timeOrigin: require('./language').startDate },
  'performance',
);

/** @param {number[]} since Seconds and nanoseconds. */
function hrtime(since = [0, 0]) {
  if (!Array.isArray(since)) throw require('./errors').wrongType('time', 'Array', since);
  const ms = host.now() - since[0] * 1e3 - since[1] / 1e6;
  return [Math.floor(ms / 1e3), Math.round((ms - Math.floor(ms / 1e3) * 1e3) * 1e6)];
}
hrtime.bigint = () => BigInt(host.now()) * 1_000_000n;

module.exports = { performance, hrtime };
