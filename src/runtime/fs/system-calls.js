// The system calls behind `fs`, as Linux has them. They see the project's real files, and what they
// change stays in this run's memory. Folders and links never change.
'use strict';

const disk = require('./disk');
const { codedError } = require('../errors');
const { PAGE } = require('./file-steps');
const { refuseUse } = require('../unmodelled');

/** @typedef {import('./pool').Call} Call */

/**
 * @typedef {object} File It outlives its name for as long as it is open.
 * @property {string} [origin] The real file that it still equals.
 * @property {Uint8Array} [bytes] Never changed in place. Absent while there is an origin.
 * @property {() => void} [finishWrite] A write is half done. Readers see that, and writers wait.
 */
/**
 * @typedef {object} Descriptor
 * @property {File} [file] A folder's has none.
 * @property {string} path
 * @property {string} flag
 * @property {number} position
 * @property {Uint8Array} [original] What the file's origin holds.
 */

const [READS_NAME, READS_CONTENTS, WRITES_NAME, WRITES_CONTENTS] = [1, 2, 4, 8];
const READS = READS_NAME | READS_CONTENTS;

/** @type {Record<string, [errno: number, reason: string]>} */
const ERRORS = {
  EACCES: [-13, 'permission denied'],
  EBADF: [-9, 'bad file descriptor'],
  EEXIST: [-17, 'file already exists'],
  EISDIR: [-21, 'illegal operation on a directory'],
  ELOOP: [-40, 'too many symbolic links encountered'],
  ENAMETOOLONG: [-36, 'name too long'],
  ENOENT: [-2, 'no such file or directory'],
  ENOTDIR: [-20, 'not a directory'],
};

/** @type {(code: string, syscall: string, path?: string, dest?: string) => never} */
function fail(code, syscall, path, dest) {
  const [errno, reason] = ERRORS[code];
  const names = [path, dest].flatMap((name) => (name === undefined ? [] : ` '${name}'`));
  const error = codedError(code, `${code}: ${reason}, ${syscall}${names.join(' ->')}`);
  delete Object(error).code;
  Object.assign(error, { errno, code, syscall }, path === undefined || { path });
  throw Object.assign(error, dest === undefined || { dest });
}

// ---- Names ----

/**
 * What the run has opened, made or removed, by real path. It is sorted, so that the order in which
 * that happened does not keep two states of a search apart.
 * @type {[path: string, file: File | null][]}
 */
const entries = [];

/** @param {string} path */
function placeOf(path) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle][0] < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {string} path */
function entryAt(path) {
  const entry = entries[placeOf(path)];
  return entry?.[0] === path ? entry[1] : undefined;
}

/** @type {<T extends File | null>(path: string, file: T) => T} */
function enter(path, file) {
  const place = placeOf(path);
  entries.splice(place, entries[place]?.[0] === path ? 1 : 0, [path, file]);
  return file;
}

/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/** @type {(folder: string, base: string) => string} */
const joined = (folder, base) => `${folder === '/' ? '' : folder}/${base}`;

/** Follows the links in a path, as far as it leads anywhere. @type {(path: string) => string} */
function realPath(path) {
  const facts = host.stat(path);
  if (typeof facts !== 'string') return facts.path;
  if (facts === 'ENOENT' && host.isLink(path)) refuseUse('a link that leads nowhere');
  return joined(realPath(folderOf(path)), path.slice(path.lastIndexOf('/') + 1));
}

/** What is at a real path now, or why nothing is. @type {(path: string) => File | 'folder' | string} */
function lookUp(path) {
  const known = entryAt(path);
  if (known !== undefined) return known ?? 'ENOENT';
  const facts = host.stat(path);
  if (typeof facts !== 'string') return facts.isFolder ? 'folder' : { origin: path };
  const above = lookUp(folderOf(path));
  return above === 'folder' ? facts : typeof above === 'string' ? above : 'ENOTDIR';
}

/** A path as the script gave it. */
class Name {
  /** The paths that `.`, `..` or a last slash follows. Each must be a folder. @type {string[]} */
  #folders = [];

