// Why a test is `unexplored`. The summary groups tests by these, so none names a test or a place.
'use strict';

const REASONS = {
  doubted:
    'it failed after other tests had been repeated, and evsim was stopped before it could tell why',
  ended: 'its process ended or hung while other orders were being tried',
  everyOrder: 'it calls everyOrder, which tries its orders',
  expectedToFail: 'it is expected to fail',
  fakeTimers: 'it uses fake timers, which decide the order themselves',
  fixedFetch: 'it replaces fetch in an environment where evsim cannot delay the replies',
  notReached: 'it failed, or had another name, when its file was run again',
  outOfReach: 'it does not run in Node, or only checks types',
  otherHost: 'it connects to another host. To let its runs do that too, name the host with --allow',
  passes: 'its file would have to be run too many times',
  stopped: 'evsim was stopped first',
  usualOrder: 'it passes in real time, but fails in the usual order on the virtual clock',
};

/** The engine speaks of "the body". @param {string} reason */
const shortReason = (reason) => reason.replace(/\b(the|this) body\b/g, 'the test');

module.exports = { REASONS, shortReason };
