// Where a path leads, in the real files under all that the run has changed.
'use strict';
const { X_OK } = require('node:fs').constants;
const path = require('node:path');
const { Inode, failure } = require('./inode.js');
const { bytesOf } = require('./store.js');

/** @typedef {import('./store.js').Bytes} Bytes */
/**
 * @typedef {object} Spot Where a path ends.
 * @property {Inode} folder
 * @property {Bytes} name
 * @property {Inode | undefined} inode What is there.
 * @property {boolean} endsInSlash
 */

const MOST_LINKS = 40;
const LONGEST_NAME = 255;
const LONGEST_PATH = 4095;
const SEPARATOR = process.platform === 'win32' ? /[\\/]/ : /\//;
/** A name in one of these stands for a descriptor. */
const OF_DESCRIPTORS = new RegExp(`^/(dev|proc/${process.pid}(/task/\\d+)?)/fd$`);

const tree = {
  /** Until something changes, a call that only looks can go straight to the disk. */
  isChanged: false,
  /** @type {Inode | undefined} */
  working: undefined,
  /** What the program has open. @type {Map<number, Inode>} */
  descriptors: new Map(),
};

const start = bytesOf(process.cwd());
/** @type {Map<Bytes, Inode>} */
const roots = new Map();

/** Standard input is empty. What is written to the output is printed. */
const [input, output] = [0, 1].map(() => {
  const facts = { dev: 0n, mode: 0o20666n, nlink: 1n, uid: 0n, gid: 0n, rdev: 0n, blksize: 4096n, ino: 0n, size: 0n, blocks: 0n }; // prettier-ignore
  const stream = new Inode({ ...facts, atimeNs: 0n, mtimeNs: 0n, ctimeNs: 0n, birthtimeNs: 0n });
  return Object.assign(stream, { isChanged: true, hasRealMode: false });
});

/** @param {number} fd */
const openAs = (fd) => tree.descriptors.get(fd) ?? [input, output, output][fd];

/** @param {Bytes} name */
function rootAt(name) {
  const root = roots.get(name) ?? Inode.at(name);
  if (!root) throw failure('ENOENT');
  root.name = name;
  roots.set(name, root);
  return root;
}

/** @returns {Inode} */
const workingFolder = () => (tree.working ??= find(start));

/** @type {(folder: Inode, name: Bytes) => Inode | undefined} */
function entryOf(folder, name) {
  if (!folder.hasRealMode) folder.checkAccess(X_OK);
  if (name.length > LONGEST_NAME) throw failure('ENAMETOOLONG');
  if (name === '.' || name === '..') return name === '.' ? folder : folder.parent;
  return OF_DESCRIPTORS.test(folder.source ?? '') ? openAs(Number(name)) : folder.get(name);
}

/**
 * @param {Bytes} file
 * @param {boolean} follows Whether to go on from a link that is its last part.
 * @returns {Spot}
 */
function locate(file, follows) {
  if (file === '') throw failure('ENOENT');
  if (file.length > LONGEST_PATH) throw failure('ENAMETOOLONG');
  /** @type {Bytes[]} Last first. */
  const parts = [];
  let endsInSlash = false;
  /** @type {(text: Bytes, from: Inode | undefined) => Inode} */
  const enter = (text, from) => {
    const { root } = path.parse(text);
    const names = text.slice(root.length).split(SEPARATOR);
    endsInSlash ||= parts.length === 0 && names.at(-1) === '';
    parts.push(...names.filter(Boolean).reverse());
    return root ? rootAt(root) : (from ?? workingFolder());
  };
  for (let folder = enter(file, undefined), links = 0; ;) {
    const name = parts.pop() ?? '.';
    const inode = entryOf(folder, name);
    if (inode?.isLink && (follows || parts.length > 0)) {
      if (++links > MOST_LINKS) throw failure('ELOOP');
      folder = enter(inode.target, folder);
    } else if (parts.length === 0) {
      return { folder, name, inode, endsInSlash };
    } else if (inode?.isFolder) {
      folder = inode;
    } else {
      throw failure(inode ? 'ENOTDIR' : 'ENOENT');
    }
  }
}

/** What is at a spot, which must be something. @param {Spot} spot */
function present({ inode, endsInSlash }) {
  if (!inode) throw failure('ENOENT');
  if (endsInSlash && !inode.isFolder) throw failure('ENOTDIR');
  return inode;
}

/** @type {(file: Bytes, follows?: boolean) => Inode} */
const find = (file, follows = true) => present(locate(file, follows || file.endsWith('/')));

/** The same, or nothing if that fails. @type {(file: Bytes, follows?: boolean) => Inode | undefined} */
function seek(file, follows) {
  try {
    return find(file, follows);
  } catch {
    return undefined;
  }
}

module.exports = { find, input, locate, openAs, output, present, seek, tree };
