// Values that differ between real runs, and that no search varies. A verdict names the first that a run used.
'use strict';
const crypto = require('node:crypto');
const os = require('node:os');
const v8 = require('node:v8');
const { currentRun, patch, perRun, realProcess } = require('../guest/patch.js');
const { callerInNode, here, inBrackets } = require('../guest/places.js');
const { CALL } = require('../guest/wire.js');

const subtle = Object.getPrototypeOf(crypto.webcrypto.subtle);

/** @type {[owner: object, prefix: string, names: string][]} */
// prettier-ignore
const SOURCES = [
  [crypto, 'crypto.', `createDiffieHellman createECDH encapsulate generateKey generateKeyPair generateKeyPairSync
    generateKeySync generatePrime generatePrimeSync getDiffieHellman publicEncrypt randomUUIDv7 sign`],
  [crypto.Sign.prototype, '', 'sign'],
  [subtle, 'crypto.subtle.', 'generateKey sign'],
  [os, 'os.', 'cpus freemem loadavg uptime'],
  [v8, 'v8.', 'getHeapSpaceStatistics getHeapStatistics'],
  [performance, 'performance.', 'eventLoopUtilization'],
  [WeakRef.prototype, "a WeakRef's ", 'deref'],
  [FinalizationRegistry.prototype, "a FinalizationRegistry's ", 'register'],
];
const OF_PROCESS = 'availableMemory cpuUsage memoryUsage resourceUsage threadCpuUsage';

const stateOf = perRun(() => ({ isTold: false }));

/** @type {(run: import('../guest/run.js').Run | undefined, name: string) => void} */
function note(run, name) {
  if (!run || stateOf(run).isTold || callerInNode()) return;
  stateOf(run).isTold = true;
  // A test may ask only in its first run, and the engine would take that for a difference.
  if (!run.options.dice) return run.tell(CALL.real, { place: run.site(name) });
  run.assume(
    'process',
    () => `nothing hangs on ${name}${inBrackets(here())}, which real runs do not share`,
  );
}

/** @type {(owner: object, prefix: string, names: string) => void} */
function watchCalls(owner, prefix, names) {
  for (const name of names.split(/\s+/)) {
    patch(owner, name, (run, values, original, self) => {
      note(run, prefix + name);
      return original.apply(self, values);
    });
  }
}

/** @type {(owner: any, name: string) => void} */
function watchReading(owner, name) {
  const { writable, set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  let value = owner[name];
  const change = (/** @type {unknown} */ given) => void (value = given);
  Object.defineProperty(owner, name, {
    get: () => (note(currentRun(), `process.${name}`), value),
    set: writable ? change : set,
  });
}

function install() {
  for (const source of SOURCES) watchCalls(...source);
  for (const owner of new Set([realProcess, process])) {
    watchCalls(owner, 'process.', OF_PROCESS);
    watchCalls(owner.memoryUsage, 'process.memoryUsage.', 'rss');
    for (const name of ['pid', 'ppid']) watchReading(owner, name);
  }
}

/** Node is drawing bytes for a function that no shim stands in for, as one that was saved before them. */
function noteRealDraw(/** @type {import('../guest/run.js').Run} */ run) {
  if (run.options.dice) run.options.dice.noteUse('crypto');
  else run.tell(CALL.real, { place: run.site('crypto') });
}

module.exports = { install, noteRealDraw };
