// The checks that the web's interfaces make of their callers, with each host's errors.
'use strict';

const { codedError, wrongType } = require('../errors');

/** Passed to a constructor that scripts may not call. */
const BY_HOST = Symbol('by host');

/** @type {(code: string, message: string) => Error} */
const typeError = (code, message) =>
  host.isNode ? codedError(code, message, TypeError) : new TypeError(message);

/** @param {string} name */
const wrongReceiver = (name) =>
  typeError(
    'ERR_INVALID_THIS',
    host.isNode ? `Value of "this" must be of type ${name}` : 'Illegal invocation',
  );

/** @param {unknown} key */
function needHost(key) {
  if (key !== BY_HOST) throw typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

/** @type {(count: number, ...names: string[]) => void} */
function needArguments(count, ...names) {
  if (count >= names.length) return;
  const list = names.map((name) => `"${name}"`).join(' and ');
  const noun = names.length > 1 ? 'arguments' : 'argument';
  throw typeError('ERR_MISSING_ARGS', `The ${list} ${noun} must be specified`);
}

/**
 * What `states` holds for an object, which must be one of that interface.
 * @template T
 * @param {WeakMap<object, T>} states
 * @param {object} object
 * @param {string} name
 */
function stateIn(states, object, name) {
  const state = states.get(object);
  if (state) return state;
  // Some of Node's classes see through one, and some do not.
  if (host.isNode && require('../node/types').types.isProxy(object))
    require('../unmodelled').refuseUse(`a Proxy of \`${name}\``);
  throw wrongReceiver(name);
}

/**
 * A method that was taken from its object does not work.
 * @type {(receiver: unknown, owner: object, name: string) => void}
 */
function needReceiver(receiver, owner, name) {
  if (receiver !== owner) throw wrongReceiver(name);
}

/**
 * The class of an object of the host's whose state no script can see all of, or else undefined.
 * @param {any} value
 */
function hostClassOf(value) {
  if (host.classOf(value) !== host.classOf({})) return undefined;
  if (host.isNode && 'hasRef' in value && '_destroyed' in value) return value.constructor.name;
  const tag = String(value[Symbol.toStringTag] ?? '');
  return host.hasGlobal(tag) ? tag : undefined;
}

/**
 * A dictionary of options, which may be left out.
 * @type {(value: unknown, name?: string) => any}
 */
function dictionary(value, name = 'options') {
  if (value != null && Object(value) !== value) throw wrongType(name, 'object', value);
  return value ?? {};
}

/**
 * A whole number of milliseconds, as a browser takes one that must be in range.
 * @param {any} value
 */
function duration(value) {
  const ms = Math.trunc(+value);
  if (!(ms >= 0 && ms <= Number.MAX_SAFE_INTEGER))
    throw new TypeError("Value is outside the 'unsigned long long' value range.");
  return Math.min(ms, 2 ** 31 - 1);
}

/**
 * Has Node's `inspect` print an instance as the members that `membersOf` gives.
 * @type {(kind: Function, membersOf: (instance: any) => object) => void}
 */
function showAs(kind, membersOf) {
  /** @this {object} */
  function show() {
    return require('../node/inspect').named(this.constructor.name, membersOf(this));
  }
  require('../unmodelled').put(kind.prototype, Symbol.for('nodejs.util.inspect.custom'), show);
}

module.exports = {
  BY_HOST,
  dictionary,
  duration,
  hostClassOf,
  needArguments,
  needHost,
  needReceiver,
  showAs,
  stateIn,
  typeError,
};
