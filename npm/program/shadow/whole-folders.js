// Work on a folder with all that is in it, which Node does in C++ and so past any one system call.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { originalOf } = require('../../guest/patch.js');
const calls = require('./calls.js');
const { failure } = require('./inode.js');
const { bytesOf } = require('./store.js');
const { find, seek } = require('./tree.js');

/** @typedef {import('./store.js').Bytes} Bytes */
/** @typedef {import('./inode.js').Inode} Inode */

const { S_IFIFO, S_IFMT, S_IFSOCK } = fs.constants;
const cpSync = originalOf(fs.cpSync);

/** Returns the first folder that it had to make. @type {(file: Bytes, mode: number) => Bytes | undefined} */
function mkdirAll(file, mode) {
  try {
    calls.mkdir(file, mode);
    return file;
  } catch (/** @type {any} */ error) {
    if (error.code === 'EEXIST' && find(file).isFolder) return undefined;
    if (error.code !== 'ENOENT' || path.dirname(file) === file || file === '') throw error;
  }
  const first = mkdirAll(path.dirname(file), mode);
  if (!seek(file)?.isFolder) calls.mkdir(file, mode);
  return first ?? file;
}

/** @param {Bytes} file */
function removeAll(file) {
  const inode = seek(file, false);
  if (!inode?.isFolder) return void (inode && calls.unlink(file));
  for (const name of calls.folderAt(file).names()) removeAll(`${file}/${name}`);
  calls.rmdir(file);
}

/**
 * Each folder below one, the nearest first, with its path from there.
 * @type {(file: Bytes) => [relative: Bytes, folder: Inode][]}
 */
function foldersBelow(file) {
  /** @type {[Bytes, Inode][]} */
  const found = [['', calls.folderAt(file)]];
  for (const [relative, folder] of found) {
    for (const name of folder.names()) {
      const inner = seek(path.join(file, relative, name));
      if (inner?.isFolder) found.push([path.join(relative, name), inner]);
    }
  }
  return found;
}

/** @type {(code: string, message: string) => Error} */
const copyError = (code, message) => Object.assign(new Error(message), { code: `ERR_FS_${code}` });

/** What `cpSync` checks first. @type {(src: string, dest: string, follows: boolean, isRecursive: boolean) => void} */
function checkCopy(src, dest, follows, isRecursive) {
  const from = find(bytesOf(src), follows);
  const to = seek(bytesOf(dest), follows);
  if (from === to) throw copyError('CP_EINVAL', `src and dest cannot be the same ${dest}`);
  if (to && from.isFolder && !to.isFolder)
    throw copyError(
      'CP_DIR_TO_NON_DIR',
      `Cannot overwrite non-directory ${src} with directory ${dest}`,
    );
  if (to?.isFolder && !from.isFolder)
    throw copyError(
      'CP_NON_DIR_TO_DIR',
      `Cannot overwrite directory ${dest} with non-directory ${src}`,
    );
  let above = bytesOf(path.resolve(String(dest)));
  while (!seek(above)) above = path.dirname(above);
  if (from.isFolder && calls.isWithin(find(above), from))
    throw copyError('CP_EINVAL', `Cannot copy ${src}/ to a subdirectory of self ${dest}`);
  if (from.isFolder && !isRecursive)
    throw copyError('EISDIR', `Recursive option not enabled, cannot copy a directory: ${src}/`);
  const kind = Number(from.facts.mode) & S_IFMT;
  if (kind === S_IFSOCK) throw copyError('CP_SOCKET', `Cannot copy a socket file: ${dest}`);
  if (kind === S_IFIFO) throw copyError('CP_FIFO_PIPE', `Cannot copy a FIFO pipe: ${dest}`);
  mkdirAll(path.dirname(bytesOf(dest)), 0o777);
}

/** @type {(from: Bytes, to: Bytes, keepsTimes: boolean) => void} */
function copyOver(from, to, keepsTimes) {
  if (find(to, false).isFolder) throw failure('EISDIR');
  calls.unlink(to);
  calls.copyFile(from, to, false);
  const { atimeNs, mtimeNs } = find(from).stat();
  if (keepsTimes) calls.utimes(find(to), Number(atimeNs) / 1e9, Number(mtimeNs) / 1e9);
}

/** Given a filter, Node copies a folder in JavaScript, a call at a time. @type {(src: string, dest: string, options: fs.CopySyncOptions) => void} */
const copyFolder = (src, dest, options) =>
  cpSync(src, dest, { ...options, recursive: true, filter: () => true });

module.exports = { checkCopy, copyFolder, copyOver, foldersBelow, mkdirAll, removeAll };
