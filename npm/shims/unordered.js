// What goes on beyond the engine and makes no async resource, so that nothing else would notice it.
'use strict';
const { patch } = require('../guest/patch.js');

/**
 * Has `answer` take each such call of a run. `make` really makes it.
 * @param {(run: import('../guest/run.js').Run, what: string, make: () => unknown) => unknown} answer
 */
function install(answer) {
  /** @type {[owner: any, keys: string, what?: string][]} */
  const calls = [
    [require('node:child_process'), 'execFileSync execSync spawnSync', 'a child process'],
    [Atomics, 'waitAsync'],
    [require('node:fs'), 'openAsBlob'],
    [globalThis.WebAssembly, 'compileStreaming instantiateStreaming'],
    [require('node:vm'), 'measureMemory'],
    [require('node:perf_hooks'), 'monitorEventLoopDelay timerify'],
    [globalThis.performance, 'timerify'],
  ];
  for (const [owner, keys, what] of calls) {
    for (const key of keys.split(' ')) {
      patch(owner, key, (run, values, original, self) =>
        answer(run, what ?? `\`${key}\``, () => Reflect.apply(original, self, values)),
      );
    }
  }
}

module.exports = { install };
