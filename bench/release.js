// The last release, built from its commit, to be measured beside today's code.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const COMMIT = '4929efb';
const root = path.join(__dirname, '..');

/** Its folder. EVSIM_RELEASE names one that is built already. */
function releaseFolder() {
  const folder = process.env.EVSIM_RELEASE ?? path.join(root, `build/release-${COMMIT}`);
  if (fs.existsSync(path.join(folder, 'npm/dist/evsim.wasm'))) return folder;
  console.error(`bench: building the release ${COMMIT}`);
  fs.mkdirSync(folder, { recursive: true });
  const input = execFileSync('git', ['archive', COMMIT], { cwd: root, maxBuffer: 1 << 30 });
  execFileSync('tar', ['-x', '-C', folder], { input });
  const env = { ...process.env, EVSIM_BUILD: path.join(folder, 'build') };
  for (const command of ['build', 'wasm']) execFileSync('./dev', [command], { cwd: folder, env });
  return folder;
}

module.exports = { releaseFolder };
