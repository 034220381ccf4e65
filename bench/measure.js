// Times a whole process with hyperfine, and takes its peak memory from GNU time.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** The commands run here, so that what they leave behind is removed. */
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

/** @typedef {{seconds: number, mebibytes: number, output: string}} Measurement */

/** @param {string} word */
const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Runs a command once. It must succeed.
 * @param {string[]} command
 */
function runOnce(command) {
  const memory = path.join(scratch, 'memory');
  const output = execFileSync('/usr/bin/time', ['-f', '%M', '-o', memory, ...command], {
    cwd: scratch,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { output, mebibytes: Number(fs.readFileSync(memory, 'utf8')) / 1024 };
}

/**
 * Runs a command once for its output and memory, then at least three times for a median time.
 * @param {string[]} command
 * @returns {Measurement}
 */
function measure(command) {
  const first = runOnce(command);
  const times = path.join(scratch, 'times.json');
  const options = ['--shell=none', '--style=none', '--min-runs=3', '--export-json', times];
  execFileSync('hyperfine', [...options, command.map(quote).join(' ')], {
    cwd: scratch,
    stdio: 'pipe',
  });
  return { ...first, seconds: JSON.parse(fs.readFileSync(times, 'utf8')).results[0].median };
}

/**
 * Saves a generated input, and returns its path.
 * @param {string} text
 */
function saveScenario(text) {
  const file = path.join(scratch, 'generated.evl');
  fs.writeFileSync(file, text);
  return file;
}

module.exports = { measure, runOnce, saveScenario };
