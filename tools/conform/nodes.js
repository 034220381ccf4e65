// Real Nodes: finding or installing them, and running an exported file on one.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { withExit } = require('./judge');
const { execute, withFile } = require('./process');

// No host models io_uring, which some versions of Node 20 use unless told not to.
const ENVIRONMENT = { NODE_OPTIONS: '', UV_USE_IO_URING: '0' };

/** @param {string[]} specs @returns {Source} */
const fromConda = (...specs) => ({
  binary: 'bin/node',
  command: (prefix) => [
    'micromamba',
    ...['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...specs],
  ],
});

/** @param {string} spec @returns {Source} */
const fromNpm = (spec) => ({
  binary: 'node_modules/node/bin/node',
  command: (prefix) => ['npm', 'install', '--no-audit', '--no-fund', '--prefix', prefix, spec],
});

/**
 * Timer rules follow libuv, so these have the libuv that their official builds had.
 * @typedef {{binary: string, command: (prefix: string) => string[]}} Source
 * @type {Record<string, Source>}
 */
const SOURCES = {
  node18: fromConda('nodejs=18', 'libuv=1.44'),
  node20: fromConda('nodejs=20', 'libuv=1.46'),
  node22: fromConda('nodejs=22'),
  node24: fromConda('nodejs=24'),
  node26: fromNpm('node@26'),
};

/** Where it is, or will be, installed. @param {string} name */
function placeOfNode(name) {
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  const prefix = path.join(cache, 'evsim', name);
  return { prefix, binary: path.join(prefix, SOURCES[name].binary) };
}

/** Returns the path of its binary. @param {string} name */
async function installNode(name) {
  const { prefix, binary } = placeOfNode(name);
  if (fs.existsSync(binary)) return binary;
  const [program, ...args] = SOURCES[name].command(prefix);
  console.error(`conform: ${program} ${args.join(' ')}`);
  const { status, stderr } = await execute(program, args).catch(() => ({
    status: null,
    stderr: `${program} is not installed`,
  }));
  if (status !== 0)
    throw new Error(`cannot install ${name}; name a binary with --on PATH\n${stderr}`);
  return binary;
}

/** The host whose rules it follows, if there is one. @param {string} node @param {string} libuv */
function hostOf(node, libuv) {
  const [major, minor] = [parseInt(node, 10), Number(libuv.split('.')[1])];
  if (major === 18 && minor <= 44) return 'node18';
  if (major === 20 && minor >= 45 && minor <= 47) return 'node20';
  if (major === 26 && minor >= 48) return 'node26';
  return major >= 22 && major <= 25 && minor >= 48 ? 'node' : null;
}

/**
 * Returns a reason if evsim has no host for it.
 * @param {string} binary @returns {Promise<import('./judge').Runtime | string>}
 */
async function openNode(binary) {
  const { stdout } = await execute(binary, ['-p', 'JSON.stringify(process.versions)']);
  if (!stdout.startsWith('{"')) return `${binary} is not Node`;
  const { node, uv } = JSON.parse(stdout);
  const name = `Node ${node} (libuv ${uv})`;
  const host = hostOf(node, uv);
  if (host === null) return `evsim has no host for ${name}`;
  return {
    id: `node${parseInt(node, 10)}`,
    name,
    host,
    setsDefault: node.startsWith('24.'),
    isBrowser: false,
    close: async () => {},
    runScript: async (file) =>
      (await execute(binary, [file], { timeout: 60000, env: ENVIRONMENT })).stdout,
    run: (code, usual) =>
      withFile(/^(import|export) /m.test(code) ? 'mjs' : 'cjs', code, async (file) => {
        const silence = 2 * usual.ms + (usual.lingers ? 1500 : 20000);
        const { status, stdout: output } = await execute(binary, [file], {
          silence,
          timeout: 60000,
          env: { ...ENVIRONMENT, UV_THREADPOOL_SIZE: '32' },
        });
        // No schedule prints this line, so a run that hangs is a miss.
        return status === null && !usual.lingers
          ? `${output}[did not exit]\n`
          : withExit(output, status);
      }),
  };
}

module.exports = { NODES: Object.keys(SOURCES), installNode, placeOfNode, openNode };
