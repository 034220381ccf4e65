// The report for people: each failure as it is found, under a line of progress, and then a summary.
'use strict';
const path = require('node:path');

/** @typedef {import('../ledger.js').Verdict} Verdict */

const VERDICTS = ['flaky', 'failed', 'tried', 'steady', 'unexplored', 'skipped'];
/** For each reason. */
const MOST_EXAMPLES = 3;

/** @param {Verdict} test */
const isBad = ({ verdict }) => verdict === 'flaky' || verdict === 'failed';

/** A test's name or error must not drive the terminal. @param {string} text */
const printable = (text) => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
/** @param {string} text */
const indented = (text) => text.replace(/^(?=.)/gm, '  ');
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** For a POSIX shell. @param {string[]} words */
function shellLine(words) {
  const quoted = (/** @type {string} */ word) => `'${word.replaceAll("'", `'\\''`)}'`;
  return words
    .map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : quoted(word)))
    .join(' ');
}

/** @param {Verdict} test */
const titleOf = ({ project, file, name }) =>
  `${project ? `[${project}] ` : ''}${file ? `${file} > ` : ''}${name}`.replaceAll('\n', ' ');

/** All that is known of a failure, but its title. @param {Verdict} test */
function detailsOf({ error, story, replay, page }) {
  const next = [
    ...(replay ? [`To replay that run: ${replay}`] : []),
    ...(page ? [`To step through it, open ${path.relative('', page)}`] : []),
  ];
  return [error, story, next.join('\n')].filter(Boolean).join('\n\n');
}

/** @param {Verdict} test */
const blockOf = (test) =>
  printable(`${test.verdict.toUpperCase()}  ${titleOf(test)}\n\n${indented(detailsOf(test))}\n\n`);

/** @param {Verdict[]} tests */
function countsOf(tests) {
  const counts = VERDICTS.map((name) => [
    tests.filter(({ verdict }) => verdict === name).length,
    name,
  ]);
  return `${counted(tests.length, 'test')}: ${counts.map((pair) => pair.join(' ')).join(', ')}`;
}

/** @type {(tests: Verdict[], stop: string | undefined) => string} */
function summaryOf(tests, stop) {
  /** @type {Map<string, Verdict[]>} */
  const groups = new Map();
  for (const test of tests) {
    if (test.reason && !groups.get(test.reason)?.push(test)) groups.set(test.reason, [test]);
  }
  const reasons = [...groups]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([reason, group]) => [
      `${counted(group.length, 'test')}: ${reason}`,
      ...group.slice(0, MOST_EXAMPLES).map((test) => indented(titleOf(test))),
      ...(group.length > MOST_EXAMPLES ? [`  and ${group.length - MOST_EXAMPLES} more`] : []),
    ]);
  const lines = [
    ...(reasons.length > 0
      ? ['Unexplored, so only run as they are:', ...reasons.map(indented), '']
      : []),
    ...(stop ? [`${stop}, so this is only what was known by then.`] : []),
    countsOf(tests),
  ];
  return printable(`${lines.join('\n')}\n`);
}

/** @type {(tests: Verdict[], stop: string | undefined) => string} */
const textReport = (tests, stop) =>
  tests.filter(isBad).map(blockOf).join('') + summaryOf(tests, stop);

class Progress {
  /** @type {Set<Verdict>} */
  #shown = new Set();

  /** @param {boolean} hasStdout Whether standard output is for people. */
  constructor(hasStdout) {
    this.hasStdout = hasStdout;
  }

  /** @param {string} line */
  #setLine(line) {
    const { isTTY, columns } = process.stderr;
    if (isTTY) process.stderr.write(`\r${line.slice(0, (columns || 80) - 1)}\x1b[K`);
  }

  clear() {
    this.#setLine('');
  }

  /** @param {Verdict[]} tests */
  #showFailures(tests) {
    for (const test of this.hasStdout ? tests.filter(isBad) : []) {
      if (this.#shown.has(test)) continue;
      this.#shown.add(test);
      this.clear();
      process.stdout.write(blockOf(test));
    }
  }

  /** @param {Verdict[]} tests */
  update(tests) {
    this.#showFailures(tests);
    const runs = tests.reduce((sum, test) => sum + test.runs, 0);
    const bad = tests.filter(isBad).length;
    this.#setLine(
      `${counted(tests.length, 'test')}, ${counted(runs, 'run')}, ${bad} flaky or failed so far`,
    );
  }

  /** @type {(tests: Verdict[], stop: string | undefined) => void} */
  finish(tests, stop) {
    this.#showFailures(tests);
    if (this.hasStdout) process.stdout.write(summaryOf(tests, stop));
  }
}

module.exports = { Progress, detailsOf, isBad, shellLine, textReport };
