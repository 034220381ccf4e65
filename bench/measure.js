// Times whole processes, each within the time that its row has left.
'use strict';
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { text } = require('node:stream/consumers');

/** A command that takes longer is timed once. */
const SLOW_SECONDS = 2.5;

/** The commands run here, so that what they leave behind is removed. */
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

/** @typedef {{seconds: number, mebibytes: number, output: string}} Measurement */

/** @param {string} word */
const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Runs a command and returns what it prints. The signal ends it with all that it has started.
 * @param {string[]} command
 * @param {AbortSignal} signal
 * @param {number} status The exit status that it must have.
 */
async function run([program, ...args], signal, status = 0) {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd: scratch,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const end = () => child.pid && child.exitCode === null && process.kill(-child.pid, 'SIGKILL');
  signal.addEventListener('abort', end);
  const [output, errors] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]).finally(() => signal.removeEventListener('abort', end));
  signal.throwIfAborted();
  assert.equal(child.exitCode, status, `exit ${child.exitCode}: ${args.join(' ')}\n${errors}`);
  return output;
}

/**
 * Runs a command once, under GNU time.
 * @param {string[]} command
 * @param {AbortSignal} signal
 * @returns {Promise<Measurement>}
 */
async function runOnce(command, signal, status = 0) {
  const file = path.join(scratch, 'usage');
  const time = ['/usr/bin/time', '--quiet', '--format=%e %M', `--output=${file}`];
  const output = await run([...time, ...command], signal, status);
  const [seconds, kibibytes] = fs.readFileSync(file, 'utf8').split(' ').map(Number);
  return { output, seconds, mebibytes: kibibytes / 1024 };
}

/**
 * Runs a command once for its output and memory. Unless it is slow, hyperfine then takes the median
 * time of as many runs as fill half a second, and at least three.
 * @param {string[]} command
 * @param {AbortSignal} signal
 * @returns {Promise<Measurement>}
 */
async function measure(command, signal, status = 0) {
  const first = await runOnce(command, signal, status);
  if (first.seconds > SLOW_SECONDS) return first;
  const file = path.join(scratch, 'times.json');
  const runs = Math.max(3, Math.round(0.5 / (first.seconds + 0.005)));
  const options = ['--shell=none', '--style=none', '--ignore-failure', `--runs=${runs}`];
  await run(['hyperfine', ...options, '--export-json', file, command.map(quote).join(' ')], signal);
  const [{ median, exit_codes: statuses }] = JSON.parse(fs.readFileSync(file, 'utf8')).results;
  assert.deepEqual(new Set(statuses), new Set([status]));
  return { ...first, seconds: median };
}

/**
 * Saves a generated input, and returns its path.
 * @param {string} source
 */
function saveInput(source, extension = 'evl') {
  const file = path.join(scratch, `generated.${extension}`);
  fs.writeFileSync(file, source);
  return file;
}

/** Of work in this process. @type {(work: () => Promise<unknown>) => Promise<number>} In milliseconds. */
async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

module.exports = { measure, run, runOnce, saveInput, timeOf };
