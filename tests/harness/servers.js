// The packages of tests/npm/servers, and a scratch PostgreSQL and Redis on loopback.
'use strict';
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const net = require('node:net');
const { tmpdir } = require('node:os');
const path = require('node:path');

const PACKAGES = path.join(__dirname, '../npm/servers');
const POSTGRES = '/usr/lib/postgresql';

const load = createRequire(path.join(PACKAGES, 'package.json'));
const postgresVersion =
  fs.existsSync(POSTGRES) && fs.readdirSync(POSTGRES).sort((a, b) => Number(b) - Number(a))[0];

/** Why the tests that need each are skipped, if they are. */
const lacksPackages =
  !fs.existsSync(path.join(PACKAGES, 'node_modules')) && 'run npm ci in tests/npm/servers';
const lacksServers =
  lacksPackages ||
  (!postgresVersion && 'PostgreSQL is not installed') ||
  (spawnSync('redis-server', ['--version']).status !== 0 && 'Redis is not installed');

/** Ends a suite whose very loading needs what is missing. @param {string} reason */
function skipAll(reason) {
  console.log(`ok 1 - the whole suite # SKIP ${reason}\n1..1`);
  process.exit(0);
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/**
 * Starts a server, and waits until it has said `ready`. Gives what stops it.
 * @type {(file: string, args: string[], options: object, ready: string, signal: NodeJS.Signals) => Promise<() => Promise<unknown>>}
 */
async function start(file, args, options, ready, signal) {
  const child = spawn(file, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const kill = () => child.kill(signal);
  process.once('exit', kill);
  let said = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (said += text).includes(ready) && resolve(undefined));
    child.on('error', reject).on('exit', () => reject(new Error(`${file} ended:\n${said}`)));
  });
  return () => (process.off('exit', kill), kill(), once(child, 'exit'));
}

/** PostgreSQL does not run as root. @param {string} folder */
function accountFor(folder) {
  if (process.getuid?.() !== 0) return { cwd: folder };
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'postgres'])));
  fs.chownSync(folder, uid, gid);
  return { cwd: folder, uid, gid };
}

/** The user `postgres` is trusted, and any other needs a password. */
async function startServers() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'evsim-servers-'));
  const account = accountFor(folder);
  const tool = (/** @type {string} */ name) =>
    path.join(POSTGRES, `${postgresVersion}`, 'bin', name);
  const [pgPort, redisPort] = [await freePort(), await freePort()];
  execFileSync(
    tool('initdb'),
    '-D pg -U postgres -A trust --no-sync --no-locale'.split(' '),
    account,
  );
  fs.writeFileSync(
    path.join(folder, 'pg/pg_hba.conf'),
    'host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n',
  );
  const settings = `-D pg -h 127.0.0.1 -p ${pgPort} -F -c unix_socket_directories= -c deadlock_timeout=50`;
  const redis = ['--bind', '127.0.0.1', '--port', `${redisPort}`, '--save', ''];
  const stops = await Promise.all([
    start(tool('postgres'), settings.split(' '), account, 'ready to accept', 'SIGQUIT'),
    start('redis-server', redis, { cwd: folder }, 'Ready to accept', 'SIGKILL'),
  ]);
  return {
    postgresUrl: `postgres://postgres@127.0.0.1:${pgPort}/postgres`,
    redisUrl: `redis://127.0.0.1:${redisPort}`,
    async stop() {
      await Promise.all(stops.map((stop) => stop()));
      fs.rmSync(folder, { recursive: true });
    },
  };
}

module.exports = { lacksPackages, lacksServers, load, skipAll, startServers };
