// The processes that run a program for the engine. None outlives this one, however that ends.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @param {string} file */
const textOf = (file) => fs.readFileSync(path.join(__dirname, file), 'utf8');
/** `node -e` runs the first, which reads the second from descriptor 3. @type {string[] | undefined} */
let sources;

/** Windows ends a process's children with it. Elsewhere a shell does, once its input closes. */
const NEEDS_REAPER = process.platform !== 'win32';
const REAPER = 'while read -r line; do live=$line; done; [ -z "$live" ] || kill -9 $live';

/** @type {Set<number>} */
const live = new Set();
/** @type {import('node:net').Socket | undefined} */
let toReaper;

function tellReaper() {
  if (!NEEDS_REAPER) return;
  if (!toReaper) {
    const reaper = spawn('/bin/sh', ['-c', REAPER], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    reaper.on('error', () => {}).unref();
    toReaper = /** @type {import('node:net').Socket} */ (reaper.stdin);
    toReaper.on('error', () => {}).unref();
  }
  toReaper.write(`${[...live].join(' ')}\n`);
}

/** The peer is a new process of this Node. @type {import('./thread.js').Connect} */
function connectToChild(engine) {
  const [boot, program] = (sources ??= ['../program/boot.js', '../dist/program.js'].map(textOf));
  const child = spawn(process.execPath, ['-e', boot], {
    stdio: ['ignore', 'ignore', 2, 'pipe'],
    // An interrupt from the terminal is for the engine, which then lets it put its files back.
    detached: NEEDS_REAPER,
  });
  const { pid } = child;
  if (pid !== undefined) {
    live.add(pid);
    tellReaper();
    child.on('exit', () => (live.delete(pid), tellReaper()));
  }
  const socket = /** @type {import('node:net').Socket} */ (child.stdio[3]);
  child.on('error', engine.close);
  socket.on('data', engine.receive).on('close', engine.close).on('error', engine.close);
  socket.write(`${program}\0`);
  return { send: (bytes) => void socket.write(bytes), stop: () => void child.kill('SIGKILL') };
}

module.exports = { connectToChild };
