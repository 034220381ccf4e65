// What a run has changed on the disk, and putting it back. A folder that one run left behind could
// hide the very race that the next was to show.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { chainOf, direct, factsOf, ifPossible } = require('../shims/fs/links.js');

/**
 * @typedef {object} Saved What was at a path.
 * @property {fs.Stats} [facts] None if nothing was.
 * @property {Buffer} [bytes] Of a file.
 * @property {string} [target] Of a link.
 * @property {Map<string, Saved>} [entries] Of a folder that was saved whole.
 */

const MOST_BYTES = 256 << 20;
/** What lies here may lead to anything, such as the log that evsim itself is writing. */
const NO_FILES = /^\/(dev(?!\/shm\/)|proc|sys)\//;
/** What the facts of a file take to keep. */
const BYTES_PER_FILE = 1000;

/** @param {string} file */
const remove = (file) => fs.rmSync(file, { recursive: true, force: true });

/** @type {(file: string, saved: Saved, isWhole: boolean) => void} */
function restore(file, { facts, bytes, target, entries }, isWhole) {
  const now = factsOf(file);
  if (!facts) {
    // What someone else has put in a new folder is not ours to remove.
    if (now?.isDirectory() && !isWhole) ifPossible(() => fs.rmdirSync(file));
    else if (now) remove(file);
  } else if (target !== undefined) {
    if (now?.isSymbolicLink() && fs.readlinkSync(file) === target) return;
    remove(file);
    fs.symlinkSync(target, file);
  } else if (bytes || facts.isDirectory()) {
    const isSameKind = bytes ? now?.isFile() : now?.isDirectory();
    if (now && !isSameKind) remove(file);
    if (isSameKind && now?.mode !== facts.mode) fs.chmodSync(file, facts.mode);
    if (!bytes && !isSameKind) fs.mkdirSync(file);
    if (bytes && !(isSameKind && fs.readFileSync(file).equals(bytes))) fs.writeFileSync(file, bytes); // prettier-ignore
    if (entries) {
      for (const name of new Set([...entries.keys(), ...fs.readdirSync(file)]))
        restore(path.join(file, name), entries.get(name) ?? {}, true);
    }
    if (!isSameKind) fs.chmodSync(file, facts.mode);
    if ((bytes || entries) && factsOf(file)?.mtimeMs !== facts.mtimeMs)
      ifPossible(() => fs.utimesSync(file, facts.atimeMs / 1000, facts.mtimeMs / 1000));
  }
}

class Journal {
  /** @type {[file: string, saved: Saved, isWhole: boolean][]} Oldest first. */
  #log = [];
  /** @type {Map<string, boolean>} Whether each path in the log was saved whole. */
  #isWhole = new Map();
  #bytes = 0;

  /** Whether more has been offered than is kept. */
  get isFull() {
    return this.#bytes > MOST_BYTES;
  }

  /** @type {(file: string, isWhole: boolean) => Saved} */
  #read(file, isWhole) {
    const facts = factsOf(file);
    this.#bytes += BYTES_PER_FILE + (facts?.isFile() ? facts.size : 0);
    if (!facts || this.isFull) return { facts };
    if (facts.isSymbolicLink()) return { facts, target: fs.readlinkSync(file) };
    if (facts.isFile()) return { facts, bytes: ifPossible(() => fs.readFileSync(file)) };
    const names = isWhole ? ifPossible(() => fs.readdirSync(file)) : undefined;
    const entries = names?.map((name) => /** @type {const} */ ([name, this.#read(path.join(file, name), true)])); // prettier-ignore
    return { facts, entries: entries && new Map(entries) };
  }

  /** @param {string} file @returns {boolean} */
  #isInWhole(file) {
    const folder = path.dirname(file);
    return this.#isWhole.get(file) === true || (folder !== file && this.#isInWhole(folder));
  }

  /** @type {(file: string, saved: Saved, isWhole: boolean) => void} */
  #add(file, saved, isWhole) {
    this.#isWhole.set(file, isWhole);
    this.#log.push([file, saved, isWhole]);
  }

  /**
   * Saves what is at a path that is about to change.
   * @param {string} given
   * @param {boolean} isWhole With all that lies below it.
   */
  save(given, isWhole) {
    for (const file of chainOf(given)) {
      if (NO_FILES.test(file)) return;
      if (!this.#isInWhole(file) && (isWhole || !this.#isWhole.has(file))) {
        if (!factsOf(path.dirname(file))) this.save(path.dirname(file), false);
        this.#add(file, this.#read(file, isWhole), isWhole);
      }
      isWhole = false;
    }
  }

  /** For a folder whose name is known only once it has been made. @param {string} folder */
  noteNew(folder) {
    this.#add(direct(folder), {}, true);
  }

  /** It stops at the first error, since what is older may depend on that file. */
  undo() {
    for (const entry of this.#log.splice(0).reverse()) restore(...entry);
  }
}

module.exports = { Journal };
