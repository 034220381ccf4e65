// What each function of Node's binding for `fs` does on the shadow.
'use strict';
const { constants } = require('node:fs');
const path = require('node:path');
const calls = require('./calls.js');
const { bufferOf, bytesOf, store } = require('./store.js');
const { find, openAs, output, seek, tree } = require('./tree.js');
const whole = require('./whole-folders.js');

/** @typedef {import('./inode.js').Inode} Inode */
/** @typedef {import('./store.js').Bytes} Bytes */
/** @typedef {import('../../guest/patch.js').Callable} Callable */
/**
 * What stands in for a function. It gets the real one, and the arguments.
 * @typedef {(real: Callable, ...values: any[]) => unknown} Way
 */

const { COPYFILE_EXCL, O_CREAT, O_EXCL, O_RDWR, S_IFMT } = constants;
const CHANNEL = 3;
/** No process has it open. */
const NO_DESCRIPTOR = 2 ** 31 - 1;
const NS_PER_S = 1000000000n;

/** @type {(name: Bytes, encoding: any) => string | Buffer} */
const spell = (name, encoding) =>
  encoding === 'buffer' ? bufferOf(name) : bufferOf(name).toString(encoding || 'utf8');

/** @param {Inode | undefined} inode */
function typeOf(inode) {
  const kinds = { S_IFREG: 'FILE', S_IFDIR: 'DIR', S_IFLNK: 'LINK', S_IFIFO: 'FIFO', S_IFSOCK: 'SOCKET', S_IFCHR: 'CHAR', S_IFBLK: 'BLOCK' }; // prettier-ignore
  const bits = Number(inode?.facts.mode) & S_IFMT;
  const kind = Object.entries(kinds).find(([name]) => Reflect.get(constants, name) === bits);
  return Reflect.get(constants, `UV_DIRENT_${kind?.[1] ?? 'UNKNOWN'}`);
}

/** A descriptor that the program did not open is closed to it, but Node is left to check the number. @param {any} fd */
const ownOrNone = (fd) =>
  tree.descriptors.has(fd) || !(Number.isInteger(fd) && fd >= 0 && fd < NO_DESCRIPTOR)
    ? fd
    : NO_DESCRIPTOR;

/** @type {(change: (inode: Inode, ...values: any[]) => void) => Way} */
const onDescriptor =
  (change) =>
  (real, fd, ...rest) =>
    openAs(fd) ? change(openAs(fd), ...rest) : real(ownOrNone(fd), ...rest);

/** @type {(change: (inode: Inode, ...values: any[]) => void, follows?: boolean) => Way} */
const onPath =
  (change, follows) =>
  (_real, file, ...rest) =>
    change(find(bytesOf(file), follows), ...rest);

/** @type {Way} */
const asItIs = (real, ...values) => real(...values);

/** The real function, on the file that holds the contents. @type {Way} */
const onContents = (real, file, ...rest) =>
  real(spell(seek(bytesOf(file))?.contents ?? '', 'utf8'), ...rest);

/** Whether the system turns a call down. An error in its arguments is thrown. @param {() => void} call */
function fails(call) {
  try {
    call();
    return false;
  } catch (/** @type {any} */ error) {
    if (error.errno === undefined) throw error;
    return true;
  }
}

/** Some functions check their other arguments in C++, which they do for the empty path too. */
const checkArguments = fails;

/**
 * @param {any} binding
 * @param {(bytes: Buffer) => void} print
 * @returns {Record<string, Way>}
 */
