// `performance` and `process.hrtime`, on the virtual clock.
'use strict';

const { withhold } = require('./unmodelled');

const performance = withhold(
  { now: () => host.now(), timeOrigin: require('./language').startDate },
  'performance.',
  `clearMarks() clearMeasures() eventLoopUtilization() getEntries() getEntriesByName()
   getEntriesByType() mark() measure() memory{} timerify() timing{}`,
);

/** @param {number[]} since Seconds and nanoseconds. */
function hrtime(since = [0, 0]) {
  const ms = host.now() - since[0] * 1e3 - since[1] / 1e6;
  return [Math.floor(ms / 1e3), Math.round((ms % 1e3) * 1e6)];
}
hrtime.bigint = () => BigInt(host.now()) * 1_000_000n;

module.exports = { performance, hrtime };
