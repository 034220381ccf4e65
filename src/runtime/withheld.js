// What happens when a script reads or writes a member that the real host has and evsim does not.
'use strict';

const { complete, notModelled, put, refuse } = require('./unmodelled');

/** Code asks any object for these, to learn what it is. */
const probes = ['then', 'toJSON', '__esModule', 'default'];

/** @type {Record<string, unknown>} A value of each type, for `typeof`. */
const samples = { string: '', number: 0, boolean: false, symbol: Symbol(), null: null, undefined };

/** @type {Map<string, unknown>} */
const placeholders = new Map();

/** @type {(owner: string, name: string) => string} */
const fullName = (owner, name) =>
  owner === 'globalThis' ? name : `${owner.replace(/\.prototype$/, '')}.${name}`;

/** @param {string} type */
const isPassive = (type) => type === 'function' || type === 'object';

/**
 * A class that cannot be called has no instances, unless it is one that the host makes them of.
 * @type {(name: string, value: any) => boolean}
 */
function hasInstance(name, value) {
  const mayBe = /Event$/.test(name)
    ? 'stopPropagation' in Object(value)
    : /(Element|Node|Document|Window|Text|Performance)$/.test(name) &&
      'addEventListener' in Object(value);
  return mayBe && refuse(`instanceof ${name}`);
}

/**
 * Something that may be tested with `typeof`, passed around and extended, but not used.
 * @param {string} name
 * @param {string} type
 * @returns {any}
 */
function placeholder(name, type) {
  if (placeholders.has(name)) return placeholders.get(name);
  const place = host.here();
  const use = () => host.refuseNamed(notModelled(`\`${name}\``), ...place);
  const isListed = host.members(name) !== undefined;
  const isClass = type === 'function' && /(^|[.:])[A-Z]\w*$/.test(name);
  const shape = type === 'function' ? function () {} : {};
  if (type === 'function') put(shape, 'name', name.split(/[.:]/).at(-1));
  if (type === 'function')
    Reflect.set(shape, 'prototype', placeholder(`${name}.prototype`, 'object'));
  /** Whether the real one is known to have that key, or to lack it. @param {string | symbol} key */
  const isKnown = (key) => isListed || typeof key === 'symbol' || probes.includes(key);
  /** @type {object} */
  const proxy = new Proxy(complete(shape, name), {
    apply: use,
    construct: use,
    ownKeys: (target) => (isListed ? Reflect.ownKeys(target) : use()),
    has: (target, key) => (isKnown(key) ? key in target : use()),
    getOwnPropertyDescriptor: (target, key) =>
      Reflect.getOwnPropertyDescriptor(target, key) ?? (isKnown(key) ? undefined : use()),
    getPrototypeOf: (target) =>
      name.endsWith('.prototype') ? use() : Reflect.getPrototypeOf(target),
    set: (target, key, value, receiver) =>
      receiver === proxy && !(isListed && key in target)
        ? refuse(fullName(name, String(key)))
        : Reflect.set(target, key, value, receiver),
    get(target, key, receiver) {
      if (key === Symbol.hasInstance && receiver === proxy) return hasInstance.bind(null, name);
      if (key === Symbol.toPrimitive || key === Symbol.iterator) return use;
      // A class may have a `bind` of its own, as AsyncResource has.
      if (key === 'bind' && isClass && !isListed) return placeholder(`${name}.bind`, 'function');
      if (isKnown(key) || key in target) return Reflect.get(target, key, receiver);
      return refuse(fullName(name, String(key)));
    },
  });
  placeholders.set(name, proxy);
  return proxy;
}

/** @type {(owner: string, name: string, type: string) => unknown} */
function get(owner, name, type) {
  if (isPassive(type)) return placeholder(fullName(owner, name), type);
  return type in samples && host.isAskedType(name) ? samples[type] : refuse(fullName(owner, name));
}

/**
 * A script may replace a function or an object, as a polyfill does, and may want a global's name for
 * itself. But the real host would act on a new value, handler or hook, and evsim would not.
 * @type {(owner: string, name: string, type: string, receiver: object, value: unknown) => void}
 */
function set(owner, name, type, receiver, value) {
  const isHeeded =
    owner === 'globalThis'
      ? /^(on|(location|navigator)$)/.test(name)
      : !isPassive(type) || /^(_|@|on[a-z]{3})/.test(name) || /^(Module\.|require$)/.test(owner);
  if (isHeeded) refuse(fullName(owner, name));
  put(receiver, name, value, true);
}

/** @param {unknown} value */
const isPlaceholder = (value) => [...placeholders.values()].includes(value);

module.exports = { get, isPlaceholder, placeholder, set };
