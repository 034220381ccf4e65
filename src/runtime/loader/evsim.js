// The module `evsim`, as a script sees it.
'use strict';

/**
 * Any one of the values. The first is the usual one.
 * @param {unknown[]} values
 */
function choose(...values) {
  if (values.length === 0) throw new TypeError('choose needs at least one value');
  return values[host.choose(values.length)];
}

function everyOrder() {
  host.refuse('`everyOrder` is for a test that real Node runs: start it with its own test runner');
}

module.exports = { choose, everyOrder };
