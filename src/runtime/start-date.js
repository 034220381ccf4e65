// The date at which a run starts, for every guest. src/sim/dates.h says what the engine's choice means.
'use strict';

/** Of a program's usual run. */
const USUAL_START = Date.UTC(2025, 0, 1);
/** A program's other runs start between the two. */
const LATEST_START = Date.UTC(2026, 0, 1, 18, 30, 30, 500);

/** The latest multiple of `unit` up to `ms` that is none of `larger`. @type {(ms: number, unit: number, larger: number) => number} */
function multipleOf(ms, unit, larger) {
  const edge = ms - (ms % unit);
  return edge % larger === 0 ? edge - unit : edge;
}

/**
 * Each finds an edge that is not long before a date, and is no edge of the next larger unit. So a
 * failure can name the least that it needs.
 * @type {((date: Date) => number)[]}
 */
const EDGES = [
  (date) => +date,
  (date) => multipleOf(+date, 1000, 60_000),
  (date) => multipleOf(+date, 60_000, 900_000),
  (date) => date.setHours(date.getHours() || -1, 0, 0, 0),
  (date) => (date.getDate() === 1 && date.setDate(0), date.setHours(0, 0, 0, 0)),
  (date) => (date.getUTCDate() === 1 && date.setUTCDate(0), date.setUTCHours(0, 0, 0, 0)),
  (date) => (date.setMonth(date.getMonth() || -1, 1), date.setHours(0, 0, 0, 0)),
  (date) => (date.setMonth(0, 1), date.setHours(0, 0, 0, 0)),
];

/**
 * A test's usual start is the real date, and its others lie before that: by a later one, its code
 * might take real things for expired, and remove them.
 * @type {(choice: number, usual: number) => number}
 */
function startDate(choice, usual) {
  if (choice === 0) return usual;
  const latest = new Date(usual === USUAL_START ? LATEST_START : usual);
  return (EDGES[choice % 10] ?? EDGES[0])(latest) - Math.floor(choice / 10);
}

module.exports = { USUAL_START, startDate };
