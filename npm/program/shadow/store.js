// All that the shadow does to the real disk.
//
// It writes only *bodies*: plain files, named by number, in one folder of evsim's own. No path of
// the program's is ever given to a call that changes something, and the folder holds no link that
// could lead out of it.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const sync = require('../../shims/fs/unmocked.js');

/** A path's bytes, one to a character, since a name need not be UTF-8. @typedef {string} Bytes */

const OWNER_ONLY = 0o600;
const PIECE = 1 << 16;

const store = {
  /** The engine makes it, and removes it. Empty if it could not. */
  folder: '',
  /** Whether native code may run, which the shadow cannot hold. */
  allowsAddons: false,
  /** Whether the calls that now reach Node's bindings are the shadow's own. */
  isAtWork: false,
  /** Ends the run with no verdict. @type {(text: string) => never} */
  stop(text) {
    throw new Error(text);
  },
};

let count = 0;

/** @type {(name: string | Uint8Array) => Bytes} */
const bytesOf = (name) => Buffer.from(name).toString('latin1');
/** @param {Bytes} name */
const bufferOf = (name) => Buffer.from(name, 'latin1');

/** @type {<T>(work: () => T) => T} */
function onDisk(work) {
  const { isAtWork } = store;
  store.isAtWork = true;
  try {
    return work();
  } finally {
    store.isAtWork = isAtWork;
  }
}

/** @param {string} what */
const refuse = (what) =>
  store.stop(`${what} is refused, since evsim cannot keep it from changing real files`);

/** @param {string} reason */
const giveUp = (reason) =>
  store.stop(
    `cannot keep the files that the program writes (${reason}); set TMPDIR to a folder that has room`,
  );

/** The program must not take a failure of the store for one of its own. @type {<T>(work: () => T) => T} */
function inStore(work) {
  try {
    return onDisk(work);
  } catch (/** @type {any} */ error) {
    return giveUp(error.code ?? error.message);
  }
}

/** @type {(file: Bytes) => fs.BigIntStats | undefined} */
const factsAt = (file) =>
  onDisk(() => sync.lstatSync(bufferOf(file), { bigint: true, throwIfNoEntry: false }));

/** @param {Bytes} link */
const targetAt = (link) => onDisk(() => sync.readlinkSync(bufferOf(link), 'latin1'));

/** @param {Bytes} folder */
const namesAt = (folder) => onDisk(() => sync.readdirSync(bufferOf(folder), 'latin1'));

/** Throws unless the user has that access. @type {(file: Bytes, mode: number) => void} */
const checkAccessAt = (file, mode) => onDisk(() => sync.accessSync(bufferOf(file), mode));

/** Calls `take` with what is left to read, up to `most` bytes. Returns how many that was. */
function readOn(/** @type {number} */ fd, most = Infinity, take = (/** @type {Buffer} */ _) => {}) {
  const room = Buffer.allocUnsafe(PIECE);
  let total = 0;
  for (let size; (size = sync.readSync(fd, room, 0, Math.min(PIECE, most - total), null));) {
    take(room.subarray(0, size));
    total += size;
  }
  return total;
}

/** For a body that is yet to be made. */
function newName() {
  if (store.folder === '') giveUp('there is no temporary folder');
  return bytesOf(path.join(store.folder, String(++count)));
}

/**
 * A new body, which is empty unless it is to be a copy.
 * @param {Bytes} [original]
 */
function newBody(original, body = newName()) {
  const from = original && onDisk(() => sync.openSync(bufferOf(original), 'r'));
  return inStore(() => {
    const to = sync.openSync(bufferOf(body), 'w', OWNER_ONLY);
    if (from) {
      readOn(from, Infinity, (piece) => {
        for (let at = 0; at < piece.length;) at += sync.writeSync(to, piece, at);
      });
      sync.closeSync(from);
    }
    sync.closeSync(to);
    return body;
  });
}

/** @type {(body: Bytes, flags: number) => number} */
function openBody(body, flags) {
  try {
    return onDisk(() => sync.openSync(bufferOf(body), flags));
  } catch (/** @type {any} */ error) {
    if (error.code === 'ENOENT') giveUp('something has removed them');
    throw error;
  }
}

/** @type {(file: Bytes, flags: number) => number} */
const openToRead = (file, flags) =>
  onDisk(() => sync.openSync(bufferOf(file), flags & (fs.constants.O_NONBLOCK ?? 0)));

const openNull = () => onDisk(() => sync.openSync(require('node:os').devNull, 'r+'));

/** @param {number} fd */
const close = (fd) => onDisk(() => sync.closeSync(fd));

/** Gives one body the contents of a file. @type {(body: Bytes, original: Bytes) => void} */
function fillBody(body, original) {
  const copy = newBody(original);
  inStore(() => {
    sync.copyFileSync(bufferOf(copy), bufferOf(body));
    sync.unlinkSync(bufferOf(copy));
  });
}

/** @param {Bytes} body */
const dropBody = (body) => inStore(() => sync.unlinkSync(bufferOf(body)));

/** Sets its time to 0, which the next write undoes. @param {Bytes} body */
const markBody = (body) => inStore(() => sync.utimesSync(bufferOf(body), 0, 0));

/**
 * Has a descriptor that reads a real file go on reading in that file's body, from where it is. Node
 * has neither dup2 nor lseek, but a new descriptor gets the lowest number that is free.
 * @type {(fd: number, body: Bytes) => void}
 */
function redirect(fd, body) {
  inStore(() => {
    const position = sync.fstatSync(fd).size - readOn(fd);
    sync.closeSync(fd);
    const others = [];
    for (let next; (next = sync.openSync(bufferOf(body), 'r')) !== fd; others.push(next))
      if (next > fd) throw new Error('a descriptor was lost');
    for (const other of others) sync.closeSync(other);
    readOn(fd, position);
  });
}

module.exports = {
  bufferOf,
  bytesOf,
  checkAccessAt,
  close,
  dropBody,
  factsAt,
  fillBody,
  giveUp,
  markBody,
  namesAt,
  newBody,
  newName,
  onDisk,
  openBody,
  openNull,
  openToRead,
  redirect,
  refuse,
  store,
  targetAt,
};
