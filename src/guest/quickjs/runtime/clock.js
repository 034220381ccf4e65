// `performance` and `process.hrtime`, on the virtual clock.
'use strict';

const { complete } = require('./unmodelled');

/** @this {unknown} */
function now() {
  if (this !== performance && host.nodeMajor !== 18)
    require('./interfaces').needReceiver(this, performance, 'Performance');
  return host.now();
}

/** @type {object} */
const performance = complete({ now, timeOrigin: require('./language').startDate }, 'performance');

/** @param {number[]} since Seconds and nanoseconds. */
function hrtime(since = [0, 0]) {
  if (!Array.isArray(since)) throw require('./errors').wrongType('time', 'Array', since);
  const ms = host.now() - since[0] * 1e3 - since[1] / 1e6;
  return [Math.floor(ms / 1e3), Math.round((ms - Math.floor(ms / 1e3) * 1e3) * 1e6)];
}
hrtime.bigint = () => BigInt(host.now()) * 1_000_000n;

module.exports = { performance, hrtime };
