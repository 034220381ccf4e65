// The system calls on files, made on the shadow. Each fails as Linux's does.
'use strict';
const { constants } = require('node:fs');
const path = require('node:path');
const { Inode, failure, groups, user } = require('./inode.js');
const disk = require('./store.js');
const { find, input, locate, output, present, tree } = require('./tree.js');

/** @typedef {import('./store.js').Bytes} Bytes */
/** @typedef {import('./tree.js').Spot} Spot */

const { O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_RDWR, O_TRUNC, O_WRONLY } = constants;
const { R_OK, W_OK, X_OK, S_IFDIR, S_IFLNK, S_IFMT, S_IFREG } = constants;
const PERMISSIONS = 0o7777;
const STICKY = 0o1000n;
/** As an owner or a group, this leaves it as it is. */
const SAME = 2 ** 32 - 1;
/** Writing to these has no effect. */
const SINKS = /^(\/dev\/(null|zero)|\\\\\.\\nul)$/;

const { umask } = process;
let uniqueNames = 0;

/** @param {number} mode */
const masked = (mode) => mode & PERMISSIONS & ~umask();

/** Throws unless an entry may come or go there. @param {Spot} spot */
function checkFolder({ folder, inode }) {
  if (folder.facts.nlink === 0n) throw failure('ENOENT');
  folder.checkAccess(W_OK | X_OK);
  if (inode && folder.facts.mode & STICKY && !folder.isMine && !inode.isMine)
    throw failure('EPERM');
  tree.isChanged = true;
}

/** @type {(spot: Spot, mode: number) => Inode} */
function create(spot, mode) {
  if (spot.inode) throw failure('EEXIST');
  if (spot.endsInSlash && (mode & S_IFMT) !== S_IFDIR) throw failure('ENOENT');
  checkFolder(spot);
  const inode = Inode.create(spot.folder, mode);
  if (inode.isFile) inode.body = disk.newBody();
  spot.folder.set(spot.name, inode);
  return inode;
}

/** A run that keeps replacing a file must not fill the disk. @param {Inode} inode */
function release(inode) {
  if (inode.facts.nlink > 0n || inode.body === undefined) return;
  if ([...tree.descriptors.values()].includes(inode)) return;
  disk.dropBody(inode.body);
  inode.body = undefined;
}

/** It has lost one of its names. @param {Inode} inode */
function forget(inode) {
  inode.change({ nlink: inode.isFolder ? 0n : inode.facts.nlink - 1n });
  release(inode);
}

/**
 * Gives a real file a body, where it can be written.
 * @param {Inode} inode
 * @param {boolean} keepsContents
 */
function bodyOf(inode, keepsContents) {
  if (inode.body !== undefined) return inode.body;
  const readers = [...tree.descriptors].filter(([, open]) => open === inode);
  const body = disk.newBody(keepsContents || readers.length > 0 ? inode.source : undefined);
  disk.markBody(body);
  for (const [fd] of readers) disk.redirect(fd, body);
  tree.isChanged = inode.isChanged = true;
  return (inode.body = body);
}

/** @type {(inode: Inode, flags: number) => number} */
function descriptorOf(inode, flags) {
  const writes = (flags & (O_WRONLY | O_RDWR | O_TRUNC)) !== 0;
  if (inode.isLink) throw failure('ELOOP');
  if (flags & O_DIRECTORY && !inode.isFolder) throw failure('ENOTDIR');
  if (inode.isFolder && (writes || flags & O_CREAT)) throw failure('EISDIR');
  if (writes || !inode.hasRealMode)
    inode.checkAccess((writes ? W_OK : 0) | (flags & O_WRONLY ? 0 : R_OK));
  if (inode === input || inode === output || (writes && SINKS.test(inode.contents)))
    return disk.openNull();
  if (!writes) return disk.openToRead(inode.contents ?? disk.bytesOf(disk.store.folder), flags);
  if (!inode.isFile)
    disk.refuse(`writing to ${disk.bufferOf(inode.contents)}, a device or a pipe,`);
  return disk.openBody(bodyOf(inode, !(flags & O_TRUNC)), flags & ~(O_CREAT | O_EXCL));
}

