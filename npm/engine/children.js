// The processes that run a program for the engine. None outlives this one, however that ends.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { makeShadow, removeShadow, sweepShadows } = require('./shadows.js');

/** @param {string} file */
const textOf = (file) => fs.readFileSync(path.join(__dirname, file), 'utf8');
/** `node -e` runs the first, which reads the second from descriptor 3. @type {string[] | undefined} */
let sources;

/** src/guest/remote/channel_posix.c starts Node in the same way. */
const FLAGS = ['--expose-internals', '--heapsnapshot-near-heap-limit=0'];
/** With these, Node would write files before the shadow is there. For the last, see program/certificates.js. */
const UNSET = { NODE_COMPILE_CACHE: undefined, NODE_REDIRECT_WARNINGS: undefined, NODE_V8_COVERAGE: undefined, NODE_EXTRA_CA_CERTS: undefined }; // prettier-ignore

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

/** What Linux says of a process. Elsewhere, nothing. @param {string} name */
function readProc(name) {
  try {
    return fs.readFileSync(`/proc/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** A Node whose heap is full aborts, which must leave no core file. */
const launcher = /^Max core file size +[^0 ]/m.test(readProc('self/limits'))
  ? ['/bin/sh', '-c', 'ulimit -c 0; exec "$@"', 'sh']
  : [];

/** In bytes, or 0 where the system does not say. @param {number | undefined} pid */
const memoryOf = (pid) =>
  1024 * Number(/^VmRSS:\s*(\d+)/m.exec(readProc(`${pid}/status`))?.[1] ?? 0);

/** The peer is a new process of this Node. @type {import('./thread.js').Connect} */
function connectToChild(engine) {
  if (!sources) sweepShadows();
  const [boot, program] = (sources ??= ['../program/boot.js', '../dist/program.js'].map(textOf));
  const shadow = makeShadow();
  const [command, ...args] = [...launcher, process.execPath, ...FLAGS, '-e', boot, shadow];
  args.push(process.env.NODE_EXTRA_CA_CERTS ?? '');
  const child = spawn(command, args, {
    stdio: ['ignore', 'ignore', 2, 'pipe'],
    env: { ...process.env, ...UNSET },
    // An interrupt from the terminal is for the engine, which then says what is known.
    detached: NEEDS_REAPER,
  });
  const { pid } = child;
  if (pid !== undefined) {
    live.add(pid);
    tellReaper();
    child.on('exit', () => (live.delete(pid), tellReaper()));
  }
  child.on('close', () => removeShadow(shadow));
  const socket = /** @type {import('node:net').Socket} */ (child.stdio[3]);
  child.on('error', engine.close);
  socket.on('data', engine.receive).on('close', engine.close).on('error', engine.close);
  socket.write(`${program}\0`);
  return {
    send: (bytes) => void socket.write(bytes),
    memory: () => memoryOf(pid),
    stop() {
      child.kill('SIGKILL');
      removeShadow(shadow);
    },
  };
}

module.exports = { connectToChild };
