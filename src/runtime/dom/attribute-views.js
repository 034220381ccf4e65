// The objects through which a script sees an element's attributes: `classList`, `dataset` and `style`.
'use strict';

const { DOMException } = require('../errors');
const { complete, refuse } = require('../unmodelled');

/**
 * @typedef {object} Owner
 * @property {(name: string) => string | null} getAttribute
 * @property {(name: string, value: unknown) => void} setAttribute
 * @property {(name: string) => void} removeAttribute
 */

/** @param {string} name */
const dashed = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** @param {unknown} value */
function token(value) {
  const text = `${value}`;
  if (text === '') throw new DOMException('The token provided must not be empty.', 'SyntaxError');
  if (!/\s/.test(text)) return text;
  throw new DOMException(`The token provided ('${text}') has a space.`, 'InvalidCharacterError');
}

/** @param {Owner} owner */
function classListOf(owner) {
  const names = () => owner.getAttribute('class')?.match(/\S+/g) ?? /** @type {string[]} */ ([]);
  /** @param {string[]} all */
  function update(all) {
    if (all.length > 0 || owner.getAttribute('class') !== null)
      owner.setAttribute('class', [...new Set(all)].join(' '));
  }
  const list = {
    /** @param {unknown} name */
    contains: (name) => names().includes(`${name}`),
    /** @type {(...added: unknown[]) => void} */
    add: (...added) => update([...names(), ...added.map(token)]),
    /** @param {unknown[]} values */
    remove(...values) {
      const gone = values.map(token);
      update(names().filter((it) => !gone.includes(it)));
    },
    /** @type {(name: unknown, isOn?: boolean) => boolean} */
    toggle(name, isOn = !list.contains(name)) {
      if (Boolean(isOn) !== list.contains(token(name))) (isOn ? list.add : list.remove)(name);
      return Boolean(isOn);
    },
  };
  return complete(list, 'DOMTokenList.prototype');
}

/** @type {(owner: Owner, attributes: Map<string, string>) => object} */
function datasetOf(owner, attributes) {
  /** @param {string | symbol} key */
  const name = (key) => `data-${dashed(String(key))}`;
  /** @param {string | symbol} key */
  const read = (key) => attributes.get(name(key));
  const open = { configurable: true, enumerable: true, writable: true };
  return new Proxy(Object.create(null), {
    get: (_, key) => read(key),
    has: (_, key) => read(key) !== undefined,
    set: (_, key, value) => (owner.setAttribute(name(key), value), true),
    deleteProperty: (_, key) => (owner.removeAttribute(name(key)), true),
    getOwnPropertyDescriptor: (_, key) =>
      read(key) === undefined ? undefined : { ...open, value: read(key) },
    ownKeys: () =>
      [...attributes.keys()]
        .filter((it) => it.startsWith('data-'))
        .map((it) => it.slice(5).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase())),
  });
}

/**
 * A value is kept as it was given: there is no parser of CSS.
 * @param {Owner} owner
 */
function styleOf(owner) {
  /** @type {string | null} */
  let written = null;
  /** @param {string | symbol} key */
  function check(key) {
    if (/^(cssText|length|parentRule|item|[gs]etProperty.*|removeProperty)$/.test(String(key)))
      refuse(`style.${String(key)}`);
    if (owner.getAttribute('style') !== written)
      host.refuse('`style` is not modelled once the attribute has been set as text');
  }
  return new Proxy(Object.create(null), {
    get(rules, key) {
      check(key);
      return typeof key === 'string' ? (rules[key] ?? '') : undefined;
    },
    set(rules, key, value) {
      check(key);
      if ((rules[key] ?? '') === `${value ?? ''}`) return true;
      rules[key] = `${value ?? ''}`;
      const lines = Object.entries(rules).filter(([, text]) => text);
      written = lines.map(([it, text]) => `${dashed(it)}: ${text};`).join(' ');
      owner.setAttribute('style', written);
      return true;
    },
  });
}

module.exports = { classListOf, datasetOf, styleOf };
