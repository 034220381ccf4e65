// Helpers that an exported scenario can use on any host. snippets.h explains the markers.

//// primitive
// A value as the scenario prints and compares it: undefined is null, and a list is its items.
/** @type {(value: any, outer?: unknown[]) => any} */
function primitive(value, outer = []) {
  if (value?.most === Infinity && value.least === 0) return 'anytime'; // if anytime
  if (value?.least !== undefined) return `${value.least}..${value.most}`; // if rangeOf
  if (typeof value === 'function') return '[function]';
  if (!Array.isArray(value)) return value ?? null;
  if (outer.includes(value)) return '';
  return Array.from(value, (item) => String(primitive(item, [...outer, value]))).join();
}

//// isSame
/** @type {(a: any, b: any) => boolean} */
function isSame(a, b) {
  return (a ?? null) === (b ?? null);
}

//// itemAt
// A place in a list, for `+=` and its like.
/** @type {(list: unknown[], index: number) => {value: any}} */
function itemAt(list, index) {
  return {
    get value() {
      return primitive(list[index]);
    },
    set value(item) {
      list[index] = item;
    },
  };
}

//// rangeOf
// Both ends belong to it.
/** @type {(least: number, most: number) => {least: number, most: number}} */
function rangeOf(least, most) {
  return { least, most };
}

//// anytime
const anytime = rangeOf(0, Infinity);

//// itemsOf
/** @type {(items: any) => Iterable<any>} */
function* itemsOf(items) {
  if (items.least === undefined) yield* items;
  else for (let item = items.least; item <= items.most; item++) yield item;
}

//// durationOf
// A window takes its lower end, and one with no end takes 10 ms.
/** @type {(time: any) => number} */
function durationOf(time) {
  if (time?.least === undefined) return time;
  const isOpen = Math.ceil(time.least) < Math.floor(time.most); // if pace
  if (isOpen && windows.length > 0) return Number(windows.shift()); // if pace
  return time.most === Infinity ? 10 : Math.ceil(time.least);
}

//// work
/** @type {(ms: number) => void} */
function work(ms) {
  if (skipsWork()) return; // if skipsWork
  const end = performance.now() + ms;
  while (performance.now() < end) {
    // Busy: nothing else can run on this thread.
    checkTime(); // if checkTime
  }
}

//// sleep
/** @type {(ms?: number) => Promise<void>} */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms)); // unless pace
  return new Promise((resolve) => pacedTimer(setTimeout, resolve, ms)); // if pace
}

//// fetchAfter
// Stands for a response that takes `ms`.
/** @type {(ms?: number, value?: unknown) => Promise<unknown>} */
function fetchAfter(ms, value) {
  if (isFailing()) return new Promise((_, reject) => io(() => reject('TypeError: fetch failed'), ms)); // if isFailing
  return new Promise((resolve) => io(() => resolve(value), ms));
}

//// isFailing
// The schedule says of each fetch whether it fails.
function isFailing() {
  return windows.shift() === 1;
}

//// choose
// The first value is the usual one.
/** @type {(...values: unknown[]) => unknown} */
function choose(...values) {
  if (values.length > 1) return values[windows.shift() ?? 0]; // if pace
  return values[0];
}

//// log
/** @type {(...values: unknown[]) => void} */
function log(...values) {
  checkTime(); // if checkTime
  const line = values.map((value) => String(primitive(value))).join(' ');
  printLine(line); // if printLine
  console.log(line); // unless printLine
}

//// assert
/** @type {(holds: unknown, message?: unknown) => void} */
function assert(holds, message = 'the condition is false') {
  if (!holds) endRun(`assertion failed: ${primitive(message)}`);
}

//// pacedTimer
// Sets a real timer at its time in the schedule.
/** @type {(set: Function, callback: Function, ...rest: unknown[]) => unknown} */
function pacedTimer(set, callback, ...rest) {
  return pace('set', () => set(paced('timer', callback), ...rest));
}

//// paced
/** @type {(kind: string, callback: Function) => (...values: any[]) => void} */
function paced(kind, callback) {
  return (...values) => {
    pace(kind);
    callback(...values);
  };
}