function waysOf(binding, print) {
  /** Node reads the answer from an array that it shares. @type {(inode: Inode, isBig: boolean) => unknown} */
  function statOf(inode, isBig) {
    const facts = inode.stat();
    const { dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks } = facts;
    const times = [facts.atimeNs, facts.mtimeNs, facts.ctimeNs, facts.birthtimeNs];
    const values = [dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks];
    values.push(...times.flatMap((ns) => [ns / NS_PER_S, ns % NS_PER_S]));
    const array = isBig ? binding.bigintStatValues : binding.statValues;
    array.set(isBig ? values : values.map(Number));
    return array;
  }

  /** @type {(follows: boolean) => Way} */
  const stat =
    (follows) =>
    (real, file, isBig, ...rest) => {
      try {
        return statOf(find(bytesOf(file), follows), isBig);
      } catch (/** @type {any} */ error) {
        // Which errors `throwIfNoEntry` covers depends on the Node, so it is given a like one.
        const like = { ENOENT: '', ENOTDIR: `${process.execPath}/x` }[String(error.code)];
        if (like !== undefined && rest.at(-1) === false && !fails(() => real(like, isBig, ...rest)))
          return undefined;
        throw error;
      }
    };

  /** @type {(bytesIn: (...values: any[]) => Buffer) => Way} */
  const write =
    (bytesIn) =>
    (real, fd, ...rest) => {
      if (openAs(fd) !== output) return real(fd === CHANNEL ? fd : ownOrNone(fd), ...rest);
      const bytes = bytesIn(...rest);
      print(bytes);
      return bytes.length;
    };
  /** @param {ArrayBufferView} view */
  const viewed = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  const writeText = write((text) => Buffer.from(text));

  /** @type {Way} */
  const readdir = (_real, file, encoding, withTypes) => {
    const folder = calls.folderAt(bytesOf(file));
    const names = folder.names();
    const spelt = names.map((name) => spell(name, encoding));
    return withTypes ? [spelt, names.map((name) => typeOf(folder.get(name)))] : spelt;
  };

  /** @type {Way} */
  const opendir = (_real, file) => {
    const folder = calls.folderAt(bytesOf(file));
    /** @type {Bytes[] | undefined} */
    let left;
    return {
      /** @param {string} encoding @param {number} most */
      read(encoding, most) {
        const names = (left ??= folder.names()).splice(0, most);
        if (names.length === 0) return null;
        return names.flatMap((name) => [spell(name, encoding), typeOf(folder.get(name))]);
      },
      close() {},
    };
  };

  return {
    // ---- Looking
    stat: stat(true),
    lstat: stat(false),
    fstat: (real, fd, isBig, ...rest) =>
      tree.descriptors.get(fd)?.isChanged ? statOf(openAs(fd), isBig) : real(fd, isBig, ...rest),
    statfs(real, file, ...rest) {
      const { source } = find(bytesOf(file));
      return real(source === undefined ? store.folder : bufferOf(source), ...rest);
    },
    access(real, file, mode, ...rest) {
      checkArguments(() => real('', mode, ...rest.map((value) => value && {})));
      find(bytesOf(file)).checkAccess(mode ?? 0);
    },
    existsSync: (_real, file) => seek(bytesOf(file)) !== undefined,
    readlink: (_real, file, encoding) => spell(calls.readlink(bytesOf(file)), encoding),
    realpath: (_real, file, encoding) => spell(calls.realpath(bytesOf(file)), encoding),
    readdir,
    readdirRecursive(_real, file, encoding, withTypes) {
      const folders = whole.foldersBelow(bytesOf(file));
      const entries = folders.flatMap(([relative, folder]) =>
        folder.names().map((name) => ({ name, relative, type: typeOf(folder.get(name)) })),
      );
      if (!withTypes)
        return entries.map(({ name, relative }) => spell(path.join(relative, name), encoding));
      return [
        entries.map(({ name }) => spell(name, encoding)),
        entries.map(({ type }) => type),
        folders.map(([, folder]) => folder.names().length),
        folders.map(([relative]) => spell(relative, encoding)),
      ];
    },
    opendir,

    // ---- For the loader
    internalModuleStat(_real, ...values) {
      const inode = seek(bytesOf(values.at(-1)));
      return inode ? Number(inode.isFolder) : -2;
    },
    internalModuleReadJSON: onContents,
    getFormatOfExtensionlessFile: onContents,
    legacyMainResolve: asItIs,

    // ---- Descriptors
    open: (_real, file, flags, mode) => calls.open(bytesOf(file), flags, mode),
    close(real, fd, ...rest) {
      if (fd === 0 || (openAs(fd) === output && !tree.descriptors.has(fd))) return;
      real(ownOrNone(fd), ...rest);
      calls.closed(fd);
    },
    read: asItIs,
    readBuffers: asItIs,
    readFileUtf8(real, file, flags) {
      if (typeof file === 'number' || (flags === 0 && !tree.isChanged)) return real(file, flags);
      return calls.withOpen(bytesOf(file), flags, 0o666, (fd) => real(fd, flags));
    },
    writeBuffer: write((view, from, size) =>
      viewed(view)
        .subarray(from ?? 0)
        .subarray(0, size ?? undefined),
    ),
    writeBuffers: write((views) => Buffer.concat(views.map(viewed))),
    writeString: write((text, _position, encoding) => Buffer.from(text, encoding)),
    writeFileUtf8(real, file, text, flags, mode) {
      if (typeof file === 'number') return void writeText(real, file, text, flags, mode);
      calls.withOpen(bytesOf(file), flags, mode, (fd) => writeText(real, fd, text, flags, mode));
    },
    ftruncate: (real, fd, ...rest) => real(ownOrNone(fd), ...rest),
    // What is thrown away need not reach the disk.
    fsync: onDescriptor(() => {}),
    fdatasync: onDescriptor(() => {}),

    // ---- Owners, permissions and times
    chmod: onPath(calls.chmod),
    fchmod: onDescriptor(calls.chmod),
    chown: onPath(calls.chown),
    lchown: onPath(calls.chown, false),
    fchown: onDescriptor(calls.chown),
    utimes: onPath(calls.utimes),
    lutimes: onPath(calls.utimes, false),
    futimes: onDescriptor(calls.utimes),

    // ---- Names
    mkdir(_real, file, mode, isRecursive) {
      if (!isRecursive) return calls.mkdir(bytesOf(file), mode);
      const first = whole.mkdirAll(bytesOf(file), mode);
      return first && spell(first, 'utf8');
    },
    mkdtemp(_real, prefix, encoding) {
      const [folder] = calls.makeUnique(bytesOf(prefix), (file) => calls.mkdir(file, 0o700));
      return spell(folder, encoding);
    },
    mkstemp(_real, prefix, encoding) {
      const [file, fd] = calls.makeUnique(bytesOf(prefix), (file) =>
        calls.open(file, O_RDWR | O_CREAT | O_EXCL, 0o600),
      );
      return [spell(file, encoding), fd];
    },
    link: (_real, from, to) => calls.link(bytesOf(from), bytesOf(to)),
    symlink: (_real, target, file) => calls.symlink(bytesOf(target), bytesOf(file)),
    rename: (_real, from, to) => calls.rename(bytesOf(from), bytesOf(to)),
    unlink: (_real, file) => calls.unlink(bytesOf(file)),
    rmdir: (_real, file) => calls.rmdir(bytesOf(file)),
    rmSync: (_real, file) => whole.removeAll(bytesOf(file)),
    copyFile(real, from, to, mode, ...rest) {
      checkArguments(() => real('', '', mode, ...rest.map((value) => value && {})));
      calls.copyFile(bytesOf(from), bytesOf(to), Boolean(mode & COPYFILE_EXCL));
    },
    cpSyncCheckPaths: (_real, src, dest, follows, isRecursive) =>
      whole.checkCopy(src, dest, follows, isRecursive),
    cpSyncOverrideFile: (_real, src, dest, _mode, keepsTimes) =>
      whole.copyOver(bytesOf(src), bytesOf(dest), keepsTimes),
    cpSyncCopyDir(_real, src, dest, ...flags) {
      const [force, dereference, errorOnExist, verbatimSymlinks, preserveTimestamps] = flags;
      const options = { force, dereference, errorOnExist, verbatimSymlinks, preserveTimestamps };
      whole.copyFolder(src, dest, options);
    },
  };
}

module.exports = { spell, waysOf };
