// Makes a scenario smaller while it still shows a fault.
'use strict';

/** @param {string} line */
function depthChange(line) {
  return line.split('{').length - line.split('}').length;
}

/**
 * Each way to drop the statement at line `first`: whole, or keeping what its block holds.
 * @param {string[]} lines @param {number} first
 */
function* cuts(lines, first) {
  let last = first;
  for (let depth = depthChange(lines[first]); depth > 0 && last + 1 < lines.length;) {
    depth += depthChange(lines[++last]);
  }
  if (depthChange(lines[first]) < 0 || /^host\b/.test(lines[first])) return;
  const [before, after] = [lines.slice(0, first), lines.slice(last + 1)];
  yield [...before, ...after];
  const inside = lines.slice(first + 1, last).map((line) => line.replace(/^ {2}/, ''));
  if (inside.length > 0) yield [...before, ...inside, ...after];
}

/**
 * @param {string} text
 * @param {(text: string) => Promise<boolean>} showsFault False for text that does not compile.
 * @param {number} [deadline] As Date.now() counts; the best so far is returned then.
 */
async function shrink(text, showsFault, deadline = Infinity) {
  let lines = text.split('\n').filter((line) => !/^\s*(#|\/\/|expect\b|$)/.test(line));
  for (let size = Infinity; lines.length < size;) {
    size = lines.length;
    for (let first = lines.length - 1; first >= 0 && Date.now() < deadline; first--) {
      for (const smaller of cuts(lines, first)) {
        if (!(await showsFault(`${smaller.join('\n')}\n`))) continue;
        lines = smaller;
        break;
      }
    }
  }
  return `${lines.join('\n')}\n`;
}

module.exports = { shrink };
