// The times of files, on the virtual clock. What a run changes has the time at which it did, and any
// other file keeps its real age.
//
// To learn a time is to have a search try each value that it can have. So the engine only marks the
// moment of a change, and is asked for it once the program looks at that field of a `Stats`.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { inspect } = require('node:util');
const { aside, originalOf, perRun } = require('../../guest/patch.js');
const { startOf } = require('../start.js');
const { CALL } = require('../../guest/wire.js');
const { ifPossible, missing } = require('./links.js');
const { fstatSync, lstatSync, readdirSync, statSync } = require('./unmocked.js');

/** @typedef {import('../../guest/run.js').Run} Run */
/** @typedef {typeof FIELDS[number]} Field */
/**
 * What one time of one file shows, for as long as its real value is `real`.
 * @typedef {object} Entry
 * @property {number} real
 * @property {number} [age] At the run's start.
 * @property {number} [mark] The engine's. With none of these three, it is whenever it is looked at.
 * @property {number} [ms] Once it is known.
 * @property {number} [before] The last that the program saw of this time.
 */

const FIELDS = /** @type {const} */ (['atime', 'mtime', 'ctime', 'birthtime']);
/** A change that follows a look gets a later time, however soon it comes, as Linux sees to. */
const TICK = 0.001;

const MAKES = /^(appendFile|copyFile|cp|mkdir|open|writeFile)$/;
const MAKES_A_NAME = /^(link|mkdtemp|mkstemp|rename|rm|rmdir|symlink|unlink)$/;
const WRITES = /^(appendFile|copyFile|cp|f?truncate|write|writeFile|writev)$/;
const ON_THE_LINK = /^(l[a-z]+|rename|symlink)$/;

const RealDate = originalOf(Date);
const realNow = originalOf(RealDate.now);

const stateOf = perRun(() => ({
  marks: 0,
  /** The real date when the run first came to a file. */
  realStart: realNow(),
  /** By device and inode. @type {Map<string, Partial<Record<Field, Entry>>>} */
  files: new Map(),
}));

/** @type {(file: string | number, follows?: boolean) => fs.Stats | undefined} */
const factsOf = (file, follows = true) =>
  ifPossible(() =>
    typeof file === 'number'
      ? fstatSync(file)
      : (follows ? statSync : lstatSync)(file, { throwIfNoEntry: false }),
  );

/** @type {(run: Run, facts: fs.Stats | fs.BigIntStats) => Partial<Record<Field, Entry>>} */
function entriesOf(run, { dev, ino }) {
  const { files } = stateOf(run);
  const key = `${Number(dev)} ${Number(ino)}`;
  return files.get(key) ?? files.set(key, {}).get(key) ?? {};
}

/** The real value of a time, cut to the precision that both kinds of `Stats` have. @type {(facts: any, field: Field) => number} */
const realOf = (facts, field) => Math.floor(Number(facts[`${field}Ms`]));

/** @type {(run: Run, facts: fs.Stats | undefined, fields: readonly Field[], entry: Partial<Entry>) => void} */
function note(run, facts, fields, entry) {
  if (!facts) return;
  const entries = entriesOf(run, facts);
  for (const field of fields) {
    const before = entries[field]?.ms ?? entries[field]?.before;
    entries[field] = { before, ...entry, real: realOf(facts, field) };
  }
}

/** @type {(run: Run, facts: fs.Stats | fs.BigIntStats, field: Field) => Entry} */
function entryOf(run, facts, field) {
  const entries = entriesOf(run, facts);
  const real = realOf(facts, field);
  const known = entries[field];
  if (known && (known.real === real || field === 'atime')) return known;
  // It is as old as the run, or the work of something that evsim did not see, such as SQLite.
  const changed = realOf(facts, 'ctime');
  const { realStart } = stateOf(run);
  if (field !== 'atime' && Math.min(real, changed) > realStart && real <= changed)
    return (entries[field] = { real, before: known?.ms });
  const { date, realDate = date } = /** @type {{ date: number, realDate?: number }} */ (run.epoch);
  // A time that is the same for every run must look so, unless a hook has just set the file up.
  const isOld = field === 'atime' || (entries.ctime?.real === changed ? real : changed) <= realDate;
  const age = (isOld ? realDate : realStart) - Number(facts[`${field}Ms`]);
  // Reading it, as the runs do, moves its real time of access.
  return { real, age: field === 'atime' ? Math.max(age, 0) : age };
}

/** @type {(run: Run, entry: Entry) => number} */
function timeOf(run, entry) {
  if (entry.ms !== undefined) return entry.ms;
  if (entry.age !== undefined) return startOf(run) - entry.age;
  const question = { a: entry.mark, place: run.site("a file's time") };
  const ms = startOf(run) + (run.ask(CALL.marked, question)?.a ?? run.lastReading);
  return (entry.ms = Math.max(ms, (entry.before ?? 0) + TICK));
}

