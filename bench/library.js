// usage: node bench/library.js
//
// Prints a table: what everyOrder costs, today and in the last release. Each is measured in a process
// of its own, which is this file again with the package's folder as its argument.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { timeOf } = require('./measure.js');
const { releaseFolder } = require('./release.js');

const LATER_CALLS = 50;
/** The first seed warms the process up, and is not counted. */
const SEEDS = [0, 1, 2];
const RACES = 'bench/workloads/races';

/** @type {(folder: string, races: string) => Promise<Record<string, number>>} Milliseconds, by row. */
async function measure(folder, races) {
  /** @type {import('../npm/lib/index.js')} */
  const { everyOrder } = require(folder);
  const trivial = () => everyOrder(async () => {});
  /** @type {Record<string, number>} */
  const rows = { 'The first call, with a trivial body': await timeOf(trivial) };
  const later = [];
  while (later.length < LATER_CALLS) later.push(await timeOf(trivial));
  rows['A later call: median'] = later.sort((a, b) => a - b)[LATER_CALLS >> 1];
  for (const file of fs.readdirSync(races)) {
    const race = require(path.join(races, file));
    let [runs, ms] = [0, 0];
    for (const seed of SEEDS) {
      if (seed === SEEDS[1]) runs = ms = 0;
      ms += await timeOf(() => everyOrder((io) => (runs++, race(io, true)), { seed }));
    }
    rows[`A run of \`${path.parse(file).name}\`, repaired`] = ms / runs;
  }
  return rows;
}

function compare() {
  const release = releaseFolder();
  const [today, before] = [path.join(__dirname, '..'), release].map((folder) =>
    JSON.parse(String(execFileSync(process.execPath, [__filename, folder, path.join(release, RACES)]))),
  ); // prettier-ignore
  const round = (/** @type {number} */ number) => Number(number.toPrecision(2));
  console.log('| Work | Today | The release | Speed-up |\n| --- | --- | --- | --- |');
  for (const [name, ms] of Object.entries(today))
    console.log(`| ${name} | ${round(ms)} ms | ${round(before[name])} ms | ${round(before[name] / ms)}× |`); // prettier-ignore
}

if (process.argv.length === 2) compare();
else measure(process.argv[2], process.argv[3]).then((rows) => console.log(JSON.stringify(rows)));
