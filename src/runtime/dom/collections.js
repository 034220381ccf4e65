// The lists that the page gives. They are no arrays: neither has `map`, and only one has `forEach`.
'use strict';

const { complete, put, refuse } = require('../unmodelled');

const SHARED = {
  /** @type {(this: ArrayLike<unknown>, index: number) => unknown} */
  item(index) {
    return this[index >>> 0] ?? null;
  },
  [Symbol.iterator]: Array.prototype.values,
};

const { entries, forEach, keys, values } = Array.prototype;
const NODE_LIST = complete(
  { ...SHARED, entries, forEach, keys, values, length: 0 },
  'NodeList.prototype',
);
const COLLECTION = {
  ...SHARED,
  namedItem: () => refuse('HTMLCollection.namedItem'),
  [Symbol.toStringTag]: 'HTMLCollection',
};

/** @type {(prototype: object, nodes: unknown[]) => object} */
function listOf(prototype, nodes) {
  const list = Object.assign(Object.create(prototype), nodes);
  put(list, 'length', nodes.length);
  return list;
}

module.exports = {
  /** @param {unknown[]} nodes */
  nodeList: (nodes) => listOf(NODE_LIST, nodes),
  /** @param {unknown[]} elements */
  collection: (elements) => listOf(COLLECTION, elements),
};
