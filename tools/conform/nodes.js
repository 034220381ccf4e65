// Real Nodes: finding or installing them, and running an exported file on one.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { execute, withFile } = require('./process');

// Timer rules follow libuv, so these have the libuv that their official builds had.
/** @type {Record<string, string[]>} */
const PACKAGES = {
  node18: ['nodejs=18', 'libuv=1.44'],
  node20: ['nodejs=20', 'libuv=1.46'],
  node22: ['nodejs=22'],
  node24: ['nodejs=24'],
};

/** Returns the path of its binary. @param {string} name */
async function installNode(name) {
  const prefix = path.join(
    process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'),
    'evsim',
    name,
  );
  const binary = path.join(prefix, 'bin', 'node');
  if (fs.existsSync(binary)) return binary;
  console.error(`conform: installing ${PACKAGES[name].join(' ')} from conda-forge into ${prefix}`);
  const args = [
    'create',
    '-y',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...PACKAGES[name],
  ];
  const { status, stderr } = await execute('micromamba', args).catch(() => ({
    status: null,
    stderr: 'micromamba is not installed',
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
  return major >= 22 && major <= 24 && minor >= 48 ? 'node' : null;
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
    run: (code, usual) =>
      withFile(/^(import|export) /m.test(code) ? 'mjs' : 'cjs', code, async (file) => {
        const silence = 2 * usual.ms + (usual.lingers ? 1500 : 20000);
        const env = { UV_THREADPOOL_SIZE: '32', NODE_OPTIONS: '' };
        const { status, stdout: output } = await execute(binary, [file], {
          silence,
          timeout: 60000,
          env,
        });
        // No schedule prints this line, so a run that hangs is a miss.
        return status === null && !usual.lingers ? `${output}[did not exit]\n` : output;
      }),
  };
}

module.exports = { NODES: Object.keys(PACKAGES), installNode, openNode };
