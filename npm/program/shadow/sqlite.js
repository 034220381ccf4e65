// node:sqlite opens its files past `fs`, so it is given their bodies. SQL that names a file is refused.
'use strict';
const { R_OK, S_IFREG, W_OK, X_OK } = require('node:fs').constants;
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { currentRun } = require('../../guest/patch.js');
const { bindingOf } = require('../internals.js');
const { bodyOf } = require('./calls.js');
const { Inode } = require('./inode.js');
const { checkAddon } = require('./other-writers.js');
const disk = require('./store.js');
const { locate, tree } = require('./tree.js');

/** @typedef {import('./store.js').Bytes} Bytes */
/** @typedef {import('../../guest/patch.js').Callable} Callable */

/** SQLite keeps these beside a database, under its name. */
const SIDES = ['-journal', '-shm', '-wal'];
const IN_MEMORY =
  /^(|:memory:|file::memory:(\?.*)?|file:[^?#]*\?([^#]*&)?mode=memory(&cache=\w+)?)$/;
/** A comment, a quoted text or name, a word, or any other character. */
const TOKEN = /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|[\w$]+|[^\s\uFEFF]/g; // prettier-ignore
const ATTACHES_MEMORY = /^attach (database )?('(:memory:)?'|"(:memory:)?") as /;

/** What each body that SQLite has is called. @type {Map<string, string>} */
const names = new Map();

/** @param {unknown} sql */
function checkSql(sql) {
  if (typeof sql !== 'string' || !/attach|vacuum/i.test(sql)) return;
  const tokens = (sql.toLowerCase().match(TOKEN) ?? []).filter(
    (token) => !/^(--|\/\*)/.test(token),
  );
  for (const [at, token] of tokens.entries()) {
    if (at > 0 && tokens[at - 1] !== ';') continue;
    const start = tokens.slice(at, at + 5);
    if (token === 'attach' && !ATTACHES_MEMORY.test(`${start.join(' ')} `))
      disk.refuse("SQLite's `ATTACH` of a file");
    if (token === 'vacuum' && start.slice(1, 3).includes('into'))
      disk.refuse("SQLite's `VACUUM INTO`");
  }
}

/** An entry that is there for as long as SQLite keeps `body`. @type {(folder: Inode, name: Bytes, body: Bytes) => void} */
function expect(folder, name, body) {
  const old = folder.get(name);
  if (old?.body === body) return;
  if (old?.isFile) disk.newBody(old.contents, body);
  const inode = Inode.create(folder, S_IFREG | 0o644);
  folder.entries.set(name, Object.assign(inode, { body, isFleeting: true }));
}

/** @type {(inode: Inode, mode: number) => boolean} */
function allows(inode, mode) {
  try {
    inode.checkAccess(mode);
    return true;
  } catch {
    return false;
  }
}

/** What SQLite is to open, and whether only to read. Nothing if it could not. @param {Bytes} file */
function bodyFor(file) {
  const { folder, name, inode } = locate(file, true);
  if (inode ? !inode.isFile || !allows(inode, R_OK) : !allows(folder, W_OK | X_OK)) return {};
  tree.isChanged = true;
  const body = inode ? bodyOf(inode, true) : (folder.entries.get(name)?.body ?? disk.newName());
  expect(folder, name, body);
  for (const side of SIDES) expect(folder, name + side, body + side);
  const shown = path.join(folder.path, name);
  names.set(String(disk.bufferOf(body)), String(disk.bufferOf(shown)));
  return { body: String(disk.bufferOf(body)), isReadOnly: inode && !allows(inode, W_OK) };
}

/** The arguments for a new database. @param {any[]} values */
function mapped([given, ...rest]) {
  const isUrl = given?.protocol === 'file:' && typeof given.href === 'string';
  const location = isUrl ? (given.search ? given.href : fileURLToPath(given.href)) : given;
  // Node says what it takes, and turns this down.
  if (typeof location !== 'string' && !ArrayBuffer.isView(location)) return [{}];
  const file = disk.bytesOf(/** @type {any} */ (location));
  if (IN_MEMORY.test(file) || file.includes('\0')) return [file, ...rest];
  if (file.startsWith('file:')) disk.refuse('a `file:` name for a database');
  /** @type {ReturnType<typeof bodyFor>} */
  let found = {};
  const paths = [path.resolve(String(disk.bufferOf(file)))];
  try {
    found = currentRun()?.workOnFiles('open', { paths, writes: true }, () => bodyFor(file)) ?? {};
  } catch {
    // SQLite says in its own words that it cannot open the file.
  }
  const options = found.isReadOnly ? [{ ...rest[0], readOnly: true }] : rest;
  return [found.body ?? path.join(disk.store.folder, 'none', 'none'), ...options];
}

/** @type {(owner: any, key: string, way: (call: () => any, values: any[]) => unknown) => void} */
function around(owner, key, way) {
  if (typeof owner[key] !== 'function') return;
  owner[key] = new Proxy(owner[key], {
    apply: (original, self, values) => way(() => Reflect.apply(original, self, values), values),
  });
}

/** @param {any} database The prototype. */
function guard(database) {
  for (const key of ['exec', 'prepare'])
    around(database, key, (call, [sql]) => (checkSql(sql), call()));
  around(database, 'location', (call) => {
    const body = call();
    return names.get(body) ?? body;
  });
  around(database, 'loadExtension', (call) => (checkAddon('an extension of SQLite'), call()));
  around(database, 'createTagStore', (call) => {
    const tags = call();
    for (const key of ['all', 'get', 'iterate', 'run']) {
      const tag = tags[key];
      /** @type {Callable} */
      const value = (texts, ...rest) => (
        checkSql(texts?.join?.('?')),
        tag.call(tags, texts, ...rest)
      );
      Object.defineProperty(tags, key, { value, writable: true, configurable: true });
    }
    return tags;
  });
}

function install() {
  const binding = bindingOf('sqlite');
  if (!binding) return;
  const Real = binding.Database ?? binding.DatabaseSync;
  let hasOpened = false;
  const Database = new Proxy(Real, {
    construct(_original, values, target) {
      if (!hasOpened && disk.store.folder !== '') {
        const setter = new Real(':memory:');
        setter.exec(`PRAGMA temp_store_directory = '${disk.store.folder.replaceAll("'", "''")}'`);
        setter.close();
      }
      hasOpened = true;
      return Reflect.construct(Real, values.length > 0 ? mapped(values) : [], target);
    },
  });
  for (const key of Object.keys(binding)) if (binding[key] === Real) binding[key] = Database;
  Real.prototype.constructor = Database;
  guard(Real.prototype);
  around(binding, 'backup', () => disk.refuse('`backup` of node:sqlite'));
}

module.exports = { install };
