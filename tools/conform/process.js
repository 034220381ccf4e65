// Runs programs, and gives them files to read.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-conform-'));
let filesMade = 0;

// A scenario that logs its uncaught errors spins for ever once nobody reads its output.
/** @type {Set<import('node:child_process').ChildProcess>} */
const running = new Set();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
  fs.rmSync(scratch, { recursive: true, force: true });
});
for (const signal of /** @type {const} */ (['SIGHUP', 'SIGINT', 'SIGTERM']))
  process.on(signal, () => process.exit(128 + os.constants.signals[signal]));

/**
 * `status` is null if the program was stopped: after `timeout` ms, or after `silence` ms in which
 * it printed nothing.
 * @param {string} program @param {string[]} args
 * @param {{input?: string, timeout?: number, silence?: number, env?: Record<string, string>}} [options]
 * @returns {Promise<{status: number | null, stdout: string, stderr: string}>}
 */
function execute(program, args, { input, timeout, silence, env } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      timeout,
      killSignal: 'SIGKILL',
      env: { ...process.env, TMPDIR: scratch, ...env },
    });
    running.add(child);
    const watchdog =
      silence === undefined ? null : setTimeout(() => child.kill('SIGKILL'), silence);
    let [stdout, stderr] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text) => {
      stdout += text;
      watchdog?.refresh();
    });
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    // A program that fails early does not read its input, and its status says so.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', reject).on('close', (status) => {
      running.delete(child);
      if (watchdog !== null) clearTimeout(watchdog);
      resolve({ status, stdout, stderr });
    });
  });
}

/**
 * @template T
 * @param {string} extension @param {string} text @param {(file: string) => Promise<T>} use
 */
async function withFile(extension, text, use) {
  const file = path.join(scratch, `${++filesMade}.${extension}`);
  fs.writeFileSync(file, text);
  try {
    return await use(file);
  } finally {
    fs.rmSync(file);
  }
}

/** A new folder, which lasts as long as this process. @param {Record<string, string>} files */
function folderWith(files) {
  const folder = fs.mkdtempSync(path.join(scratch, 'files-'));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

module.exports = { execute, folderWith, withFile };
