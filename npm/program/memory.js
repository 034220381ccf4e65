// Holds a program to `--max-memory` each time that it comes back to the engine. In between, the engine
// watches the size of the process.
'use strict';
const v8 = require('node:v8');
const vm = require('node:vm');
const { aside, perRun } = require('../guest/patch.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('./program.js').ProgramRun} ProgramRun */

const { getHeapStatistics, setFlagsFromString } = v8;

/** @type {(() => void) | undefined} */
let collect;

/** The heap, and buffers. */
function bytesInUse() {
  const statistics = getHeapStatistics();
  return statistics.used_heap_size + statistics.external_memory;
}

function collectGarbage() {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = /** @type {() => void} */ (vm.runInNewContext('gc'));
  }
  // Buffers are given back only by the second.
  collect();
  collect();
}

/** What Node and evsim take is not the program's. */
const limitOf = perRun((run) => bytesInUse() + /** @type {ProgramRun} */ (run).terms.mostMemory);

/** The first call sets the limit. @param {ProgramRun} run */
function checkMemory(run) {
  if (bytesInUse() <= limitOf(run)) return;
  aside(collectGarbage);
  if (bytesInUse() > limitOf(run)) run.ask(CALL.full, {});
}

module.exports = { checkMemory };
