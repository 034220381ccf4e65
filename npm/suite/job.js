// Stands where a runner was started, and runs it pass after pass until each test has a verdict.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { Ledger } = require('./ledger.js');
const { keyIn, keyOfFile, readWord } = require('./names.js');
const { nameOfFile } = require('./pass.js');
const { follow, writeRecord } = require('./records.js');

/** @typedef {import('./records.js').Pass} Pass */
/** @typedef {import('./records.js').Settings} Settings */

const KEPT_OUTPUT = 3000;

/** @type {(settings: Settings) => Pass} */
function openingPass({ schedule }) {
  if (schedule === undefined) return { kind: 'opening', every: {} };
  const { id, task } = readWord(schedule);
  if (id === undefined) return { kind: 'further', every: task };
  return { kind: 'further', files: [keyIn(id)], tasks: { [id]: task } };
}

/** A runner that a test starts is that test's own business. @type {(pass: Pass, file: string) => NodeJS.ProcessEnv} */
function environmentFor(pass, file) {
  const env = { ...process.env, EVSIM_SUITE: undefined, EVSIM_PASS: file };
  return pass.kind === 'further' ? { ...env, NODE_V8_COVERAGE: '' } : env;
}

/**
 * Returns the status that the runner would have had by itself.
 * @type {(found: import('../runners/index.js').Found, settings: Settings) => number}
 */
function runJob({ runner, home, file, problem }, settings) {
  const base = path.join(settings.folder, `${Date.now()}-${process.pid}`);
  const records = `${base}.jsonl`;
  const read = follow(records);
  const ledger = new Ledger(settings, runner.isOneProcess);
  /** @param {import('./records.js').Entry} record */
  const note = (record) => (writeRecord(records, record), ledger.take(read()));
  if (problem) return (note({ is: 'refusal', message: problem }), 2);

  /** @type {Pass | undefined} */
  let pass = openingPass(settings);
  const only = file && nameOfFile(file, settings.root);
  if (only && pass.files && !pass.files.includes(keyOfFile(only))) return 0;
  let shown = { status: 0, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  for (; pass && !fs.existsSync(path.join(settings.folder, 'stop')); pass = ledger.nextPass()) {
    note({ is: 'pass', pass });
    fs.writeFileSync(`${base}.pass`, JSON.stringify({ pass, settings, records, home }));
    // Not pipes, which a child that a test left behind would keep open.
    const outputs = [`${base}.out`, `${base}.err`];
    const descriptors = outputs.map((output) => fs.openSync(output, 'w'));
    const child = spawnSync(process.execPath, runner.argumentsFor(pass), {
      env: environmentFor(pass, `${base}.pass`),
      stdio: ['ignore', ...descriptors],
    });
    descriptors.forEach((descriptor) => fs.closeSync(descriptor));
    const status = child.status ?? 1;
    const [stdout, stderr] = outputs.map((output) => fs.readFileSync(output));
    const text = `${runner.isOutputBinary ? '' : stdout}${stderr}${child.signal ?? ''}`;
    note({
      is: 'passOver',
      file: only,
      status,
      output: stripVTControlCharacters(text).slice(-KEPT_OUTPUT),
    });
    if (pass.kind !== 'further') shown = { status, stdout, stderr };
  }
  note({ is: 'jobOver' });
  // Any other failure has been excused, and must not stop the rest of a script.
  if (shown.status !== 0 && !ledger.hasFailures) return 0;
  passOn(1, shown.stdout);
  passOn(2, shown.stderr);
  return ledger.hasFailures ? shown.status || 1 : 0;
}

/** The reader may be slow, and this process is about to exit. @type {(descriptor: number, bytes: Buffer) => void} */
function passOn(descriptor, bytes) {
  for (let at = 0; at < bytes.length;) {
    try {
      at += fs.writeSync(descriptor, bytes, at);
    } catch (/** @type {any} */ error) {
      if (error.code !== 'EAGAIN') return;
    }
  }
}

module.exports = { runJob };
