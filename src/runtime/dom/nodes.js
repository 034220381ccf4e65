// The page's nodes, other than its elements and the document.
'use strict';

const events = require('../web/events');
const { BY_HOST, needHost } = require('../web/interfaces');
const { completeClass } = require('../unmodelled');

/** @type {((change: Mutation) => void)[]} */
const mutationWatchers = [];

/** @param {Mutation} change */
function record(change) {
  for (const watch of mutationWatchers) watch(change);
}

class Node extends events.EventTarget {
  /** @param {symbol} [key] */
  constructor(key) {
    needHost(key);
    super();
  }
  /** @returns {any} */
  get parentNode() {
    const { parent } = events.stateOf(this);
    return parent instanceof Node ? parent : null;
  }
  /** @returns {any} */
  get parentElement() {
    return this.parentNode?.nodeType === 1 ? this.parentNode : null;
  }
  get isConnected() {
    return events.pathFrom(this).includes(globalThis);
  }
  /** @param {Node | null} node */
  contains(node) {
    while (node && node !== this) node = node.parentNode;
    return Boolean(node);
  }
}
for (const [name, value] of Object.entries({ ELEMENT_NODE: 1, TEXT_NODE: 3, DOCUMENT_NODE: 9 })) {
  for (const owner of [Node, Node.prototype]) Object.defineProperty(owner, name, { value });
}
completeClass(Node);

/** One that is in no tree. Libraries change one to have an observer called. */
class Text extends Node {
  #data;

  constructor(data = '') {
    super(BY_HOST);
    events.adopt(this, host.newNode());
    this.#data = `${data}`;
  }
  get nodeType() {
    return 3;
  }
  get length() {
    return this.#data.length;
  }
  get data() {
    return this.#data;
  }
  set data(value) {
    const oldValue = this.#data;
    this.#data = value === null ? '' : `${value}`;
    record({ type: 'characterData', target: this, oldValue });
  }
  get nodeValue() {
    return this.#data;
  }
  set nodeValue(value) {
    this.data = value ?? '';
  }
  get textContent() {
    return this.#data;
  }
  set textContent(value) {
    this.data = value ?? '';
  }
}
completeClass(Text);

module.exports = { Node, Text, mutationWatchers, record };
