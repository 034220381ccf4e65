// MutationObserver. The host decides when observers are called; this file keeps their records.
'use strict';

const errors = require('../errors');
const { BY_HOST, dictionary, needHost } = require('../web/interfaces');
const { Node, Text, mutationWatchers } = require('./nodes');
const { completeClass } = require('../unmodelled');

/** @param {string | undefined} text */
const textNodes = (text) => require('./collections').nodeList(text ? [new Text(text)] : []);

class MutationRecord {
  /**
   * @param {symbol} key
   * @param {Mutation} change
   * @param {boolean} keepsOldValue
   */
  constructor(key, change, keepsOldValue) {
    needHost(key);
    this.type = change.type;
    this.target = change.target;
    this.attributeName = change.attributeName ?? null;
    this.oldValue = (keepsOldValue ? change.oldValue : null) ?? null;
    this.addedNodes = textNodes(change.newText);
    this.removedNodes = textNodes(change.oldText);
  }
}
completeClass(MutationRecord, 'type target attributeName oldValue addedNodes removedNodes');

/**
 * @param {any} options
 * @param {Mutation} change
 */
function wants(options, { type, attributeName }) {
  return (
    options[type] &&
    (type !== 'attributes' || (options.attributeFilter?.includes(attributeName) ?? true))
  );
}

class MutationObserver {
  #observer;
  /** @type {Map<any, any>} The options for each node. */
  #observed = new Map();
  /** @type {object[]} */
  #records = [];

  /** @param {Callback} callback */
  constructor(callback) {
    errors.needFunction(callback);
    this.#observer = host.newObserver(
      () => callback.call(this, this.takeRecords(), this),
      callback,
    );
    mutationWatchers.push((change) => this.#consider(change));
  }
  /** @param {Mutation} change */
  #consider(change) {
    const { type, target } = change;
    const reasons = [...this.#observed].filter(
      ([node, options]) =>
        (node === target || (options.subtree && node.contains(target))) && wants(options, change),
    );
    if (reasons.length === 0) return;
    const option = type === 'attributes' ? 'attributeOldValue' : 'characterDataOldValue';
    const keepsOldValue = reasons.some(([, options]) => options[option]);
    this.#records.push(new MutationRecord(BY_HOST, change, keepsOldValue));
    host.signalObserver(this.#observer, true);
  }
  /** @type {(node: any, options?: any) => void} */
  observe(node, options = undefined) {
    if (!(node instanceof Node)) throw errors.wrongType('target', 'Node', node);
    const { attributeOldValue, characterDataOldValue, childList, subtree } = dictionary(options);
    const attributeFilter = options?.attributeFilter && [...options.attributeFilter];
    const {
      attributes = attributeOldValue !== undefined || attributeFilter !== undefined,
      characterData = characterDataOldValue !== undefined,
    } = dictionary(options);
    if (!attributes && !childList && !characterData)
      throw new TypeError('one of attributes, characterData and childList must be true');
    if (
      (!attributes && (attributeOldValue || attributeFilter)) ||
      (!characterData && characterDataOldValue)
    )
      throw new TypeError('an option refines a kind of change that is not observed');
    const kinds = { attributes, characterData, childList, subtree };
    this.#observed.set(node, {
      ...kinds,
      attributeFilter,
      attributeOldValue,
      characterDataOldValue,
    });
  }
  takeRecords() {
    host.signalObserver(this.#observer, false);
    return this.#records.splice(0);
  }
  disconnect() {
    this.#observed.clear();
    this.takeRecords();
  }
}

completeClass(MutationObserver);

module.exports = { MutationObserver, MutationRecord };
