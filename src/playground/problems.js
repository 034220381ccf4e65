// Reads the engine's messages, which are laid out as a compiler's are:
//
//     scenario.evl:2:1: error: unknown function `setTimout`
//       2 | setTimout(10) { tick() }
//         | ^^^^^^^^^
//     help: did you mean `setTimeout`?

/**
 * @typedef {object} Problem
 * @property {'error' | 'warning' | 'info'} severity
 * @property {string} file
 * @property {number} line 0 if it has no place.
 * @property {number} column In code points, from 1.
 * @property {number} width
 * @property {string} message
 * @property {string[]} notes
 */

const HEADING =
  /^(scenario\.evl|script\.m?js|evsim)(?::(\d+):(\d+))?: (?:(error|warning|note): )?(.*)/;
const EXCERPT = /^ *\d+ \| /;
const CARETS = /^ +\| +(\^+)$/;

/** @param {string} text */
export function readProblems(text) {
  /** @type {Problem[]} */
  const problems = [];
  for (const row of text.split('\n')) {
    const last = problems.at(-1);
    const [heading, file, line = 0, column = 1, kind, message] = HEADING.exec(row) ?? [];
    if (heading) {
      const severity = kind === 'error' || kind === 'warning' ? kind : 'info';
      problems.push({ severity, file, line: +line, column: +column, width: 1, message, notes: [] });
    } else if (last && CARETS.test(row)) {
      last.width = row.length - row.indexOf('^');
    } else if (row !== '' && !EXCERPT.test(row)) {
      last?.notes.push(row);
    }
  }
  return problems;
}
