// Runs a script as it is on a real runtime, and asks evsim to account for what it printed.
'use strict';
const path = require('node:path');
const evsim = require('./evsim');
const { tell } = require('./measure');
const { folderWith } = require('./process');
const { observations, record } = require('./records');
const { filesFor } = require('./stage');

/**
 * A script with a record is for Node or for browsers, as that says.
 * @param {{name: string}} script @param {import('./tally').Tally} tally
 * @param {{records?: boolean}} options
 */
async function measureScript({ name }, tally, { records }) {
  const { runtime } = tally;
  const hosts = observations(name).flatMap((it) => it.hosts);
  if (!records && hosts.length > 0 && hosts.every((it) => evsim.isNode(it) === runtime.isBrowser))
    return void tally.skipped++;
  const file = runtime.isBrowser ? path.join(folderWith(filesFor(name)), 'page.evl') : name;
  const usual = await evsim.usualRun('', runtime.host, [file]);
  if (usual === null && !records) return void tally.skipped++;

  let output = await runtime.runScript(name, usual ?? undefined);
  if (output !== usual?.output) output = (await runtime.readAgain?.()) ?? output;
  if (records) record(name, runtime.host, output);
  if (usual === null) return void tally.skipped++;
  const { matches, complete, jitter } = await evsim.match('', runtime.host, output, file);
  const verdict = matches ? (jitter > 1 ? 'stall' : 'listed') : complete ? 'missed' : 'undecided';
  tally.verdicts[verdict]++;
  if (matches) return;
  const [real, own] = [output, usual.output].map((text) => text.split('\n'));
  const from = real.findIndex((line, index) => line !== own[index]);
  tell(`${verdict.toUpperCase()} on ${runtime.name}: ${name}`, `from line ${from + 1}`, {
    'real  ': real.slice(from, from + 5).join('\n'),
    'evsim ': own.slice(from, from + 5).join('\n'),
  });
}

module.exports = { measureScript };
