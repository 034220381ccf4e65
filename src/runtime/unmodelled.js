// What real hosts have and evsim does not. Using such a thing ends the run with its name; testing for
// it does not. ../surface.txt says what the real ones have, so no unit lists what it lacks.
'use strict';

const { defineProperty, getPrototypeOf } = Object;
const symbols = Symbol;

/** What one of these has is not thereby right for an heir: Buffer has an `indexOf` of its own. */
const bases = [Object, Function, Array, Error, Map, Uint8Array, getPrototypeOf(Uint8Array)];
bases.push(...bases.map((base) => base.prototype));

/** @param {string} what */
const notModelled = (what) => `${what} is not modelled; ${host.advice}`;

/**
 * @param {string} what As in "the `close` option of `events.on`".
 * @returns {never}
 */
function refuseUse(what) {
  return host.refuse(notModelled(what));
}

/** @type {(name: string) => never} */
const refuse = (name) => refuseUse(`\`${name}\``);

/**
 * Gives `object` what the real one has and it lacks, to be refused by name, and the real one's
 * `Symbol.toStringTag`. It takes away what this version of Node does not have.
 * @template {object} T
 * @param {T} object
 * @param {string} owner As in surface.txt: `Event`, `Event.prototype`, `process` or `node:fs`.
 * @param {string} [fields] The members that each instance gets from its constructor.
 */
function complete(object, owner, fields) {
  /** @type {object[]} */
  const levels = [object];
  for (let level = object; (level = getPrototypeOf(level)) && !bases.includes(level);)
    levels.push(level);
  if (fields) levels.push(Object.fromEntries(fields.split(/\s+/).map((name) => [name])));
  host.complete(owner, owner.startsWith('node:'), symbols, ...levels);
  return object;
}

/**
 * `complete` for a class and its prototype.
 * @template {Function} T
 * @param {T} kind
 * @param {string} [fields]
 */
function completeClass(kind, fields, name = kind.name) {
  complete(kind.prototype, `${name}.prototype`, fields);
  return complete(kind, name);
}

/**
 * Defines a property as a class defines a method.
 * @type {(object: object, key: string | symbol, value: unknown, enumerable?: boolean) => unknown}
 */
function put(object, key, value, enumerable = false) {
  defineProperty(object, key, { value, writable: true, configurable: true, enumerable });
  return value;
}

/**
 * Gives `object` a property whose value is made on first use.
 * @param {object} object
 * @param {string} key
 * @param {() => unknown} make
 */
function defineLazily(object, key, make, enumerable = false) {
  /** @param {unknown} value */
  const set = (value) => put(object, key, value, enumerable);
  defineProperty(object, key, { get: () => set(make()), set, configurable: true, enumerable });
}

module.exports = { complete, completeClass, defineLazily, notModelled, put, refuse, refuseUse };
