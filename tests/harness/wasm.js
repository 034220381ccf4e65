// For the suites that use the WebAssembly engine.
'use strict';
const { spawnSync } = require('node:child_process');
const path = require('node:path');

const NO_TOOLCHAIN = 77;

/** Brings npm/dist up to date. Returns options for `test`, which skip it if that cannot be done. */
function needsWasm() {
  const script = path.join(__dirname, '../../tools/dev/wasm.sh');
  const { status, stderr } = spawnSync('bash', [script], { encoding: 'utf8' });
  if (status === NO_TOOLCHAIN) return { skip: stderr.trim().split('\n').at(-1) };
  if (status !== 0) throw new Error(`the WebAssembly engine does not build:\n${stderr}`);
  return { skip: false };
}

module.exports = { needsWasm };
