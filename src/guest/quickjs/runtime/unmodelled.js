// What real hosts have and evsim does not. Using such a thing ends the run with its name; testing for
// it does not. ../surface.txt says what the real ones have, so no unit lists what it lacks.
'use strict';

const { defineProperty, getPrototypeOf, hasOwn } = Object;

const ADVICE = host.isNode
  ? '`--runtime node` runs the script on real Node'
  : 'real code runs with `--runtime node`, or under `everyOrder` in a test that has a DOM';

/** What one of these has is not thereby right for an heir: Buffer has an `indexOf` of its own. */
const bases = [Object, Function, Array, Error, Map, Uint8Array, getPrototypeOf(Uint8Array)].flatMap(
  (base) => [base, base.prototype],
);

/** Code asks any object for these, to learn what it is. */
const probes = ['then', 'toJSON', '__esModule', 'default'];

/** @type {Record<string, unknown>} A value of each type, for `typeof`. */
const samples = { string: '', number: 0, boolean: false, symbol: Symbol(), null: null, undefined };

/**
 * @param {string} what As in "the `close` option of `events.on`".
 * @returns {never}
 */
function refuseUse(what) {
  return host.refuse(`${what} is not modelled; ${ADVICE}`);
}

/** @type {(name: string) => never} */
const refuse = (name) => refuseUse(`\`${name}\``);

/**
 * The real members of an owner. `isHere` is false for one that only other versions of Node have.
 * @param {string} owner
 */
function realMembers(owner) {
  return host.members(owner).split(' ').slice(1).map(readMember);
}

/** @param {string} text */
function readMember(text) {
  const [member, majors] = text.split('|');
  const [name, type] = member.split(member.includes('=') ? '=' : ':');
  return { name, type, isHere: !majors || majors.includes(String(host.nodeMajor)) };
}

/**
 * The type of a real member, if this host has it.
 * @type {(owner: string, name: string) => string | undefined}
 */
function realType(owner, name) {
  const all = host.members(owner);
  const start = all.indexOf(` ${name}:`) + 1;
  const member = start > 0 ? readMember(all.slice(start).split(' ', 1)[0]) : undefined;
  return member?.isHere ? member.type : undefined;
}

/** @type {(owner: string, name: string) => string} */
const fullName = (owner, name) =>
  owner === 'globalThis' ? name : `${owner.replace(/\.prototype$/, '')}.${name}`;

/**
 * Something that may be tested with `typeof`, passed around and extended, but not used.
 * @param {string} name
 * @param {string} type
 * @param {(name: string) => never} [stop] Ends the run.
 * @returns {any}
 */
function placeholder(name, type, stop = refuse) {
  const use = () => stop(name);
  const isListed = host.members(name) !== '';
  const shape = type === 'function' ? function () {} : {};
  if (type === 'function')
    Object.assign(shape, { prototype: placeholder(`${name}.prototype`, 'object', stop) });
  const proxy = new Proxy(complete(shape, name, '', stop), {
    apply: use,
    construct: use,
    ownKeys: (target) => (isListed ? Reflect.ownKeys(target) : use()),
    set: (target, key, value, receiver) =>
      receiver === proxy && !isListed
        ? stop(`${name}.${String(key)}`)
        : Reflect.set(target, key, value, receiver),
    get(target, key, receiver) {
      if (key === Symbol.hasInstance && receiver === proxy) return () => false;
      if (key === Symbol.toPrimitive || key === Symbol.iterator) return use;
      if (isListed || typeof key === 'symbol' || key in target || probes.includes(key))
        return Reflect.get(target, key, receiver);
      return host.isAskedType(key) ? use : stop(fullName(name, key));
    },
  });
  return proxy;
}

/**
 * A script may replace a function or an object, as a polyfill does. A plain value is refused as soon as
 * it is read or written, unless it is a global, whose name a script may want for itself.
 * @param {object} object
 * @param {string | symbol} key
 * @param {string} owner
 * @param {{name: string, type: string}} member
 */
