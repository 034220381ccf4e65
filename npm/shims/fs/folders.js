// Reading what `opendir` gives. Node fetches a batch of entries on each trip to the thread pool.
'use strict';
const fs = require('node:fs');
const { patch } = require('../../guest/patch.js');
const { emptyTrip, promiseOf } = require('./pool.js');

/** @typedef {import('../../guest/run.js').Run} Run */

const BATCH = 32;

/** @type {WeakMap<fs.Dir, number>} */
const counts = new WeakMap();

/** @type {(run: Run, folder: fs.Dir) => Promise<fs.Dirent | null>} */
async function read(run, folder) {
  const count = counts.get(folder) ?? 0;
  counts.set(folder, count + 1);
  const entry = folder.readSync();
  if (entry === null || count % BATCH === 0) await promiseOf(run, 'dir.read', emptyTrip());
  else await new Promise((resolve) => process.nextTick(resolve));
  return entry;
}

/** @type {(run: Run, folder: fs.Dir) => Promise<void>} */
async function close(run, folder) {
  folder.closeSync();
  await promiseOf(run, 'dir.close', emptyTrip());
}

/** @type {(run: Run, folder: fs.Dir) => AsyncGenerator<fs.Dirent>} */
async function* entries(run, folder) {
  try {
    for (let entry; (entry = await read(run, folder));) yield entry;
  } finally {
    await close(run, folder);
  }
}

function install() {
  for (const [name, way] of Object.entries({ read, close })) {
    patch(fs.Dir.prototype, name, (run, [callback], _original, folder) => {
      const result = way(run, folder);
      if (callback === undefined) return result;
      const tell = (/** @type {unknown[]} */ ...values) => process.nextTick(callback, ...values);
      result.then((value) => tell(null, value), tell);
    });
  }
  for (const key of ['entries', /** @type {any} */ (Symbol.asyncIterator)])
    patch(fs.Dir.prototype, key, (run, _values, _original, folder) => entries(run, folder));
}

module.exports = { install };
