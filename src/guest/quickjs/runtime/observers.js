// MutationObserver. The host decides when observers are called; this file keeps their records.
'use strict';

const errors = require('./errors');
const { mutationWatchers } = require('./page');

/** @param {string | undefined} text */
const textNodes = (text) => (text ? [{ nodeType: 3, data: text, textContent: text }] : []);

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
    const { type, target, attributeName = null, oldValue = null } = change;
    const reasons = [...this.#observed].filter(
      ([node, options]) =>
        (node === target || (options.subtree && node.contains(target))) && wants(options, change),
    );
    if (reasons.length === 0) return;
    this.#records.push({
      type,
      target,
      attributeName,
      oldValue: reasons.some(([, options]) => options.attributeOldValue) ? oldValue : null,
      addedNodes: textNodes(change.newText),
      removedNodes: textNodes(change.oldText),
    });
    host.signalObserver(this.#observer, true);
  }
  /** @type {(node: any, options?: any) => void} */
  observe(node, options = {}) {
    if (typeof node?.contains !== 'function') throw errors.wrongType('target', 'Node', node);
    const { attributes = Boolean(options.attributeFilter || options.attributeOldValue) } = options;
    if (
      !attributes &&
      !options.childList &&
      !options.characterData &&
      !options.characterDataOldValue
    )
      throw new TypeError('one of attributes, characterData and childList must be true');
    this.#observed.set(node, { ...options, attributes });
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

module.exports = { MutationObserver };