/** @type {(file: Bytes, flags: number, mode?: number) => number} */
function open(file, flags, mode = 0o666) {
  const isExclusive = (flags & (O_CREAT | O_EXCL)) === (O_CREAT | O_EXCL);
  const mayFollow = !(flags & O_NOFOLLOW) && !(flags & O_CREAT && file.endsWith('/'));
  const spot = locate(file, mayFollow && !isExclusive);
  if (flags & O_CREAT && spot.endsInSlash) throw failure('EISDIR');
  const isNew = isExclusive || (flags & O_CREAT && !spot.inode);
  const inode = isNew ? create(spot, S_IFREG | masked(mode)) : present(spot);
  const fd = isNew
    ? disk.openBody(inode.contents, flags & ~(O_CREAT | O_EXCL))
    : descriptorOf(inode, flags);
  tree.descriptors.set(fd, inode);
  return fd;
}

/** The descriptor has been closed. @param {number} fd */
function closed(fd) {
  const inode = tree.descriptors.get(fd);
  tree.descriptors.delete(fd);
  if (inode) release(inode);
}

/** @type {<T>(file: Bytes, flags: number, mode: number, use: (fd: number, inode: Inode) => T) => T} */
function withOpen(file, flags, mode, use) {
  const fd = open(file, flags, mode);
  try {
    return use(fd, /** @type {Inode} */ (tree.descriptors.get(fd)));
  } finally {
    disk.close(fd);
    closed(fd);
  }
}

/** @type {(file: Bytes, mode: number) => void} */
const mkdir = (file, mode) => void create(locate(file, false), S_IFDIR | masked(mode));

/** @type {(target: Bytes, file: Bytes) => void} */
function symlink(target, file) {
  if (target === '') throw failure('ENOENT');
  const inode = create(locate(file, false), S_IFLNK | 0o777);
  inode.target = target;
  inode.facts.size = BigInt(target.length);
}

/** @type {(from: Bytes, to: Bytes) => void} */
function link(from, to) {
  const inode = find(from, false);
  const spot = locate(to, false);
  if (spot.inode || spot.endsInSlash) throw failure(spot.inode ? 'EEXIST' : 'ENOENT');
  if (inode.facts.dev !== spot.folder.facts.dev) throw failure('EXDEV');
  if (inode.isFolder) throw failure('EPERM');
  checkFolder(spot);
  inode.change({ nlink: inode.facts.nlink + 1n });
  spot.folder.set(spot.name, inode);
}

/** @param {Bytes} file */
function unlink(file) {
  const spot = locate(file, false);
  const inode = present(spot);
  checkFolder(spot);
  if (inode.isFolder) throw failure(process.platform === 'linux' ? 'EISDIR' : 'EPERM');
  spot.folder.set(spot.name, null);
  forget(inode);
}

/** @param {Bytes} file */
function rmdir(file) {
  const spot = locate(file, false);
  const inode = present(spot);
  if (inode.parent === inode && inode.isFolder) throw failure('EBUSY');
  if (spot.name === '.' || spot.name === '..')
    throw failure(spot.name === '.' ? 'EINVAL' : 'ENOTEMPTY');
  checkFolder(spot);
  if (!inode.isFolder) throw failure('ENOTDIR');
  if (inode.names().length > 0) throw failure('ENOTEMPTY');
  spot.folder.set(spot.name, null);
  forget(inode);
}

/** Whether `inner` is `outer`, or lies below it. @type {(inner: Inode, outer: Inode) => boolean} */
const isWithin = (inner, outer) =>
  inner === outer || (inner.parent !== inner && isWithin(inner.parent, outer));

/** @type {(oldName: Bytes, newName: Bytes) => void} */
function rename(oldName, newName) {
  const [from, to] = [locate(oldName, false), locate(newName, false)];
  if (from.folder.facts.dev !== to.folder.facts.dev) throw failure('EXDEV');
  if ([from.name, to.name].some((name) => name === '.' || name === '..')) throw failure('EBUSY');
  const inode = present({ ...from, endsInSlash: from.endsInSlash || to.endsInSlash });
  const old = to.inode;
  if (isWithin(to.folder, inode)) throw failure('EINVAL');
  if (old && isWithin(from.folder, old)) throw failure('ENOTEMPTY');
  if (old === inode) return;
  checkFolder(from);
  checkFolder(to);
  if (old && old.isFolder !== inode.isFolder) throw failure(old.isFolder ? 'EISDIR' : 'ENOTDIR');
  // Its entry `..` changes.
  if (inode.isFolder && from.folder !== to.folder) inode.checkAccess(W_OK);
  if (old?.isFolder && old.names().length > 0) throw failure('ENOTEMPTY');
  from.folder.set(from.name, null);
  to.folder.set(to.name, inode);
  inode.change({});
  if (old) forget(old);
}

