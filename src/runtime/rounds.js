// The microtasks that a real host spends inside a call, which a script's own can come between.
'use strict';

/**
 * Calls `action` that many microtasks later. Those that nothing could come between are skipped.
 * @param {number} rounds
 * @param {() => void} action
 */
function afterRounds(rounds, action) {
  if (rounds === 0) action();
  else host.queueMicrotask(() => afterRounds(host.hasMicrotasks() ? rounds - 1 : 0, action));
}

module.exports = { afterRounds };