/** Puts the virtual times into what a `stat` has given. @type {(run: Run, facts: any) => void} */
function dress(run, facts) {
  const isBig = typeof facts.ino === 'bigint';
  // Finding an entry reads the real times, which must all still be there.
  const entries = FIELDS.map((field) => entryOf(run, facts, field));
  for (const [index, field] of FIELDS.entries()) {
    const entry = entries[index];
    const realMs = Number(facts[`${field}Ms`]);
    /** @type {[key: string, valueOf: (ms: number) => unknown][]} */
    const forms = [
      [`${field}Ms`, (ms) => (isBig ? BigInt(Math.floor(ms)) : ms)],
      [`${field}Ns`, (ms) => BigInt(Math.round(ms * 1000)) * 1000n],
      [field, (ms) => new RealDate(Math.round(ms))],
    ];
    for (const [key, valueOf] of forms.filter(([key]) => Object.hasOwn(facts, key))) {
      const real = facts[key];
      const set = (/** @type {unknown} */ value) =>
        Reflect.defineProperty(facts, key, { value, writable: true });
      const get = () => {
        const ms = timeOf(run, entry);
        const value = ms === realMs ? real : valueOf(ms);
        set(value);
        return value;
      };
      Object.defineProperty(facts, key, { get, set });
    }
  }
  // Printing it is a look at all of them.
  const value = () => (Object.values(facts), Reflect.deleteProperty(facts, inspect.custom), facts);
  Object.defineProperty(facts, inspect.custom, { value, configurable: true });
}

/** @type {(run: Run, from: string, to: string, mark: number, keepsTimes: boolean) => void} */
function markCopy(run, from, to, mark, keepsTimes) {
  const [original, copy] = [factsOf(from, false), factsOf(to, false)];
  if (!original || !copy) return;
  note(run, copy, FIELDS, { mark });
  if (keepsTimes && copy.isFile()) note(run, copy, ['mtime'], entryOf(run, original, 'mtime'));
  for (const name of original.isDirectory() ? readdirSync(from) : [])
    markCopy(run, path.join(from, name), path.join(to, name), mark, keepsTimes);
}

/** @param {string | number | undefined} flags */
const truncates = (flags) =>
  typeof flags === 'number' ? (flags & fs.constants.O_TRUNC) !== 0 : /w/.test(flags ?? '');

/**
 * Makes a call that changes files, and marks their times.
 * @type {(run: Run, touch: import('./touches.js').Touch, values: any[], call: () => any) => any}
 */
function marking(run, { name = '', paths, fd }, values, call) {
  // Whatever comes of the call, so that runs stay alike.
  const mark = ++stateOf(run).marks;
  run.tell(CALL.mark, { a: mark });
  const last = /** @type {string} */ (paths.at(-1));
  const made = fd === undefined && MAKES.test(name) ? missing(last) : [];
  const result = call();

  const file = /^mk.temp$/.test(name) ? String(result.path ?? result) : last;
  if (file !== last || name === 'symlink') made.push(file);
  const facts = factsOf(fd ?? file, !ON_THE_LINK.test(name));
  const isWritten = WRITES.test(name) || (name === 'open' && truncates(values[1]));
  if (isWritten || !MAKES.test(name))
    note(run, facts, isWritten ? ['mtime', 'ctime'] : ['ctime'], { mark });
  for (const each of made) note(run, each === file ? facts : factsOf(each), FIELDS, { mark });
  const named = MAKES_A_NAME.test(name)
    ? [file, ...(name === 'rename' ? [paths[0]] : [])]
    : made.slice(0, 1);
  for (const each of named) note(run, factsOf(path.dirname(each)), ['mtime', 'ctime'], { mark });
  if (name === 'cp') markCopy(run, paths[0], last, mark, Boolean(values[2]?.preserveTimestamps));
  if (name.endsWith('utimes') && facts) {
    note(run, facts, ['atime'], { ms: facts.atimeMs });
    note(run, facts, ['mtime'], { ms: facts.mtimeMs });
  }
  return result;
}

/**
 * Makes a call of `fs`, which sees the virtual times and sets them.
 * @type {(run: Run, touch: import('./touches.js').Touch, values: any[], call: () => any) => any}
 */
const withTimes = (run, touch, values, call) =>
  aside(() => {
    stateOf(run);
    if (touch.writes) return marking(run, touch, values, call);
    const result = call();
    if (/^[fl]?stat$/.test(touch.name ?? '') && result) dress(run, result);
    return result;
  });

module.exports = { withTimes };
