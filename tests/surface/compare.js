// Runs a file of probes on a real runtime and on evsim.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { fileWith, program: evsim } = require('../harness/evsim');
const { execute } = require('../harness/programs');

const read = (name) => fs.readFileSync(path.join(__dirname, name), 'utf8');
const programOf = (name) => `${read('prelude.js')}\n${read(`probes/${name}`)}`;
const linesOf = (text) => text.split('\n').slice(0, -1);

function onNode(binary, program) {
  const file = fileWith('probes.cjs', program);
  const options = { cwd: path.dirname(file), encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 };
  return linesOf(execFileSync(binary, [file], options));
}

async function inPage(page, program) {
  await page.goto(`file://${fileWith('page.html', '<!doctype html><meta charset="utf-8">')}`);
  return page.evaluate(`new Promise((resolve) => {
    const lines = [];
    console.log = (...values) => lines.push(values.at(-1)) && values[0] === 'the end' && resolve(lines);
    ${program}
  })`);
}

/** Each line where evsim does not print `real`, unless it refused a loose probe or `mayRefuse`. */
async function disagreements(flags, program, real, { env, mayRefuse } = {}) {
  assert.equal(real.at(-1), 'the end');
  const found = [];
  for (let next = 0; next < real.length; next++) {
    const file = fileWith('probes.js', `globalThis.firstProbe = ${next}; ${program}`);
    const args = ['run', ...flags, '--max-steps', '0', file];
    const { stdout, stderr, status } = await execute(evsim, args, { cwd: path.dirname(file), env });
    for (const line of linesOf(stdout)) {
      if (line !== real[next]) found.push({ real: real[next], ours: line });
      next++;
    }
    const isRefused = status === 2 && (mayRefuse || real[next]?.startsWith('?'));
    if (next < real.length && !isRefused) found.push({ real: real[next], ours: stderr });
    if (next < real.length && status !== 2) break;
  }
  return found;
}

/** The files of probes for `node` or `browser`. */
const probesFor = (family) =>
  fs
    .readdirSync(path.join(__dirname, 'probes'))
    .filter((name) => name.startsWith('both-') || name.startsWith(`${family}-`));

module.exports = { disagreements, inPage, onNode, probesFor, programOf };
