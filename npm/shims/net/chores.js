// What is kept for the whole process, and must not make one run differ from another: the cache of
// the `Date` header, a server's rounds, a pool's spare connections, and the parser and the one timer
// of undici, which is Node's `fetch`.
'use strict';
const { performance } = require('node:perf_hooks');
const timers = require('node:timers');
const { OWNER, aside, currentRun, originalOf, outerGlobal, patch, realProcess } = require('../../guest/patch.js'); // prettier-ignore
const { frames, nearestCaller } = require('../../guest/places.js');
const { leaveTimers, startTimer } = require('../timers.js');
const { startOf } = require('../start.js');

/** @typedef {(values: any[]) => boolean} Test */

const MARK = Symbol.for('evsim.chores');
/** Node's own `fetch` has no timeout that needs finer ticks, and each would multiply a proof's orders. */
const TICKS_AT_ONCE = 7;
/** By who sets them, and their least length. @type {[file: RegExp, name: RegExp, ms: number][]} */
const POOL_CHORES = [
  [/node_modules[\\/]pg-pool[\\/]/, /^_release$/, 1000],
  [/node_modules[\\/]postgres[\\/]/, /^/, 10 * 60000],
];

/**
 * Jest loads a copy of evsim for each file, and the latest has the runs.
 * @type {{ ticks: Map<() => void, { close(): unknown }>, start: (tick: () => void, ms: number, isNodes: boolean) => void }}
 */
const shared = (realProcess[MARK] ??= { ticks: new Map() });

/** @param {RegExp} pattern */
const isCalledBy = (pattern) => frames().some((frame) => pattern.test(frame.getFileName() ?? ''));
const isUndici = () => isCalledBy(/undici/);

/** @type {Test} */
const isTick = ([callback, ms]) =>
  (ms === 499 || ms === 1000) && /^on(Tick|Timeout)$/.test(callback?.name) && isUndici();
/** These go by the real clock. @type {Test} */
const isHttpChore = ([callback]) =>
  callback?.name === 'bound checkConnections' ||
  (callback?.name === 'resetCache' && isCalledBy(/^node:internal\/http$/));

let mayHavePool = false;
const noteServer = () => void (mayHavePool = true);

/** It would close a connection of a pool's once the body had ended, in every run. @type {Test} */
const isPoolChore = ([, ms]) =>
  ms >= 1000 && mayHavePool && Boolean(currentRun()) && isPoolsCall(nearestCaller(), ms);

/** @param {NodeJS.CallSite | undefined} frame @param {number} ms */
const isPoolsCall = (frame, ms) =>
  POOL_CHORES.some(
    ([file, name, least]) =>
      ms >= least &&
      name.test(frame?.getFunctionName() ?? '') &&
      file.test(frame?.getFileName() ?? ''),
  );

/** Goes under the shims. @type {(owners: any[], key: string, isMeant: Test, answer: (values: any[], original: any) => unknown) => void} */
function underlay(owners, key, isMeant, answer) {
  const layers = new Map();
  for (const owner of owners) {
    const original = originalOf(owner?.[key]);
    if (!original || original[MARK]) continue;
    const layer = new Proxy(original, {
      get: (target, name) => name === MARK || target[name],
      apply: (target, self, values) =>
        isMeant(values) ? answer(values, target) : Reflect.apply(target, self, values),
    });
    owner[key] = layers.get(original) ?? layer;
    layers.set(original, owner[key]);
  }
}

/** undici starts its timer only when its list is empty, and only a tick takes the cleared ones off. */
function tidy() {
  // Node queues a task in whichever run makes the 251st request.
  if (shared.ticks.size > 0) performance.clearResourceTimings();
  for (const [tick, timer] of [...shared.ticks]) {
    shared.ticks.delete(tick);
    timer.close();
    tick();
  }
}

/** What leaves a new timer real, if it is one of these. @param {any} timer */
const adopterOf = (timer) =>
  isHttpChore([timer._onTimeout]) ? () => void (timer[OWNER] = null) : undefined;

let isDating = false;

/** Has responses carry the run's date, as it was last read: to read it anew would make time matter. */
function dateResponses() {
  if (isDating) return;
  isDating = true;
  patch(
    require('node:http').ServerResponse.prototype,
    '_storeHeader',
    (run, values, original, self) => {
      const isNodes = self.sendDate && !/(^|,|")date(,|")/i.test(JSON.stringify(values[1]) ?? '');
      original.apply(self, values);
      const date = new Date(startOf(run) + run.lastReading).toUTCString();
      if (isNodes) self._header = self._header.replace(/(?<=\r\nDate: ).*/, date);
    },
  );
}

/** Before the timers' shim. */
function install() {
  shared.start = (tick, ms, isNodes) => {
    const run = currentRun();
    const count = run && isNodes ? TICKS_AT_ONCE : 1;
    const call = () => {
      // Older ones go by the date, and not by the count of ticks.
      if (ms === 1000) run?.readClock('fetch', true);
      for (let left = count; left > 0; left--) tick();
    };
    shared.ticks.get(tick)?.close();
    const timer = run ? startTimer(run, 'fetch', call, count * ms) : timers.setTimeout(call, ms);
    shared.ticks.set(tick, timer.unref());
  };
  const owners = [timers, globalThis, outerGlobal];
  const isSpecial = /** @type {Test} */ (values) => isTick(values) || isPoolChore(values);
  underlay(owners, 'setTimeout', isSpecial, (values, real) => {
    if (!isTick(values)) return aside(() => real(...values));
    const [tick, ms] = values;
    const isNodes = isCalledBy(/^node:.*undici/);
    const refresh = () => shared.start(tick, ms, isNodes);
    return (refresh(), { refresh, unref() {} });
  });
  underlay(owners, 'setInterval', isHttpChore, (values, real) => aside(() => real(...values)));
  leaveTimers((values) => isSpecial(values) || isHttpChore(values));

  // Before version 7, undici compiles its parser on another thread as it loads.
  const { WebAssembly: wasm } = outerGlobal;
  underlay([wasm], 'compile', isUndici, async ([bytes]) => new wasm.Module(bytes));
  underlay([wasm], 'instantiate', ([module]) => module instanceof wasm.Module && isUndici(),
    async ([module, imports]) => new wasm.Instance(module, imports)); // prettier-ignore
}

module.exports = { adopterOf, dateResponses, install, noteServer, tidy };
