// Questions about the trees that acorn makes.
'use strict';

/** @param {any} node */
const isFunction = (node) => /^(Arrow)?Function(Declaration|Expression)$/.test(node.type);

/** In the order of the source. @param {any} node @returns {any[]} */
function childrenOf(node) {
  const children = Object.values(node)
    .flat()
    .filter((it) => typeof it?.type === 'string');
  return children.sort((a, b) => a.start - b.start);
}

/** @param {any} node @returns {any} */
const unwrapped = (node) =>
  node.type === 'ParenthesizedExpression' ? unwrapped(node.expression) : node;

/** What the language calls a function. @type {(node: any, parent: any) => string} */
function nameOf(node, parent) {
  const isValue = parent.value === node || parent.init === node || parent.right === node;
  const holder =
    node.id ?? (isValue && !parent.computed && (parent.key ?? parent.id ?? parent.left));
  if (!holder) return '';
  return holder.type === 'PrivateIdentifier'
    ? `#${holder.name}`
    : `${holder.name ?? holder.value ?? ''}`;
}

/** @param {any} pattern @returns {string[]} */
function namesIn(pattern) {
  if (pattern.type === 'Identifier') return [pattern.name];
  const parts = pattern.properties ??
    pattern.elements ?? [pattern.argument ?? pattern.left ?? pattern.value];
  return parts.filter(Boolean).flatMap(namesIn);
}

/** The names that a declaration binds. @param {any} node @returns {string[]} */
const declaredBy = (node) =>
  (node.declarations ?? [node]).flatMap((/** @type {any} */ it) => namesIn(it.id));

/**
 * What the statements of a function or a file hoist. A function is `clashing` if it stands among
 * them, and something else that is hoisted has its name.
 * @param {any[]} statements
 */
function hoistedIn(statements) {
  const own = statements.filter((it) => it.type === 'FunctionDeclaration');
  /** @type {Set<string>} */
  const variables = new Set();
  /** @type {string[]} */
  const declared = [];
  /** @param {any} node */
  function look(node) {
    if (node.type === 'FunctionDeclaration') declared.push(node.id?.name);
    else if (node.kind === 'var') for (const name of declaredBy(node)) variables.add(name);
    else if (/Statement$|^(SwitchCase|CatchClause)$/.test(node.type))
      childrenOf(node).forEach(look);
  }
  statements.forEach(look);
  const isShared = (/** @type {string} */ name) =>
    variables.has(name) || declared.indexOf(name) !== declared.lastIndexOf(name);
  return {
    variables,
    functions: new Set(own.map((it) => it.id.name)),
    clashing: own.filter((it) => isShared(it.id.name)),
  };
}

module.exports = { childrenOf, declaredBy, hoistedIn, isFunction, nameOf, unwrapped };