function withholdMember(object, key, owner, { name, type }, stop = refuse) {
  const isPassive = type === 'function' || type === 'object';
  /** @type {unknown} */
  let made;
  defineProperty(object, key, {
    // tests/surface.test.js and imports.js know such a member by this name.
    get: function withheld() {
      if (isPassive) return (made ??= placeholder(fullName(owner, name), type, stop));
      return type in samples && host.isAskedType(name)
        ? samples[type]
        : stop(fullName(owner, name));
    },
    set(value) {
      if (!isPassive && (owner !== 'globalThis' || name.startsWith('on')))
        stop(fullName(owner, name));
      defineProperty(this, key, { value, writable: true, configurable: true, enumerable: true });
    },
    configurable: true,
    enumerable: isPassive && /^[a-z]/.test(owner) && !/^global|prototype$/.test(owner),
  });
}

/** @type {(object: object, key: string | symbol) => boolean} */
function isOffered(object, key) {
  let level = object;
  do {
    if (hasOwn(level, key)) return true;
  } while ((level = getPrototypeOf(level)) && !bases.includes(level));
  return false;
}

/**
 * Gives `object` what the real one has and it lacks, to be refused by name, and the real one's
 * `Symbol.toStringTag`. It takes away what this version of Node does not have.
 * @template {object} T
 * @param {T} object
 * @param {string} owner As in surface.txt: `Event`, `Event.prototype`, `process` or `node:fs`.
 * @param {string} [fields] The members that each instance gets from its constructor.
 * @param {(name: string) => never} [stop]
 */
function complete(object, owner, fields = '', stop = refuse) {
  const given = fields.split(/\s+/);
  for (const member of realMembers(owner)) {
    const { name, type, isHere } = member;
    const key = name.startsWith('@@') ? Reflect.get(Symbol, name.slice(2)) : name;
    if (!isHere) Reflect.deleteProperty(object, key);
    else if (key === Symbol.toStringTag)
      defineProperty(object, key, { value: type.replaceAll('+', ' '), configurable: true });
    else if (!given.includes(name) && !isOffered(object, key))
      withholdMember(object, key, owner, member, stop);
  }
  return object;
}

/**
 * `complete` for a class and its prototype.
 * @template {Function} T
 * @param {T} kind
 * @param {string} [fields]
 */
function completeClass(kind, fields = '', name = kind.name) {
  complete(kind.prototype, `${name}.prototype`, fields);
  return complete(kind, name);
}

/**
 * Leaves `object` only the members that are named, of those that the real one has.
 * @template {object} T
 * @param {T} object From a library.
 * @param {string} owner
 * @param {string} names
 */
function keepOnly(object, owner, names) {
  const kept = names.split(/\s+/);
  for (const { name } of realMembers(owner)) {
    if (!kept.includes(name)) Reflect.deleteProperty(object, name);
  }
  return complete(object, owner);
}

const withheldGlobals = Object.create(null);

/**
 * A browser has over a thousand globals, so each is made only when a script names it.
 * @param {string | symbol} name
 * @returns {object} It has the property, if the real global object does.
 */
function withheldGlobal(name) {
  const type =
    typeof name === 'string' && !(name in withheldGlobals) && realType('globalThis', name);
  if (type) withholdMember(withheldGlobals, name, 'globalThis', { name, type });
  return withheldGlobals;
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
    defineProperty(object, key, { value, writable: true, configurable: true, enumerable });
    return value;
  };
  defineProperty(object, key, { get: () => set(make()), set, configurable: true, enumerable });
}

/**
 * Withholds members that are there but wrong. In `members`, `name()` is a function and `name{}` an object.
 * @template {object} T
 * @param {T} object
 * @param {string} prefix
 * @param {string} members
 */
function withhold(object, prefix, members) {
  for (const member of members.trim().split(/\s+/)) {
    const type = member.endsWith('()') ? 'function' : member.endsWith('{}') ? 'object' : 'any';
    const name = type === 'any' ? member : member.slice(0, -2);
    withholdMember(object, name, prefix.slice(0, -1) || 'globalThis', { name, type });
  }
  return object;
}

module.exports = {
  complete,
  completeClass,
  defineLazily,
  keepOnly,
  placeholder,
  realType,
  refuse,
  refuseUse,
  withheldGlobal,
  withhold,
};
