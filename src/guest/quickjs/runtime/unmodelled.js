// What real hosts have and evsim does not. Using such a thing ends the run with its name.
'use strict';

/**
 * @param {string} name
 * @returns {never}
 */
function refuse(name) {
  return host.refuse(`\`${name}\` is not modelled`);
}

/**
 * Something that may be tested with `typeof` and passed around, but not used.
 * @param {string} name
 * @param {object} shape A function or an object.
 */
function placeholder(name, shape) {
  const use = () => refuse(name);
  return new Proxy(shape, {
    apply: use,
    construct: use,
    ownKeys: use,
    set: (_, key) => refuse(`${name}.${String(key)}`),
    get(target, key) {
      if (key === Symbol.hasInstance) return () => false;
      if (key === Symbol.toPrimitive || key === Symbol.iterator) return use;
      if (typeof key === 'symbol' || key in target) return Reflect.get(target, key);
      return refuse(`${name}.${key}`);
    },
  });
}

/**
 * Defines a property whose value is made when it is first read.
 * @param {object} object
 * @param {string} key
 * @param {() => unknown} make
 */
function defineLazily(object, key, make, enumerable = false) {
  /** @param {unknown} value */
  const set = (value) => {
    Object.defineProperty(object, key, { value, writable: true, configurable: true, enumerable });
    return value;
  };
  Object.defineProperty(object, key, {
    get: () => set(make()),
    set,
    configurable: true,
    enumerable,
  });
}

/**
 * Gives `object` members that are not modelled. In `members`, `name()` is a function and `name{}`
 * an object, both refused only when used. A bare name is a value, refused when read or written.
 * @template {object} T
 * @param {T} object
 * @param {string} prefix
 * @param {string} members
 */
function withhold(object, prefix, members) {
  for (const member of members.trim().split(/\s+/)) {
    const kind = member.endsWith('()') || member.endsWith('{}') ? member.slice(-2) : '';
    const key = kind ? member.slice(0, -2) : member;
    if (kind) {
      defineLazily(object, key, () =>
        placeholder(prefix + key, kind === '()' ? function () {} : {}),
      );
    } else {
      const use = () => refuse(prefix + key);
      Object.defineProperty(object, key, { get: use, set: use, configurable: true });
    }
  }
  return object;
}

module.exports = { refuse, defineLazily, withhold };
