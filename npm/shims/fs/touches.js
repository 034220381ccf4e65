// Which files some work deals with, and how, in the terms of `EvTouch` in src/host/calls.h.
'use strict';
const path = require('node:path');
const { chainOf, factsOf } = require('./links.js');
const { aside, perRun } = require('../../guest/patch.js');

/**
 * @typedef {import('../../guest/run.js').Run} Run
 * @typedef {object} Touch
 * @property {string[]} paths
 * @property {boolean} writes
 * @property {string} [name] Of the operation.
 * @property {number} [fd] If it is on a descriptor.
 */

const USES = { reading: 3, writing: 15, readingOpen: 2, writingOpen: 10 };
/** With these, a link may come or go, and so change where any other path leads. */
const ON_LINKS = /^(rename|rm|symlink|unlink)$/;

/** What the engine knows the parts of paths by. */
const namesOf = perRun(() => /** @type {Map<string, string>} */ (new Map()));

/** Temporary names differ from run to run, so each part of a path is told as a number. @type {(run: Run, file: string) => string} */
function numbered(run, file) {
  const fileNames = namesOf(run);
  const facts = factsOf(file);
  const inode = facts?.isFile() && facts.nlink > 1 ? `/${facts.dev} ${facts.ino}` : undefined;
  const parts = file.split(path.sep).filter(Boolean);
  for (const part of parts) if (!fileNames.has(part)) fileNames.set(part, `/${fileNames.size}`);
  const spelt = parts.map((part) => fileNames.get(part)).join('') || '/';
  // A file with several names goes by the first that is used.
  if (inode && !fileNames.has(inode)) fileNames.set(inode, spelt);
  return (inode && fileNames.get(inode)) || spelt;
}

/** The fields of a call that tell of it, while `others` are out. @type {(run: Run, touch: Touch, others: Touch[]) => { b?: number, text?: string }} */
function fieldsOf(run, { paths, writes, name = '', fd }, others) {
  if (paths.length === 0) return {};
  return aside(() => {
    const chains = paths.map((file) => (path.isAbsolute(file) ? chainOf(file) : [file]));
    if (name === 'symlink' || (ON_LINKS.test(name) && chains.some((chain) => chain.length > 1)))
      return { b: USES.writing, text: '/' };
    const text = chains.map((chain) => numbered(run, chain[chain.length - 1])).join('\0');
    if (fd === undefined) return { b: writes ? USES.writing : USES.reading, text };
    // Work on one descriptor shares its position, and may find it closed.
    const isShared = others.some((other) => other.fd === fd);
    if (writes || isShared) return { b: USES.writingOpen, text };
    return name === 'close' ? {} : { b: USES.readingOpen, text };
  });
}

/** Whether the engine need hear of work that is about to be done. @type {(touch: Touch, others: Touch[]) => boolean} */
const mayContend = ({ paths, writes, fd }, others) =>
  paths.length > 1 ||
  (paths.length > 0 &&
    others.some((other) => writes || other.writes || (fd !== undefined && other.fd === fd)));

module.exports = { fieldsOf, mayContend };
