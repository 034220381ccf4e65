// The counts of a comparison, and the table that sums them up.
'use strict';

const FORCED_TARGET = 0.9;
const USUAL_TARGET = 0.95;

/** For one runtime and one kind of scenario. */
class Tally {
  /** @param {import('./judge').Runtime} runtime @param {string} kind */
  constructor(runtime, kind) {
    this.runtime = runtime;
    this.kind = kind;
    this.skipped = 0;
    /** @type {Record<import('./judge').Verdict, number>} */
    this.verdicts = { listed: 0, stall: 0, late: 0, undecided: 0, missed: 0 };
    // Scenarios where `run` prints the most frequent output, those where it does not, and how many
    // of each it calls a close race.
    this.right = { all: 0, noted: 0 };
    this.wrong = { all: 0, noted: 0 };
    // Scenarios with several orders, the orders tried, and those that the runtime then printed.
    this.racy = 0;
    this.orders = 0;
    this.forced = 0;
    this.forcedAtOnce = 0;
  }
}

/** @param {number} part @param {number} whole */
function share(part, whole) {
  return whole === 0 ? '' : `${part}/${whole} (${((100 * part) / whole).toFixed(1)}%)`;
}

/** @param {Tally['right']} kind */
const unnoted = ({ all, noted }) => all - noted;

/** @type {Record<string, (tally: Tally) => string | number>} */
const COLUMNS = {
  Runtime: (tally) => tally.runtime.name,
  Scenarios: (tally) => tally.kind,
  Run: (tally) => Object.values(tally.verdicts).reduce((a, b) => a + b),
  Skipped: (tally) => tally.skipped,
  Listed: (tally) => tally.verdicts.listed,
  Stall: (tally) => tally.verdicts.stall,
  Late: (tally) => tally.verdicts.late,
  Undecided: (tally) => tally.verdicts.undecided,
  Missed: (tally) => tally.verdicts.missed,
  Racy: (tally) => tally.racy || '',
  Forced: (tally) => share(tally.forced, tally.orders),
  'First try': (tally) => share(tally.forcedAtOnce, tally.orders),
  Usual: ({ right, wrong }) => share(right.all, right.all + wrong.all),
  'Wrong, noted': ({ wrong }) => share(wrong.noted, wrong.all),
  'Right, noted': ({ right }) => share(right.noted, right.all),
  'Usual if no note': ({ right, wrong }) => share(unnoted(right), unnoted(right) + unnoted(wrong)),
};

/** @param {Tally[]} tallies */
function table(tallies) {
  const cells = tallies.map((tally) =>
    Object.values(COLUMNS).map((column) => String(column(tally))),
  );
  const rows = [Object.keys(COLUMNS), ...cells];
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]))
      .join('  ')
      .trimEnd(),
  );
}

/** @param {Tally[]} tallies */
function summary(tallies) {
  /** @param {(tally: Tally) => number} count */
  const total = (count) => tallies.reduce((sum, tally) => sum + count(tally), 0);
  const [missed, forced, orders] = [
    total((t) => t.verdicts.missed),
    total((t) => t.forced),
    total((t) => t.orders),
  ];
  const usual = total((t) => unnoted(t.right));
  const polled = usual + total((t) => unnoted(t.wrong));
  const shortfalls = [];
  if (total((t) => t.verdicts.listed + t.verdicts.stall + t.verdicts.late) === 0) {
    shortfalls.push('No run was accounted for.');
  }
  if (missed > 0) shortfalls.push(`Real orders that evsim does not list: ${missed}.`);
  if (forced < FORCED_TARGET * orders) {
    shortfalls.push(
      `Orders forced: ${share(forced, orders)}; the target is ${100 * FORCED_TARGET}%.`,
    );
  }
  if (usual < USUAL_TARGET * polled) {
    shortfalls.push(
      `With no note of a close race, \`run\` printed the most frequent order: ${share(usual, polled)}; the target is ${100 * USUAL_TARGET}%.`,
    );
  }
  return { text: [...table(tallies), ...shortfalls].join('\n'), isMet: shortfalls.length === 0 };
}

module.exports = { Tally, summary };
