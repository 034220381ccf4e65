// The names that a CommonJS module seems to export. Like Node, it looks and does not run.
'use strict';

const { parse } = require('./lib-lexer');
const { resolve } = require('./resolve');

/** @type {(file: string, seen: Set<string>) => string[]} */
function apparentNames(file, seen) {
  if (!file.startsWith('/') || /\.(json|node)$/.test(file) || seen.has(file)) return [];
  seen.add(file);
  try {
    const { exports, reexports } = parse(host.source(file));
    /** @param {string} specifier */
    const passedOn = (specifier) => {
      try {
        return apparentNames(resolve(specifier, file, 'require'), seen);
      } catch {
        return [];
      }
    };
    return [...exports, ...reexports.flatMap(passedOn)];
  } catch {
    // Running the file will tell of its syntax error.
    return [];
  }
}

module.exports = {
  /** @param {string} file */
  lex: (file) => JSON.stringify([...new Set(apparentNames(file, new Set()))]),
};
