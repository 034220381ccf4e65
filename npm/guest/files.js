// `fs` and `fs/promises`. Streams of files are made of these calls.
'use strict';
const fs = require('node:fs');
const { FileHandle, isInPieces, readArguments } = require('./file-handle.js');
const { names, noted, spelt, stepsOf, touchOf } = require('./file-steps.js');
const { aside, patch } = require('./patch.js');
const { callerInNode } = require('./places.js');
const { giveWay, oneTrip, promiseOf, travel } = require('./pool.js');
const { abortError } = require('./timers.js');

/** @typedef {import('./patch.js').Shim} Shim */

const WITH_BUFFER = ['read', 'readv', 'write', 'writev'];

/** @type {(name: string) => Shim} */
const atOnce = (name) => (run, values, original) => {
  if (run.trips.size > 0) giveWay(run, touchOf(run, name, values), run.site(`fs.${name}Sync`));
  return noted(run, name, values, aside(() => original(...values))); // prettier-ignore
};

/** @type {(name: string) => Shim} */
const withCallback = (name) => (run, all, original) => {
  if (name === 'close' && all.length === 1) all.push(() => {});
  const callback = all.at(-1);
  if (typeof callback !== 'function') return original(...all);
  const values = name === 'read' ? [all[0], ...readArguments(all.slice(1, -1))] : all.slice(0, -1);
  travel(run, `fs.${name}`, stepsOf(run, name, values), (failed, result) => {
    if (failed || name === 'exists') callback(result);
    else if (WITH_BUFFER.includes(name)) callback(null, result, values[1]);
    else if (result === undefined) callback(null);
    else callback(null, result);
  });
};

/** Node's loader of ES modules reads through `fs.promises`. @type {Shim} */
function readModule(run, [file, options]) {
  const work = () => aside(() => fs.readFileSync(file, options));
  if (!run.rules.importsThroughPool || !run.hasLoaded)
    return new Promise((resolve) => resolve(work()));
  return promiseOf(run, 'import', oneTrip({ paths: [], writes: false, work }));
}

/** @type {(name: string, file: any, data: any, options: any) => Promise<void>} */
async function writeInPieces(name, file, data, { flag, mode, ...options }) {
  const handle = await fs.promises.open(file, flag ?? (name === 'appendFile' ? 'a' : 'w'), mode);
  try {
    await handle.writeFile(data, options);
  } finally {
    await handle.close();
  }
}

/** @type {(name: string) => Shim} */
const withPromise = (name) => (run, values, original, self) => {
  const [file, second, third] = values;
  if (name === 'readFile' && callerInNode().includes('/modules/'))
    return readModule(run, values, original, self);
  if (['readFile', 'writeFile', 'appendFile'].includes(name)) {
    const { signal } = spelt(name === 'readFile' ? second : third);
    if (signal?.aborted) return Promise.reject(abortError(signal));
    if (typeof file?.[name] === 'function') return file[name](second, third);
    if (name !== 'readFile' && isInPieces(second))
      return writeInPieces(name, file, second, spelt(third));
  }
  const result = promiseOf(run, `fs.${name}`, stepsOf(run, name, values));
  return name === 'open' ? result.then((fd) => new FileHandle(run, fd)) : result;
};

function install() {
  patch(fs.realpath, 'native', withCallback('realpath'));
  for (const name of names) {
    patch(fs, `${name}Sync`, atOnce(name));
    patch(fs, name, withCallback(name));
    patch(fs.promises, name, withPromise(name));
  }
}

module.exports = { install };
