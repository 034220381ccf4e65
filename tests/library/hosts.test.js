// No run reaches a host that was not allowed.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { needsWasm } = require('../harness/wasm');

const SET_UP = 'ip link set lo up && ip route add local 192.0.2.0/24 dev lo';

const inNamespace = (...command) =>
  spawnSync('unshare', ['-rn', 'sh', '-c', `${SET_UP} && exec "$@"`, 'sh', ...command], {
    encoding: 'utf8',
    timeout: 120000,
  });

const skip =
  needsWasm().skip || (inNamespace('true').status !== 0 && 'it needs unshare -rn, and iproute2');

test('a far host is reached only if it is allowed, or through io.wrap', { skip }, () => {
  const script = path.join(__dirname, '../harness/far-host.js');
  const { status, stdout, stderr } = inNamespace(process.execPath, script);
  assert.deepEqual([status, stdout], [0, 'guarded\n'], stderr);
});