  /** @param {string} given */
  constructor(given) {
    let path = given.startsWith('/') ? '/' : disk.working;
    let isSure = true;
    for (const part of given.split('/').filter(Boolean)) {
      const isDots = part === '.' || part === '..';
      if (isDots && !isSure) this.#folders.push((path = realPath(path)));
      path = !isDots ? joined(path, part) : part === '..' ? folderOf(path) : path;
      isSure = isDots;
    }
    this.given = given;
    this.endsInSlash = given.endsWith('/') && !isSure;
    this.unfollowed = path;
    this.path = realPath(path);
  }
  /** Why the last part cannot even be looked for. */
  obstacle() {
    if (this.given === '') return 'ENOENT';
    const isThere = typeof host.stat(this.path) !== 'string';
    const folders = isThere ? this.#folders : [...this.#folders, folderOf(this.path)];
    const found = folders.map(lookUp).find((it) => it !== 'folder');
    return typeof found === 'object' ? 'ENOTDIR' : found;
  }
  find() {
    const found = this.obstacle() ?? lookUp(this.path);
    return this.endsInSlash && typeof found === 'object' ? 'ENOTDIR' : found;
  }
  mayChange() {
    return Object(host.stat(folderOf(this.path))).mayWrite;
  }
  /** @param {string} syscall */
  needNoLink(syscall) {
    if (host.isLink(this.unfollowed)) refuseUse(`\`${syscall}\` of a link`);
  }
}

// ---- Contents ----

/** @param {File} file */
function contents({ origin, bytes }) {
  const real = bytes ?? host.read(String(origin));
  return typeof real === 'string' ? fail(real, 'read') : (bytes ?? new Uint8Array(real));
}

/** @type {(file: File) => number} */
const sizeOf = ({ origin, bytes }) => bytes?.length ?? Object(host.stat(String(origin))).size;

/** @type {(file: File, bytes: Uint8Array, position: number) => void} */
function overwrite(file, bytes, position) {
  const old = contents(file);
  file.bytes = new Uint8Array(Math.max(old.length, position + bytes.length));
  file.bytes.set(old);
  file.bytes.set(bytes, position);
}

disk.overlay = (path) => {
  const file = entryAt(path);
  return file && (file.origin === path && !file.bytes ? undefined : contents(file));
};

/** @param {string} path */
const giveWayToLoader = (path) =>
  host.giveWay('loading of a module', ...host.here(), READS, path, '');

// ---- The calls ----

/** @type {(name: Name, syscall: string) => Call} */
const stat = (name, syscall) => ({
  uses: syscall === 'stat' ? READS : READS_NAME,
  path: name.path,
  make() {
    const found = name.find();
    if (found === 'folder') return { ...Object(host.stat(name.path)) };
    if (typeof found === 'string') fail(found, syscall, name.given);
    return { size: syscall === 'stat' ? sizeOf(found) : 0, isFolder: false };
  },
});

/** @param {string} flag */
const mayRead = (flag) => /[r+]/.test(flag);
/** @param {string} flag */
const mayWrite = (flag) => /[wa+]/.test(flag);

/** The file, or the error. @type {(name: Name, flag: string) => File | 'folder' | string} */
function findOrMake(name, flag) {
  const creates = /[wa]/.test(flag);
  const obstacle = name.obstacle() ?? (creates && name.endsInSlash ? 'EISDIR' : undefined);
  const found = obstacle ?? name.find();
  if (found === 'ENOENT' && creates && !obstacle)
    return name.mayChange() ? { bytes: new Uint8Array() } : 'EACCES';
  if (typeof found === 'string' && found !== 'folder') return found;
  if (flag.includes('x')) return 'EEXIST';
  if (typeof found === 'string') return mayWrite(flag) ? 'EISDIR' : found;
  const may = Object(found.origin ? host.stat(found.origin) : { mayRead: true, mayWrite: true });
  return (mayRead(flag) && !may.mayRead) || (mayWrite(flag) && !may.mayWrite) ? 'EACCES' : found;
}

/** @param {string} flag */
const usesOfOpen = (flag) =>
  flag.includes('r') ? READS_NAME : WRITES_NAME | (/^w\+?$/.test(flag) ? WRITES_CONTENTS : 0);

