// The several names that one file may have. Call these aside from a run.
'use strict';
const path = require('node:path');
const fs = require('./unmocked.js');

const MOST_LINKS = 40;
/** The system refuses a longer one, which may have more parts than the stack has room for. */
const LONGEST_PATH = 4096;

/** @type {<T>(look: () => T) => T | undefined} */
function ifPossible(look) {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** @param {string} file */
const factsOf = (file) => ifPossible(() => fs.lstatSync(file, { throwIfNoEntry: false }));

/** The path, with no link but perhaps its last part. @param {string} file @returns {string} */
function direct(file) {
  const folder = path.dirname(file);
  if (folder === file || file.length > LONGEST_PATH) return file;
  const real = ifPossible(() => fs.realpathSync.native(folder)) ?? direct(folder);
  return path.join(real, path.basename(file));
}

/** The direct path, and then each that a link leads on to. @param {string} given */
function chainOf(given) {
  const chain = [direct(given)];
  for (let [file] = chain; chain.length < MOST_LINKS && factsOf(file)?.isSymbolicLink();)
    chain.push((file = direct(path.resolve(path.dirname(file), fs.readlinkSync(file)))));
  return chain;
}

/** What is not there of a path: the outermost folder first, and the file last. @param {string} file @returns {string[]} */
const missing = (file) =>
  path.dirname(file) === file || file.length > LONGEST_PATH || fs.existsSync(file)
    ? []
    : [...missing(path.dirname(file)), file];

module.exports = { chainOf, factsOf, ifPossible, missing };
