// For the suites that use the WebAssembly engine.
'use strict';
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const NO_TOOLCHAIN = 77;

const root = path.join(__dirname, '../..');
const npmCommand = path.join(root, 'npm/bin/evsim.js');

/** Brings npm/dist up to date. Returns options for `test`, which skip it if that cannot be done. */
function needsWasm() {
  if (process.env.EVSIM_WASM_IS_BUILT) return { skip: false };
  const script = path.join(root, 'tools/dev/wasm.sh');
  const { status, stderr } = spawnSync('bash', [script], { encoding: 'utf8' });
  if (status === NO_TOOLCHAIN) return { skip: /^evsim: cannot.*/m.exec(stderr)[0] };
  if (status !== 0) throw new Error(`the WebAssembly engine does not build:\n${stderr}`);
  return { skip: false };
}

/** The same, with the playground's page too. */
function needsPlayground() {
  if (!fs.existsSync(path.join(root, 'node_modules/codemirror')))
    return { skip: 'codemirror is not installed; run ./dev setup' };
  execFileSync(process.execPath, [path.join(root, 'tools/playground.js')]);
  return needsWasm();
}

module.exports = { needsPlayground, needsWasm, npmCommand };
