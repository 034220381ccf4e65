// A file, folder or link as the run sees it. Its facts and its entries are kept here, in memory, and
// only the contents of a file that has changed are on the disk.
'use strict';
const { constants } = require('node:fs');
const path = require('node:path');
const { originalOf } = require('../../guest/patch.js');
const disk = require('./store.js');

/** @typedef {import('./store.js').Bytes} Bytes */
/**
 * @typedef {Record<'dev' | 'mode' | 'nlink' | 'uid' | 'gid' | 'rdev' | 'blksize' | 'ino' | 'size' |
 *   'blocks' | 'atimeNs' | 'mtimeNs' | 'ctimeNs' | 'birthtimeNs', bigint>} Facts
 */

const { S_IFMT, S_IFDIR, S_IFLNK, S_IFREG } = constants;
const RealDate = originalOf(Date);
const realNow = originalOf(RealDate.now);
/** Those that a run makes are numbered from here, which is past any that a disk has given out. */
const FIRST_NUMBER = 2n ** 50n;
/** The folders that evsim keeps for runs come and go, so no run is shown them. */
const SHADOW = /^evsim-shadow-\d+-\w{6}$/;

/** What a system call fails with. The caller adds which call it was. @param {string} code */
const failure = (code) => Object.assign(new Error(code), { code, errno: -1 });

const now = () => BigInt(realNow()) * 1000000n;
const user = () => BigInt(process.geteuid?.() ?? 0);
const groups = () => [process.getegid?.() ?? 0, ...(process.getgroups?.() ?? [])].map(BigInt);

/** Real files by device and number, so that all the names of one lead to the same inode. @type {Map<string, Inode>} */
const known = new Map();
let made = 0n;

class Inode {
  /** Where it really is, unless the run made it. @type {Bytes | undefined} */
  source;
  /** Where the contents are, once they may differ from the source's. @type {Bytes | undefined} */
  body;
  /** Of a link. @type {Bytes} */
  target = '';
  /** Of a folder: those that are known. Null hides a real one. @type {Map<Bytes, Inode | null>} */
  entries = new Map();
  /** Of a folder: the one that it is in. @type {Inode} */
  parent = this;
  /** Of a folder: its name there. @type {Bytes} */
  name = '';
  /** Whether `facts` say more than the source does. */
  isChanged = false;
  /** Whether the source's permissions still hold. */
  hasRealMode = true;
  /** SQLite makes and removes the body itself, and the file is there when that is. */
  isFleeting = false;

  /** @param {Facts} facts */
  constructor(facts) {
    this.facts = facts;
    const kind = Number(facts.mode) & S_IFMT;
    this.isFolder = kind === S_IFDIR;
    this.isLink = kind === S_IFLNK;
    this.isFile = kind === S_IFREG;
  }

  /** @param {Bytes} source */
  static at(source) {
    const facts = disk.factsAt(source);
    if (!facts) return undefined;
    const key = `${facts.dev} ${facts.ino}`;
    const inode = known.get(key) ?? new Inode({ ...facts });
    if (facts.nlink > 1n && !inode.isFolder) known.set(key, inode);
    inode.source ??= source;
    if (inode.isLink) inode.target = disk.targetAt(source);
    return inode;
  }

  /** A new one, for a place in `folder`. @type {(folder: Inode, mode: number) => Inode} */
  static create(folder, mode) {
    const time = now();
    const isFolder = (mode & S_IFMT) === S_IFDIR;
    const inode = new Inode({
      ...folder.facts,
      mode: BigInt(mode),
      nlink: isFolder ? 2n : 1n,
      uid: user(),
      gid: groups()[0],
      ino: FIRST_NUMBER + made++,
      size: isFolder ? 4096n : 0n,
      blocks: isFolder ? 8n : 0n,
      ...{ atimeNs: time, mtimeNs: time, ctimeNs: time, birthtimeNs: time },
    });
    inode.isChanged = true;
    inode.hasRealMode = false;
    return inode;
  }

  /** Where to read the contents. */
  get contents() {
    return /** @type {Bytes} */ (this.body ?? this.source);
  }

  /** @returns {Facts} */
  stat() {
    if (this.body === undefined)
      return (!this.isChanged && disk.factsAt(this.contents)) || this.facts;
    const { size, blocks, mtimeNs } =
      disk.factsAt(this.body) ?? disk.giveUp('something has removed them');
    const ctimeNs = mtimeNs > this.facts.ctimeNs ? mtimeNs : this.facts.ctimeNs;
    return { ...this.facts, size, blocks, ...(mtimeNs !== 0n && { mtimeNs, ctimeNs }) };
  }

  /** @param {Partial<Facts>} facts */
  change(facts) {
    Object.assign(this.facts, { ctimeNs: now() }, facts);
    this.isChanged = true;
  }

  /** Throws unless the user may read, write or search it, as `mode` says. @param {number} mode */
  checkAccess(mode) {
    if (this.hasRealMode) return disk.checkAccessAt(/** @type {Bytes} */ (this.source), mode);
    const { uid, gid } = this.facts;
    const bits = Number(this.facts.mode);
    const rootMay = this.isFolder || bits & 0o111 ? 7 : 6;
    const shift = uid === user() ? 6 : groups().includes(gid) ? 3 : 0;
    if (mode & ~(user() === 0n ? rootMay : bits >> shift)) throw failure('EACCES');
  }

  get isMine() {
    return user() === 0n || user() === this.facts.uid;
  }

  /** @param {Bytes} name @returns {Inode | undefined} */
  get(name) {
    const entry = this.entries.get(name);
    if (entry?.isFleeting && !disk.factsAt(entry.contents)) return undefined;
    if (entry !== undefined || this.source === undefined) return entry ?? undefined;
    const inode = Inode.at(path.join(this.source, name));
    if (inode) this.#hold(name, inode);
    return inode;
  }

  /** @param {Bytes} name @param {Inode} inode */
  #hold(name, inode) {
    this.entries.set(name, inode);
    if (inode.isFolder) Object.assign(inode, { parent: this, name });
  }

  /** @param {Bytes} name @param {Inode | null} inode */
  set(name, inode) {
    const subfolders = Number(inode?.isFolder ?? 0) - Number(this.get(name)?.isFolder ?? 0);
    if (inode) this.#hold(name, inode);
    else this.entries.set(name, null);
    this.change({ mtimeNs: now(), nlink: this.facts.nlink + BigInt(subfolders) });
  }

  /** In order. */
  names() {
    const real = this.source === undefined ? [] : disk.namesAt(this.source);
    const others = real.filter((name) => !this.entries.has(name) && !SHADOW.test(name));
    return [...others, ...[...this.entries.keys()].filter((name) => this.get(name))].sort();
  }

  /** Of a folder. @returns {Bytes} */
  get path() {
    return this.parent === this ? this.name : path.join(this.parent.path, this.name);
  }
}

module.exports = { Inode, failure, groups, user };
