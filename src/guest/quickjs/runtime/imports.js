// What `import` needs beside QuickJS's own linking: names, `import.meta`, and a stand-in ES module
// for each builtin, CommonJS module or JSON file.
'use strict';

const { load } = require('./modules');
const { isModule, resolve } = require('./resolve');

/** modules.c knows a stand-in by this start of its name. */
const STAND_IN = 'evsim:import ';

/**
 * The names that a CommonJS module seems to export. Like Node, it looks and does not run.
 * @param {string} file
 * @param {Set<string>} seen
 * @returns {string[]}
 */
function apparentNames(file, seen) {
  if (file.endsWith('.json') || seen.has(file)) return [];
  seen.add(file);
  if (file.startsWith('node:')) return usableNames(load(file));
  const text = host.source(file);
  /** @param {RegExp} pattern */
  const found = (pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
  const passedOn = found(
    /(?:module\.exports\s*=\s*|__export(?:Star)?\()require\(["']([^"']+)["']\)/g,
  );
  return [
    ...found(/\bexports\.([\w$]+)\s*=(?!=)/g),
    ...found(/(?:\bexports\[|defineProperty\((?:module\.)?exports,\s*)["']([\w$]+)["']/g),
    ...found(/module\.exports\s*=\s*\{([^}]*)/g).flatMap(
      (list) => list.match(/(?<=(^|,)\s*)[\w$]+/g) ?? [],
    ),
    ...passedOn.flatMap((specifier) => apparentNames(resolve(specifier, file, 'require'), seen)),
  ];
}

/**
 * Leaves out the members that are refused as soon as they are read.
 * @param {object} builtin
 */
function usableNames(builtin) {
  return Object.entries(Object.getOwnPropertyDescriptors(builtin))
    .filter(([, { get, enumerable }]) => get?.name !== 'withheld' || enumerable)
    .map(([name]) => name);
}

/** @param {string} name */
function standIn(name) {
  const names = [...new Set(apparentNames(name.slice(STAND_IN.length), new Set()))];
  const lines = names
    .filter((it) => it !== 'default' && /^[a-z_$][\w$]*$/i.test(it))
    .map((it, i) => `const value${i} = whole.${it}; export { value${i} as ${it} };`);
  return ['const whole = import.meta.load(); export default whole;', ...lines].join('\n');
}

/** @type {(meta: object, name: string) => void} */
function fillMeta(meta, name) {
  if (name.startsWith(STAND_IN)) {
    Object.assign(meta, { load: () => load(name.slice(STAND_IN.length)) });
    return;
  }
  const dirname = require('./path').dirname(name);
  Object.assign(meta, { url: `file://${encodeURI(name)}`, filename: name, dirname });
}

module.exports = {
  standIn,
  fillMeta,
  /** @type {(specifier: string, importer: string) => string} */
  resolve(specifier, importer) {
    const file = resolve(specifier, importer, 'import');
    return isModule(file) ? file : STAND_IN + file;
  },
};
