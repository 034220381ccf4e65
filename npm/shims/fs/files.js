// `fs` and `fs/promises`. Streams of files are made of these calls.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { INNER_CALLS } = require('../../../src/runtime/fs/file-steps.js');
const { FileHandle, isInPieces, readArguments } = require('./file-handle.js');
const { carryOut, isMisused, names, spelt, stepsOf, touchOf } = require('./real-calls.js');
const { aside, patch, realProcess } = require('../../guest/patch.js');
const { callerInNode } = require('../../guest/places.js');
const { emptyTrip, giveWay, poolOf, promiseOf, stepThrough, travel } = require('./pool.js');
const { abortError } = require('../timers.js');
const { mayContend } = require('./touches.js');

/** @typedef {import('../../guest/patch.js').Shim} Shim */

const COPIES_IN_CPP = parseInt(process.versions.node) >= 25;
const WITH_BUFFER = ['read', 'readv', 'write', 'writev'];

/** The shims, as they were put in place. @type {Record<string, unknown>} */
const ours = {};

/** Whether Node's own function would come to one that the code has replaced, and so must run itself. @param {string} name */
const meetsReplacement = (name) =>
  INNER_CALLS[name]?.some((inner) => Reflect.get(fs, inner) !== ours[inner]);

/** @type {(name: string) => Shim} */
const atOnce = (name) => (run, values, original) => {
  const touch = touchOf(run, name, values);
  // The pool may come between the system calls that these make.
  const isDivided = /File$|^rm$/.test(name) && mayContend(touch, poolOf(run).touches);
  if (isDivided && !meetsReplacement(`${name}Sync`) && !isMisused(name, values))
    return stepThrough(run, `fs.${name}Sync`, stepsOf(run, name, values, 'sync'));
  giveWay(run, touch, `fs.${name}Sync`);
  return carryOut(run, name, values, () => original(...values));
};

/** @type {(name: string) => Shim} */
const withCallback = (name) => (run, all, original) => {
  if (name === 'close' && all.length === 1) all.push(() => {});
  const callback = all.at(-1);
  if (typeof callback !== 'function') return original(...all);
  const isOneJob = name === 'writeFile' && run.rules.filesInOneTrip !== 0;
  if (name.endsWith('File') && !isOneJob && meetsReplacement(name)) return original(...all);
  const values = name === 'read' ? [all[0], ...readArguments(all.slice(1, -1))] : all.slice(0, -1);
  const signal = name.endsWith('File') && spelt(values[name === 'readFile' ? 1 : 2]).signal;
  if (signal?.aborted) return original(...all);
  if (isMisused(name, values)) {
    // It is to throw Node's own error, and may announce a request before it does.
    aside(() => original(...values, () => {}));
    return run.refuse(`\`fs.${name}\` with these arguments`);
  }
  travel(run, `fs.${name}`, stepsOf(run, name, values, 'callback'), (failed, result) => {
    if (failed || name === 'exists') callback(result);
    else if (WITH_BUFFER.includes(name)) callback(null, result, values[1]);
    else if (result === undefined) callback(null);
    else callback(null, result);
  });
};

/** Node's loader of ES modules reads through `fs.promises`. @type {Shim} */
function readModule(run, [file, options]) {
  const work = () => {
    giveWay(run, touchOf(run, 'readFile', [file]), 'import');
    return run.asModule(carryOut(run, 'readFile', [file], () => fs.readFileSync(file, options)));
  };
  if (!run.rules.importsThroughPool || !run.hasLoaded)
    return new Promise((resolve) => resolve(work()));
  return promiseOf(run, 'import', emptyTrip(work));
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
  if (isMisused(name, values)) return original(...values);
  const result = promiseOf(run, `fs.${name}`, stepsOf(run, name, values, 'promise'));
  if (name === 'mkstemp')
    return result.then(({ path, fd }) => ({
      __proto__: null,
      path,
      handle: new FileHandle(run, fd),
    }));
  return name === 'open' ? result.then((fd) => new FileHandle(run, fd)) : result;
};

/** @param {unknown} _run @param {any[]} values */
async function mkdtempDisposable(_run, [prefix, options]) {
  const working = process.cwd();
  const folder = await fs.promises.mkdtemp(prefix, options);
  const remove = () =>
    fs.promises.rm(path.resolve(working, String(folder)), { recursive: true, force: true });
  return { __proto__: null, path: folder, remove, [Symbol.asyncDispose]: remove };
}

/**
 * Node writes these in terms of the other calls, so that a race can come between their steps. It
 * takes those calls as they are when it first needs them, which may have been before the shims.
 * @param {string} name
 */
function isMadeOfOthers(name) {
  const part = { rm: 'fs/rimraf', cp: COPIES_IN_CPP ? undefined : 'fs/cp/cp' }[name];
  /** @type {string[]} */
  const loaded = Reflect.get(realProcess, 'moduleLoadList');
  return part !== undefined && !loaded.includes(`NativeModule internal/${part}`);
}

function install() {
  patch(fs.realpath, 'native', withCallback('realpath'));
  for (const name of names) {
    patch(fs, `${name}Sync`, atOnce(name));
    if (isMadeOfOthers(name)) continue;
    patch(fs, name, withCallback(name));
    patch(fs.promises, name, withPromise(name));
  }
  patch(fs.promises, 'mkdtempDisposable', mkdtempDisposable);
  for (const name of ['createReadStream', 'createWriteStream']) {
    patch(fs, name, (_run, [file, options], original) =>
      options?.fd instanceof FileHandle ? options.fd[name](options) : original(file, options),
    );
  }
  for (const name of Object.values(INNER_CALLS).flat()) ours[name] = Reflect.get(fs, name);
  require('./folders.js').install();
}

module.exports = { install };
