// The functions of Node's `util` that have no unit of their own.
'use strict';

const errors = require('../errors');
const { put } = require('../unmodelled');

const custom = Symbol.for('nodejs.util.promisify.custom');

/** @type {(wrapper: Function, original: Function) => any} */
function withMembersOf(wrapper, original) {
  // Packages wrap, as they load, functions that they may never call.
  if (require('../withheld').isPlaceholder(original)) return wrapper;
  const members = Object.getOwnPropertyDescriptors(original);
  Reflect.deleteProperty(members, 'prototype');
  return Object.defineProperties(wrapper, members);
}

/** @param {Callback} original */
function promisify(original) {
  errors.needFunction(original, 'original');
  /**
   * @this {unknown}
   * @param {unknown[]} values
   */
  function promised(...values) {
    return new Promise((resolve, reject) => {
      /** @type {Callback} */
      const done = (error, value) => (error ? reject(error) : resolve(value));
      original.call(this, ...values, done);
    });
  }
  const result = Reflect.get(original, custom) || withMembersOf(promised, original);
  errors.needFunction(result, 'util.promisify.custom');
  return Object.defineProperty(result, custom, { value: result, configurable: true });
}
promisify.custom = custom;

/** @param {unknown} reason */
function forFalsy(reason) {
  const message = 'Promise was rejected with falsy value';
  return Object.assign(errors.codedError('ERR_FALSY_VALUE_REJECTION', message), { reason });
}

/** @param {Callback} original */
function callbackify(original) {
  errors.needFunction(original, 'original');
  /**
   * @this {unknown}
   * @param {any[]} values
   */
  function called(...values) {
    const callback = values.pop();
    errors.needFunction(callback, 'last argument');
    /** @type {Callback} */
    const answer = (...results) => host.nextTick(() => callback.apply(this, results), callback);
    original.apply(this, values).then(
      (/** @type {unknown} */ value) => answer(null, value),
      (/** @type {unknown} */ error) => answer(error || forFalsy(error)),
    );
  }
  return Object.defineProperties(withMembersOf(called, original), {
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

/** @type {(child: Function, parent: Function) => void} */
function inherits(child, parent) {
  if (child == null) throw errors.wrongType('ctor', 'function', child);
  if (parent == null) throw errors.wrongType('superCtor', 'function', parent);
  if (parent.prototype === undefined)
    throw errors.wrongType('superCtor.prototype', 'object', undefined);
  put(child, 'super_', parent);
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** The codes that have had their warning. */
const warned = new Set();

/** @type {(original: Callback, message: string, code?: string) => Function} */
function deprecate(original, message, code) {
  if (code !== undefined) errors.needType(code, 'string', 'code');
  /**
   * @this {unknown}
   * @param {unknown[]} values
   */
  function deprecated(...values) {
    if (!warned.has(code ?? deprecated))
      require('./warnings').warn(message, 'DeprecationWarning', code);
    warned.add(code ?? deprecated);
    return new.target
      ? Reflect.construct(original, values, new.target)
      : original.apply(this, values);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** NODE_DEBUG is read once, at the start, when it is empty. */
const debuglog = () =>
  Object.defineProperty(() => {}, 'enabled', { value: false, enumerable: true });

module.exports = { callbackify, debuglog, deprecate, inherits, promisify };
