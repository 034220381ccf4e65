// Runs the probes one after another, and prints how each ended.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const brief = (error) => `${error?.name} ${error?.code ?? ''}`;

async function probe(probes) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-probe-'));
  process.chdir(folder);
  for (const [name, body] of Object.entries(probes)) {
    let result;
    try {
      result = body();
    } catch (error) {
      console.log(`${name}: throws ${brief(error)}`);
      continue;
    }
    try {
      console.log(`${name}:`, await result);
    } catch (error) {
      console.log(`${name}: rejects ${brief(error)}`);
    }
  }
  fs.rmSync(folder, { recursive: true });
  console.log('done');
}

/** What a function that takes a callback gives it. A throw stays a throw. */
function called(start, ...values) {
  let tell;
  const told = new Promise((resolve) => (tell = resolve));
  start(...values, (error, ...results) => tell(error ? `told ${brief(error)}` : results));
  return told;
}

module.exports = { called, probe };
