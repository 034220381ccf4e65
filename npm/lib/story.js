// Tells the history of a failed run: in the user's own lines, and briefly if it is long.
'use strict';
const { inBrackets } = require('../guest/places.js');

/** @typedef {import('../guest/history.js').Entry} Entry */
/** @typedef {{ text: string, isBlamed?: boolean, key?: unknown }} Line */

const MOST_LINES = 20;

/** As the engine writes it. @param {Entry} entry */
const plainly = ({ what, place }) => what + inBrackets(place);

/**
 * Gives a way to write each entry. A line through which all sorts of calls go, as in a wrapper of
 * `fetch`, tells little, so the line that called it comes first.
 * @param {Entry[]} history
 * @returns {(entry: Entry) => string}
 */
function writerFor(history) {
  /** By place: what differed there. @type {Map<string, Set<string>>} */
  const uses = new Map();
  for (const { what, place, caller, kind } of history) {
    const use = inBrackets(caller) + (kind === 'call' ? '' : what.split(' → ')[0]);
    uses.set(inBrackets(place), (uses.get(inBrackets(place)) ?? new Set()).add(use));
  }
  return (entry) => {
    const { what, place, caller } = entry;
    if (!caller || uses.get(inBrackets(place))?.size === 1) return plainly(entry);
    return `${what}${inBrackets(caller).slice(0, -1)}, through ${inBrackets(place).slice(2)}`;
  };
}

/** Lines that only repeat the one before become a count. @param {Line[]} lines @returns {Line[]} */
function withoutRepeats(lines) {
  /** @type {(Line & { count: number })[]} */
  const kept = [];
  for (const line of lines) {
    const last = kept.at(-1);
    if (last?.text === line.text) last.count++;
    else kept.push({ ...line, count: 1 });
  }
  return kept.map(({ count, ...line }) =>
    count > 1 ? { ...line, text: `${line.text}, ${count} times` } : line,
  );
}

/**
 * Which lines of a long story to keep: those that the failure hangs on, and the nearest of those about
 * the same thing. If it hangs on none, the two ends.
 * @param {Line[]} lines
 */
function indicesToKeep(lines) {
  const all = [...lines.keys()];
  const blamed = all.filter((index) => lines[index].isBlamed);
  /** @type {Set<unknown>} */
  const keys = new Set(blamed.map((index) => lines[index].key).filter((key) => key !== undefined));
  const related = all.filter((index) => lines[index].isBlamed || keys.has(lines[index].key));
  const [wanted, marks] = blamed.length > 0 ? [related, blamed] : [all, [0, lines.length - 1]];
  /** @param {number} index */
  const distance = (index) =>
    marks.reduce((least, mark) => Math.min(least, Math.abs(index - mark)), Infinity);
  const ranked = wanted.map((index) => [distance(index), index]).sort(([a], [b]) => a - b);
  const kept = new Set(ranked.slice(0, MOST_LINES).map(([, index]) => index)).add(lines.length - 1);
  return [...kept].sort((a, b) => a - b);
}

/** All of them if they are few. Else what matters most, with a count in each gap. @param {Line[]} all */
function shortened(all) {
  const lines = all.length > MOST_LINES ? withoutRepeats(all) : all;
  if (lines.length <= MOST_LINES) return lines.map(({ text }) => text);
  return indicesToKeep(lines).flatMap((index, at, kept) => {
    const gap = index - (kept[at - 1] ?? -1) - 1;
    const before = gap === 0 ? [] : [gap === 1 ? lines[index - 1].text : `… ${gap} others`];
    return [...before, lines[index].text];
  });
}

/**
 * @param {Entry[]} history
 * @param {Entry[]} expected Events that may have come only after the failure, or never.
 * @param {string[]} departures How the run left the usual order, in the engine's words.
 */
function tell(history, expected, departures) {
  const all = [...history, ...expected];
  const write = writerFor(all);
  const isBlamed = (/** @type {Entry} */ entry) =>
    departures.some((line) => line.includes(plainly(entry)));
  const told = history.filter((entry) => entry.kind !== 'detail' || isBlamed(entry));
  /** The engine's words for two entries may be the same, and then they stay. @type {Map<string, string>} */
  const rewritings = new Map();
  for (const entry of all.filter(isBlamed)) {
    const [from, to] = [plainly(entry), write(entry)];
    rewritings.set(from, (rewritings.get(from) ?? to) === to ? to : from);
  }
  const rewrite = (/** @type {string} */ line) =>
    [...rewritings].reduce((text, [from, to]) => text.replaceAll(from, () => to), line);
  return {
    departures: shortened(departures.map((line) => ({ text: rewrite(line) }))),
    hasOnlyCalls: told.every(({ kind }) => kind === 'call'),
    events: shortened(
      told.map((entry) => ({
        text: `${write(entry)} ${entry.outcome ?? ''}`.trimEnd(),
        isBlamed: isBlamed(entry),
        key: entry.key,
      })),
    ),
  };
}

module.exports = { shortened, tell };
