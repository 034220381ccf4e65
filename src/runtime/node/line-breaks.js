// Where Node breaks the lines of a printed object or list.
'use strict';

/**
 * Sets a long list's short items in columns.
 * @param {string[]} items
 * @param {number} room The width that is left.
 * @param {boolean} alignsRight
 * @returns {string[]} The rows.
 */
function inColumns(items, room, alignsRight) {
  const total = items.reduce((sum, item) => sum + item.length + 2, 0);
  const longest = items.reduce((most, item) => Math.max(most, item.length), 0);
  const cell = longest + 2;
  if (cell * 3 >= room || (total / cell <= 5 && longest > 6)) return items;
  // About as tall as wide, where a character is 2.5 times as tall as it is wide.
  const typical = Math.max(cell - 3 - Math.sqrt(cell - total / items.length), 1);
  const square = Math.round(Math.sqrt(2.5 * typical * items.length) / typical);
  const count = Math.min(square, Math.floor(room / cell), 12);
  if (count <= 1) return items;
  const widths = Array(count).fill(0);
  items.forEach((item, i) => (widths[i % count] = Math.max(widths[i % count], item.length)));
  const rows = [];
  for (let start = 0; start < items.length; start += count) {
    const cells = items.slice(start, start + count).map((item, i, row) => {
      const isLast = i === row.length - 1;
      if (alignsRight) return item.padStart(widths[i]) + (isLast ? '' : ', ');
      return isLast ? item : `${item}, `.padEnd(widths[i] + 2);
    });
    rows.push(cells.join(''));
  }
  return rows;
}

/**
 * @param {string} open
 * @param {string[]} entries
 * @param {string} close
 * @param {{indent: number, width: number, mayJoin: boolean}} place
 */
function enclose(open, entries, close, { indent, width, mayJoin }) {
  const length = entries.reduce((sum, entry) => sum + entry.length + 2, indent + open.length + 10);
  if (mayJoin && length <= width && ![open, ...entries].some((text) => text.includes('\n')))
    return `${open} ${entries.join(', ')} ${close}`;
  const newLine = `\n${' '.repeat(indent)}`;
  return `${open}${newLine}  ${entries.join(`,${newLine}  `)}${newLine}${close}`;
}

module.exports = { inColumns, enclose };
