// A test's files are real, so what one run leaves may hide a race from the next: a folder that is
// already there is never late. Nothing can be proved once a run finds a file other than an earlier
// one did. Files that a hook has put right, or that have a new name each time, do no harm.
'use strict';
const path = require('node:path');
const { aside, perRun } = require('../../guest/patch.js');
const { factsOf, ifPossible, missing } = require('./links.js');
const fs = require('./unmocked.js');

/** @typedef {import('../../guest/run.js').Run} Run */
/** @typedef {{ state: string, isWhole: boolean }} Found How a path was before a run first changed it. */

const MOST_PATHS = 2000;
const MOST_BYTES = 1 << 24;
const ON_WHOLE_FOLDERS = /^(cp|rename|rm)$/;
const SEES_INSIDE = /^(cp|opendir|readdir|rename|rm|rmdir)$/;
/** Of an operation's paths, the first is only read. */
const READS_FIRST = /^(copyFile|cp|link|symlink)$/;

/** By the wire, which the runs of one search share. Oldest first. @type {WeakMap<object, Map<string, Found>>} */
const searches = new WeakMap();

const stateOf = perRun((run) => {
  const found = searches.get(run.wire) ?? new Map();
  searches.set(run.wire, found);
  return {
    /** @type {Map<string, Found>} */
    found,
    /** What earlier runs changed, and this one has yet to come near. */
    unchecked: new Set(found.keys()),
    /** @type {Set<string>} */
    visited: new Set(),
    /** @type {Set<string>} */
    changed: new Set(),
  };
});

/** @type {(file: string, isWhole: boolean) => string} */
function stateAt(file, isWhole) {
  const facts = factsOf(file);
  if (!facts) return 'nothing';
  const inside = ifPossible(() => {
    if (facts.isSymbolicLink())
      return `${fs.readlinkSync(file)} ${isWhole || stateAt(fs.realpathSync(file), false)}`;
    if (facts.isFile()) return facts.size > MOST_BYTES ? `${facts.mtimeMs}` : fs.readFileSync(file);
    const names = isWhole ? fs.readdirSync(file) : [];
    return names.map((name) => `${name} ${stateAt(path.join(file, name), true)}`).join();
  });
  const hash = require('node:crypto').createHash('sha256');
  return `${facts.mode} ${hash.update(inside ?? '').digest('base64')}`;
}

/** @type {(inner: string, outer: string) => boolean} */
const isWithin = (inner, outer) => inner === outer || inner.startsWith(outer + path.sep);

/** @type {(run: Run, file: string, seesInside: boolean) => void} */
function check(run, file, seesInside) {
  const { found, unchecked, visited } = stateOf(run);
  if (visited.has(file) && !seesInside) return;
  visited.add(file);
  for (const other of unchecked) {
    if (!isWithin(file, other) && !(seesInside && isWithin(other, file))) continue;
    unchecked.delete(other);
    const before = found.get(other);
    if (before && before.state !== stateAt(other, before.isWhole))
      run.loosen(
        `one run changed \`${path.relative('', other)}\` and left it so for the next (put it back in \`afterEach\`)`,
      );
  }
}

/** Call it before the work. @type {(run: Run, touch: import('./touches.js').Touch) => void} */
function watchLeftovers(run, { name = '', paths, writes, fd }) {
  if (fd !== undefined || /^mk.temp$/.test(name)) return;
  const { found, changed } = stateOf(run);
  aside(() => {
    for (const file of paths.filter(path.isAbsolute)) check(run, file, SEES_INSIDE.test(name));
    for (const given of writes ? paths.slice(READS_FIRST.test(name) ? 1 : 0) : []) {
      const [file = given] = missing(given);
      // What this run has made or changed on the way is no longer as it found it.
      const covers = (/** @type {string} */ other) =>
        isWithin(other, file) || (found.get(other)?.isWhole && isWithin(file, other));
      if ([...changed].some(covers)) continue;
      changed.add(file);
      const isWhole = ON_WHOLE_FOLDERS.test(name) || !factsOf(file);
      if (!found.has(file)) found.set(file, { state: stateAt(file, isWhole), isWhole });
      if (found.size > MOST_PATHS) found.delete(found.keys().next().value ?? '');
    }
  });
}

module.exports = { watchLeftovers };