/** @type {(name: Name, how: { flag: string }, next?: 'read' | 'write') => Call} */
const open = (name, { flag }, next) => ({
  uses: usesOfOpen(flag),
  covers: usesOfOpen(flag) | (next ? { read: READS_CONTENTS, write: WRITES_CONTENTS }[next] : 0),
  path: name.path,
  /** @returns {Descriptor} */
  make() {
    const { path } = name;
    const file = findOrMake(name, flag);
    if (file === 'folder') return { path, flag, position: 0 };
    if (typeof file === 'string') fail(file, 'open', name.given);
    if (flag.includes('w')) {
      file.finishWrite?.();
      file.bytes = new Uint8Array();
    }
    return { file: enter(path, file), path, flag, position: 0 };
  },
});

/** @type {(descriptor: Descriptor) => Call} */
const fstat = ({ file, path }) => ({
  uses: file ? READS_CONTENTS : 0,
  isUnseen: !file,
  path,
  make: () => (file ? sizeOf(file) : 0),
});

/** An error has `name` in it, if that is given. @type {(descriptor: Descriptor, most: number, name?: Name) => Call} */
const read = (descriptor, most, name) => ({
  uses: descriptor.file ? READS_CONTENTS : 0,
  isUnseen: !descriptor.file,
  path: descriptor.path,
  make() {
    const { file, flag, position } = descriptor;
    if (!file || !mayRead(flag)) fail(file ? 'EBADF' : 'EISDIR', 'read', name?.given);
    const whole = file.bytes ?? (descriptor.original ??= contents(file));
    const bytes = whole.slice(position, position + most);
    descriptor.position += bytes.length;
    return bytes;
  },
});

/**
 * Writes as far as the end of a page. It gives the call that writes the rest, if there is any.
 * @type {(descriptor: Descriptor) => Call}
 */
const write = (descriptor) => ({
  uses: WRITES_CONTENTS,
  path: descriptor.path,
  make(takeBytes) {
    const { file, flag, path } = descriptor;
    if (!file || !mayWrite(flag)) fail('EBADF', 'write');
    file.finishWrite?.();
    const bytes = takeBytes();
    const start = flag.includes('a') ? sizeOf(file) : descriptor.position;
    const room = PAGE - (start % PAGE);
    descriptor.position = start + bytes.length;
    if (bytes.length > 0) overwrite(file, bytes.subarray(0, room), start);
    if (bytes.length <= room) return undefined;
    const make = () => {
      if (file.finishWrite !== make) return;
      overwrite(file, bytes.subarray(room), start + room);
      delete file.finishWrite;
    };
    file.finishWrite = make;
    return { uses: WRITES_CONTENTS, path, make };
  },
});

/** A call that changes nothing here: `close` or `fsync`. @type {() => Call} */
const idle = () => ({ uses: 0, isUnseen: true, path: '', make() {} });

/** @type {(name: Name) => Call} */
const unlink = (name) => ({
  uses: WRITES_NAME,
  path: name.path,
  make() {
    const found = name.find();
    if (typeof found === 'string') fail(found, 'unlink', name.given);
    if (!name.mayChange()) fail('EACCES', 'unlink', name.given);
    enter(name.path, null);
  },
});

/** @type {(from: Name, to: Name) => string | undefined} */
function move(from, to) {
  const obstacle = from.obstacle() ?? to.obstacle();
  if (obstacle) return obstacle;
  const [file, old] = [lookUp(from.path), lookUp(to.path)];
  if (file === 'folder') refuseUse('`rename` of a folder');
  if (typeof file === 'string') return file;
  if (old === 'folder' && from.path.startsWith(joined(to.path, '')))
    refuseUse('`rename` of a file to a folder above it');
  if (from.endsInSlash || to.endsInSlash) return 'ENOTDIR';
  if (from.path === to.path) return undefined;
  if (!from.mayChange() || !to.mayChange()) return 'EACCES';
  if (typeof old === 'string' && old !== 'ENOENT') return old === 'folder' ? 'EISDIR' : old;
  enter(from.path, null);
  enter(to.path, file);
  return undefined;
}

/** @type {(from: Name, to: Name) => Call} */
const rename = (from, to) => ({
  uses: WRITES_NAME,
  path: from.path,
  to: to.path,
  make() {
    const code = move(from, to);
    if (code) fail(code, 'rename', from.given, to.given);
  },
});

module.exports = {
  Name,
  close: idle,
  fstat,
  fsync: idle,
  giveWayToLoader,
  open,
  read,
  rename,
  stat,
  unlink,
  write,
};
