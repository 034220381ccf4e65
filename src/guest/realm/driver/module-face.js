// Takes the `import` and `export` declarations out of a module, for ../kernel/loader.js to act on.
'use strict';

const { declaredBy } = require('./syntax.js');

/**
 * @typedef {object} Request
 * @property {string} specifier
 * @property {number} place
 * @property {boolean} hasAttributes
 * @property {boolean} exportsAll
 * @property {{ name: string, local?: string, exported?: string }[]} names `*` is the whole module.
 */

/** @param {any} node An identifier or a string. */
const textOf = (node) => node.name ?? node.value;

/** @param {any} node */
const isNamedDeclaration = (node) => /Declaration$/.test(node.type) && node.id;

/** @param {any} specifier */
function nameIn({ type, imported, local, exported }) {
  if (type === 'ExportSpecifier') return { name: textOf(local), exported: textOf(exported) };
  const name = imported ? textOf(imported) : type === 'ImportDefaultSpecifier' ? 'default' : '*';
  return { name, local: local.name };
}

/** Each export of a statement, with the variable that holds it. @param {any} node @returns {string[][]} */
function exportsOf({ type, declaration, specifiers, source }) {
  if (type === 'ExportDefaultDeclaration')
    return [['default', isNamedDeclaration(declaration) ? declaration.id.name : '$default']];
  if (type !== 'ExportNamedDeclaration' || source) return [];
  if (declaration) return declaredBy(declaration).map((name) => [name, name]);
  return specifiers.map((/** @type {any} */ it) => [textOf(it.exported), it.local.name]);
}

class ModuleFace {
  /** @type {Request[]} */
  requests = [];

  /** @param {{ update(start: number, end: number, text: string): unknown }} code @param {(start: number) => number} place */
  constructor(code, place) {
    this.code = code;
    this.place = place;
  }

  /** The code that gives the loader a module's exports. @param {any[]} statements */
  static providing(statements) {
    const getters = statements
      .flatMap(exportsOf)
      .map(([name, local]) => `${JSON.stringify(name)}:()=>${local}`);
    return `$module.provide({${getters}});`;
  }

  /** @param {any} node */
  take(node) {
    const { declaration, source, specifiers = [], exported } = node;
    const isValue = node.type === 'ExportDefaultDeclaration' && !isNamedDeclaration(declaration);
    this.code.update(node.start, declaration?.start ?? node.end, isValue ? 'const $default=' : ';');
    if (!source) return;
    this.requests.push({
      specifier: source.value,
      place: this.place(source.start),
      hasAttributes: node.attributes?.length > 0,
      exportsAll: node.type === 'ExportAllDeclaration' && !exported,
      names: exported ? [{ name: '*', exported: textOf(exported) }] : specifiers.map(nameIn),
    });
  }
}

module.exports = { ModuleFace };
