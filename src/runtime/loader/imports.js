// What `import` needs beside QuickJS's own linking: names, `import.meta`, and when `import()` acts.
'use strict';

const { isModule, resolve } = require('./resolve');
const { refuseUse } = require('../unmodelled');

/** Starts a name that is resolved already. */
const RESOLVED = 'evsim:file ';

/**
 * The microtasks that `import()` takes on each Node: until the module runs, and more for each level of
 * its own imports; from then until the promise settles; and in all for one that is loaded, or missing.
 * @type {Record<number, {start: number, level: number, end: number, again: number, missing: number}>}
 */
const ROUNDS = {
  18: { start: 16, level: 0, end: 9, again: 12, missing: 9 },
  20: { start: 11, level: 0, end: 6, again: 7, missing: 3 },
  24: { start: 4, level: 2, end: 6, again: 7, missing: 4 },
  26: { start: 0, level: 0, end: 5, again: 5, missing: 4 },
};

/** The files and builtins that some `import` has asked for. */
const asked = new Set(host.isEntryCommon() ? [] : [host.paths().entry]);

/** @param {string} file */
const staticRequests = (file) => host.requests(file).filter((it) => it.clause !== '');

/** @type {(specifier: string, importer: string, hasAttributes: boolean, isGuarded: boolean) => string} */
function find(specifier, importer, hasAttributes, isGuarded) {
  const file = resolve(specifier, importer, 'import', isGuarded);
  if (require('../fs/disk').overlay(file)) refuseUse('`import` of a file that the run wrote');
  if (host.isNode && file.endsWith('.json') && !hasAttributes) {
    const message = `Module "${specifier}" needs an import attribute of "type: json"`;
    throw require('../errors').codedError('ERR_IMPORT_ATTRIBUTE_MISSING', message, TypeError);
  }
  // TypeScript, JSX and compiled code are refused later.
  const [suffix] = /\.(?!([cm]?[jt]sx?|json|node|wasm)$)\w+$/.exec(file) ?? [];
  if (host.isNode && suffix) {
    const message = `Unknown file extension "${suffix}" for ${file}`;
    throw require('../errors').codedError('ERR_UNKNOWN_FILE_EXTENSION', message, TypeError);
  }
  return file;
}

/** Node rejects any that it knows of. @param {string} file */
function refuseAttributesOf(file) {
  if (host.isNode && !file.endsWith('.json'))
    refuseUse('an import attribute on a module that is not JSON');
}

/**
 * What QuickJS is to call a module.
 * @type {(specifier: string, importer: string) => string}
 */
function nameOf(specifier, importer) {
  if (specifier.startsWith(RESOLVED)) return specifier.slice(RESOLVED.length);
  if (specifier.startsWith('evsim:')) return specifier;
  const requests = staticRequests(importer).filter((it) => it.name === specifier);
  const file = find(
    specifier,
    importer,
    requests.every((it) => it.hasAttributes),
    false,
  );
  if (requests.some((it) => it.hasAttributes)) refuseAttributesOf(file);
  const clauses = requests.map((it) => it.clause);
  asked.add(file);
  return isModule(file) ? file : require('./stand-ins').standInFor(file, specifier, clauses);
}

/**
 * How many levels of imports lie below a module.
 * @param {string} file
 */
function levelsBelow(file) {
  const seen = new Set([file]);
  let levels = -1;
  for (let level = [file]; level.length > 0; levels++) {
    const files = level.filter((it) => /^\/.*\.m?js$/.test(it));
    level = files.flatMap((from) =>
      staticRequests(from).flatMap(({ name }) => require('./resolve').tryResolve(name, from) ?? []),
    );
    level = level.filter((it) => !seen.has(it) && seen.add(it));
  }
  return levels;
}

/**
 * @param {string} specifier
 * @param {string} importer
 * @param {boolean} hasAttributes
 * @param {boolean} isGuarded
 * @param {(name: string, resolve: Callback, reject: Callback) => void} link Loads and runs a module.
 * @param {Callback} fulfil
 * @param {Callback} reject
 * @returns {{start: () => void, takesTrip?: boolean}} It starts in a microtask, or after the trip.
 */
function planImport(specifier, importer, hasAttributes, isGuarded, link, fulfil, reject) {
  const { afterRounds } = require('../rounds');
  const rounds = ROUNDS[host.nodeMajor] ?? { start: 0, level: 0, end: 2, again: 2, missing: 1 };
  let [file, name] = ['', ''];
  try {
    file = find(specifier, importer, hasAttributes, isGuarded);
    if (hasAttributes) refuseAttributesOf(file);
    name = isModule(file)
      ? RESOLVED + file
      : require('./stand-ins').standInFor(file, specifier, []);
  } catch (error) {
    return {
      start: () => afterRounds(rounds.missing - 1, () => reject(error)),
      takesTrip: !host.isNode,
    };
  }
  const isNew = !asked.has(file);
  const takesTrip = host.modulesTakeTrips && file.startsWith('/') && (isNew || !host.isNode);
  const before = isNew
    ? rounds.start + (rounds.level && rounds.level * levelsBelow(file))
    : rounds.again - rounds.end;
  /** @type {(settle: Callback) => Callback} QuickJS takes one microtask, and the importer's reaction is the last. */
  const late = (settle) => (result) => afterRounds(rounds.end - 2, () => settle(result));
  function run() {
    asked.add(file);
    link(name, late(fulfil), late(reject));
  }
  return { start: () => afterRounds(takesTrip ? 1 : before, run), takesTrip };
}

/** @type {(meta: object, name: string) => void} */
function fillMeta(meta, name) {
  if (name.startsWith('evsim:')) {
    Object.assign(meta, require('./stand-ins').metaOf(name));
    return;
  }
  const { urlOf } = require('../node/file-url');
  /** @param {string} specifier */
  function resolveToUrl(specifier) {
    const file = require('./resolve').tryResolve(String(specifier), name);
    if (!file) refuseUse('`import.meta.resolve` of what is not there');
    return file.startsWith('/') ? urlOf(file) : file;
  }
  Object.assign(
    meta,
    host.nodeMajor !== 18 && { dirname: require('./resolve').folderOf(name), filename: name },
    host.nodeMajor >= 24 && { main: name === host.paths().entry },
    { resolve: resolveToUrl, url: urlOf(name) },
  );
}

module.exports = { fillMeta, nameOf, planImport };