/** @param {Inode} inode */
function checkOwner(inode) {
  if (!inode.isMine) throw failure('EPERM');
  tree.isChanged = true;
}

/** @type {(inode: Inode, mode: number) => void} */
function chmod(inode, mode) {
  checkOwner(inode);
  inode.change({ mode: BigInt((Number(inode.facts.mode) & S_IFMT) | (mode & PERMISSIONS)) });
  inode.hasRealMode = false;
}

/** @type {(inode: Inode, newOwner: number, newGroup: number) => void} */
function chown(inode, newOwner, newGroup) {
  const uid = newOwner >>> 0 === SAME ? inode.facts.uid : BigInt(newOwner);
  const gid = newGroup >>> 0 === SAME ? inode.facts.gid : BigInt(newGroup);
  const mayGive = uid === inode.facts.uid && (gid === inode.facts.gid || groups().includes(gid));
  if (user() !== 0n && !mayGive) throw failure('EPERM');
  checkOwner(inode);
  inode.change({ uid, gid });
  inode.hasRealMode = false;
}

/** The times are in seconds. @type {(inode: Inode, atime: number, mtime: number) => void} */
function utimes(inode, atime, mtime) {
  checkOwner(inode);
  const [atimeNs, mtimeNs] = [atime, mtime].map((time) => BigInt(Math.round(time * 1e6)) * 1000n);
  inode.change({ atimeNs, mtimeNs });
  if (inode.body !== undefined) disk.markBody(inode.body);
}

/** @type {(from: Bytes, to: Bytes, isExclusive: boolean) => void} */
function copyFile(from, to, isExclusive) {
  withOpen(from, 0, 0, (_fd, original) => {
    const mode = Number(original.facts.mode);
    withOpen(to, O_WRONLY | O_CREAT | (isExclusive ? O_EXCL : 0), mode, (_fd, copy) => {
      if (copy === original || copy.body === undefined) return;
      if (copy.isMine) chmod(copy, mode);
      if (!original.isFile) {
        // libuv has emptied it by now, and removes what it fails to fill.
        disk.close(disk.openBody(copy.body, O_WRONLY | O_TRUNC));
        unlink(to);
        throw failure(original.isFolder ? 'EISDIR' : 'EINVAL');
      }
      disk.fillBody(copy.body, original.contents);
    });
  });
}

/** @param {Bytes} file */
function readlink(file) {
  const inode = find(file, false);
  if (!inode.isLink) throw failure('EINVAL');
  return inode.target;
}

/** @param {Bytes} file */
function realpath(file) {
  const spot = locate(file, true);
  const inode = present(spot);
  return inode.isFolder ? inode.path : path.join(spot.folder.path, spot.name);
}

/** @param {Bytes} file */
function folderAt(file, access = R_OK) {
  const inode = find(file);
  if (!inode.isFolder) throw failure('ENOTDIR');
  inode.checkAccess(access);
  return inode;
}

/** @param {Bytes} file */
const chdir = (file) => void (tree.working = folderAt(file, X_OK));

/**
 * Makes something under a name that is free. The names are the same in every run.
 * @type {<T>(prefix: Bytes, make: (file: Bytes) => T) => [Bytes, T]}
 */
function makeUnique(prefix, make) {
  for (;;) {
    const file = prefix + String(uniqueNames++ || '').padStart(6, 'X');
    if (!locate(file, false).inode) return [file, make(file)];
  }
}

module.exports = {
  bodyOf,
  chdir,
  chmod,
  chown,
  closed,
  copyFile,
  folderAt,
  isWithin,
  link,
  makeUnique,
  mkdir,
  open,
  readlink,
  realpath,
  rename,
  rmdir,
  symlink,
  unlink,
  utimes,
  withOpen,
};
