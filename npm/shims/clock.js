// The clocks, and waiting on them.
'use strict';
const os = require('node:os');
const { performance: nodePerformance } = require('node:perf_hooks');
const {
  context,
  currentRun,
  originalOf,
  patch,
  realProcess,
  replace,
} = require('../guest/patch.js');
const { callerInNode, isBookkeeping } = require('../guest/places.js');
const { CALL } = require('../guest/wire.js');
const { startOf } = require('./start.js');

/** @typedef {import('../guest/run.js').Run} Run */

const NS_PER_MS = 1e6;

/** The run whose clock the calling code sees. */
const timekeeper = () => currentRun() ?? context.clockOf?.();

/** @type {(owner: any, key: string, shim: import('../guest/patch.js').Shim) => void} */
const patchClock = (owner, key, shim) => patch(owner, key, shim, timekeeper);

/** @param {Run} run */
const date = (run, name = 'Date.now') =>
  isBookkeeping()
    ? run.epoch.date + Math.floor(run.lastReading)
    : startOf(run) + Math.floor(run.readClock(name, true));

/**
 * The engine counts whole milliseconds, but no real reading is whole, or equal to the one before.
 * So each has a fraction, which grows with their number towards a half.
 * @type {(run: Run, name: string) => number}
 */
function nanoseconds(run, name) {
  // Node's test runner times each test for its report. That need not make the time matter.
  if (callerInNode().includes('test_runner')) return run.epoch.uptime * NS_PER_MS;
  const reading = isBookkeeping() ? run.lastReading : run.readClock(name, false);
  // One that is ahead of the timers' clock lies in the later half of its millisecond.
  const ms = run.epoch.uptime + Math.floor(reading) + (Number.isInteger(reading) ? 0 : 0.5);
  const count = ++run.fineReadings;
  return ms * NS_PER_MS + Math.floor(((NS_PER_MS / 2) * count) / (count + 500));
}

/** @type {(run: Run, name: string) => number} */
const uptime = (run, name) => nanoseconds(run, name) / NS_PER_MS;

/** @param {any} realm The global object of a context. */
function installDates(realm) {
  const { Date, Intl, Temporal } = realm;
  const RealDate = originalOf(Date);
  patchClock(RealDate, 'now', (run) => date(run));
  replace(realm, 'Date', {
    apply(original) {
      const run = timekeeper();
      return run ? String(new original(date(run))) : original();
    },
    construct(original, values, target) {
      const run = values.length === 0 && timekeeper();
      return Reflect.construct(original, run ? [date(run)] : values, target);
    },
  });
  RealDate.prototype.constructor = realm.Date;

  const formats = Intl.DateTimeFormat.prototype;
  patchClock(formats, 'formatToParts', (run, [when = date(run)], original, self) =>
    original.call(self, when),
  );
  const format = originalOf(Object.getOwnPropertyDescriptor(formats, 'format')?.get);
  const get = new Proxy(/** @type {() => (when?: number) => string} */ (format), {
    apply(original, self) {
      const bound = original.call(self);
      return (/** @type {number | undefined} */ when) => {
        const run = when === undefined && timekeeper();
        return bound(run ? date(run) : when);
      };
    },
  });
  Object.defineProperty(formats, 'format', { get });

  if (!Temporal) return;
  const instant = (/** @type {Run} */ run) =>
    Temporal.Instant.fromEpochMilliseconds(date(run, 'Temporal.Now'));
  patchClock(Temporal.Now, 'instant', instant);
  for (const kind of ['ZonedDateTime', 'PlainDateTime', 'PlainDate', 'PlainTime']) {
    const key = `${kind[0].toLowerCase()}${kind.slice(1)}ISO`;
    patchClock(Temporal.Now, key, (run, [zone = Temporal.Now.timeZoneId()]) => {
      const zoned = instant(run).toZonedDateTimeISO(zone);
      return zoned[`to${kind}`]?.() ?? zoned;
    });
  }
}

/** Node would take the time that these leave out from its own clock. @param {any} performance */
function installMarks(performance) {
  patchClock(performance, 'mark', (run, values, original, self) => {
    const [name, options] = values;
    if (values.length === 0 || typeof (options ?? {}) !== 'object')
      return original.apply(self, values);
    const startTime = options?.startTime ?? uptime(run, 'performance.mark');
    return original.call(self, name, { ...options, startTime });
  });
  patchClock(performance, 'measure', (run, values, original, self) => {
    const [name, from, to] = values;
    const options = typeof from === 'object' ? from : { start: from };
    if (values.length === 0 || (to ?? options?.end ?? options?.duration) !== undefined)
      return original.apply(self, values);
    return original.call(self, name, { ...options, end: uptime(run, 'performance.measure') });
  });
}

/** With no other thread to end it, a wait lasts as long as it may. @type {import('../guest/patch.js').Shim} */
function wait(run, [cells, index, value, timeout], original) {
  const result = original(cells, index, value, 0);
  if (result !== 'timed-out') return result;
  const ms = Number(timeout);
  if (!(ms < 2 ** 31)) run.refuse('`Atomics.wait` with no time limit');
  else if (ms > 0) run.tell(CALL.work, { a: ms, place: run.site('Atomics.wait') });
  return result;
}

function install() {
  installDates(globalThis);
  for (const owner of new Set([nodePerformance, globalThis.performance])) {
    patchClock(owner, 'now', (run, _values, original, self) => {
      // The real one throws if it was taken from its object.
      if (self !== owner) original.call(self);
      return uptime(run, 'performance.now');
    });
    installMarks(owner);
  }
  for (const owner of new Set([realProcess, process])) {
    patchClock(owner, 'uptime', (run) => uptime(run, 'process.uptime') / 1000);
    patchClock(originalOf(owner.hrtime), 'bigint', (run) => BigInt(nanoseconds(run, 'hrtime')));
    patchClock(owner, 'hrtime', (run, [since = [0, 0]], original) => {
      // It checks the argument.
      original(since);
      const ns = nanoseconds(run, 'hrtime') - since[0] * 1e9 - since[1];
      const seconds = Math.floor(ns / 1e9);
      return [seconds, ns - seconds * 1e9];
    });
  }
  patchClock(os, 'uptime', (run) => 3600 + Math.floor(uptime(run, 'os.uptime') / 10) / 100);
  patch(Atomics, 'wait', wait);
}

module.exports = { install, installDates };
