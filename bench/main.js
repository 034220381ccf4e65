// usage: ./dev bench [NAME...]
//
// Prints the tables of docs/benchmarks.md. A NAME picks the rows whose names contain it. A row whose
// output is wrong, or whose time runs out, says so and makes the exit status 1; the rest go on.
'use strict';
const { once } = require('node:events');
const os = require('node:os');
const { tables } = require('./tables.js');

const ROW_SECONDS = 30;
const ALL_SECONDS = 1200;
/** Kept back for each row that is still to come, so that slow rows cannot crowd it out. */
const RESERVED_SECONDS = 4;

/** @param {string[]} cells */
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/**
 * Returns the row's cells, or one that says why it has none.
 * @param {import('./tables.js').Row} row
 * @param {number} rowsLeft After this one.
 */
async function attempt(row, rowsLeft) {
  const spare = ALL_SECONDS - process.uptime() - rowsLeft * RESERVED_SECONDS;
  const seconds = Math.max(1, Math.floor(Math.min(row.seconds ?? ROW_SECONDS, spare)));
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), seconds * 1000);
  // The commands have process groups of their own, which a terminal's signal does not reach.
  /** @param {NodeJS.Signals} name */
  const stop = (name) => {
    limit.abort();
    process.exit(128 + os.constants.signals[name]);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  try {
    const timeUp = once(limit.signal, 'abort').then(() => Promise.reject(limit.signal.reason));
    return await Promise.race([row.cells(limit.signal), timeUp]);
  } catch (error) {
    process.exitCode = 1;
    if (limit.signal.aborted) return [`Stopped after ${seconds} s`];
    console.error(`${row.name}: ${String(error).slice(0, 2000)}`);
    return ['FAILED'];
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

async function main() {
  const names = process.argv.slice(2);
  /** @param {import('./tables.js').Row} row */
  const isWanted = (row) => names.length === 0 || names.some((name) => row.name.includes(name));
  const all = tables.flatMap((table) => table.rows);
  let rowsLeft = all.filter(isWanted).length;
  if (rowsLeft === 0) {
    console.error(`no benchmark matches; there are:\n${all.map((row) => row.name).join('\n')}`);
    process.exit(2);
  }
  const machine = `${os.cpus().length} × ${os.cpus()[0].model.trim()}`;
  const load = os.loadavg()[0].toFixed(1);
  console.log(
    `Measured on ${machine}, with Node ${process.version}, at a load average of ${load}.`,
  );
  for (const { title, headings, rows } of tables.filter((table) => table.rows.some(isWanted))) {
    console.log(`\n## ${title}\n`);
    if (headings.length > 0) [headings, headings.map(() => '---')].forEach(printRow);
    for (const row of rows.filter(isWanted)) {
      const cells = [row.name, ...(await attempt(row, --rowsLeft))];
      if (headings.length > 0) printRow(headings.map((_, i) => cells[i] ?? ''));
      else console.log(cells[1].trim());
    }
  }
}

// Leaving ends a browser that a row was stopped in.
main().then(() => process.exit());
