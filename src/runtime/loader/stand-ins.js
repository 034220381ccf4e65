// The ES modules that stand for builtins, CommonJS modules and JSON files.
//
// A binding cannot be made on first use, so each exports only what its importer names: the rest of a
// builtin stays unloaded, and a CommonJS file that gives only its default is not searched for names.
'use strict';

/** linking.c knows a stand-in by this start of its name. A file and the wanted names follow, in JSON. */
const STAND_IN = 'evsim:import ';

/** @param {string} file */
const isBuiltin = (file) => file.startsWith('node:');

/** @param {string} file */
const load = (file) =>
  isBuiltin(file) ? require('../node/builtins').loadBuiltin(file) : require('./modules').load(file);

/** @type {(file: string) => string[]} */
function namesOf(file) {
  if (file.endsWith('.json')) return [];
  if (!isBuiltin(file))
    return [
      ...JSON.parse(host.exportedNames(file)),
      ...(host.nodeMajor >= 24 ? ['module.exports'] : []),
    ];
  const whole = load(file);
  const given = typeof whole === 'function' ? ['length', 'name', 'prototype'] : [];
  return Object.getOwnPropertyNames(whole).filter((name) => !given.includes(name));
}

/**
 * What the clauses of `import` and `export` statements ask for. Null is everything.
 * @param {string[]} clauses
 */
function wantedBy(clauses) {
  const text = clauses.map((it) => it.replace(/\/\/.*|\/\*[^]*?\*\//g, '')).join();
  if (clauses.length === 0 || /[*'"]/.test(text)) return null;
  const items = (text.match(/\{[^}]*/g) ?? []).flatMap((list) => list.slice(1).split(','));
  return items.map((it) => it.trim().split(/\s/)[0]).filter((it) => it && it !== 'default');
}

/**
 * @param {string} file A real path, or `node:` and a name.
 * @param {string} specifier As the importer wrote it.
 * @param {string[]} clauses None for `import()`.
 */
function standInFor(file, specifier, clauses) {
  const wanted = wantedBy(clauses);
  const names = wanted?.length ? namesOf(file) : [];
  const whole = isBuiltin(file) ? load(file) : undefined;
  for (const name of wanted ?? []) {
    if (!names.includes(name))
      throw new SyntaxError(`The module '${specifier}' has no export named '${name}'`);
    // What is refused as soon as it is read is refused here, at the line that names it.
    void whole?.[name];
  }
  return STAND_IN + JSON.stringify([file, wanted && [...new Set(wanted)].sort()]);
}

/** @type {(name: string) => [file: string, wanted: string[] | null]} */
const partsOf = (name) => JSON.parse(name.slice(STAND_IN.length));

/** @param {string} name */
function textOf(name) {
  const [file, wanted] = partsOf(name);
  const lines = (wanted ?? namesOf(file))
    .filter((it) => it !== 'default')
    .map((it) => JSON.stringify(it))
    .map((it, i) => `const v${i} = import.meta.read(whole, ${it}); export { v${i} as ${it} };`);
  return ['const whole = import.meta.load(); export default whole;', ...lines].join('\n');
}

/** @param {string} name */
function metaOf(name) {
  const [file] = partsOf(name);
  /** @type {(whole: any, key: string) => unknown} */
  function read(whole, key) {
    if (key === 'module.exports') return whole;
    const { get, set, enumerable } = Object.getOwnPropertyDescriptor(Object(whole), key) ?? {};
    if (isBuiltin(file) && get && get === set && !enumerable)
      return require('../withheld').placeholder(`${file}.${key}`, 'object');
    try {
      return Object.hasOwn(Object(whole), key) ? whole[key] : undefined;
    } catch {
      return undefined;
    }
  }
  return { load: () => load(file), read };
}

module.exports = { STAND_IN, metaOf, standInFor, textOf };
