// The numbers of src/guest/remote/wire.h.
'use strict';

const ORDER = { examine: 0, begin: 1, call: 2, drain: 3, answer: 4, work: 5 };
const TRIP = { usual: 0, noTime: 1, anyTime: 2 };
const ID = { main: 1, uncaught: 2, beforeExit: 3, exit: 4, firstFree: 5 };
// prettier-ignore
const CALL = {
  hello: 0, place: 1, returned: 2, drained: 3, threw: 4, timer: 5, immediate: 6, trip: 7, fetch: 8,
  operation: 9, cancel: 10, refresh: 11, reference: 12, channel: 13, setPort: 14, send: 15,
  close: 16, listen: 17, log: 18, fail: 19, exitCode: 20, awaits: 21, refuse: 22, starve: 23,
  now: 24, random: 25, choose: 26, fault: 27, effect: 28, reply: 29, report: 30, exit: 31,
  routed: 32, work: 33, file: 34, full: 35, missed: 36, arrive: 37,
  handle: 38, defer: 39, loosen: 40, real: 41, mark: 42, marked: 43,
  start: 44, note: 45, value: 46, host: 47,
};

module.exports = { CALL, ID, ORDER, TRIP };
