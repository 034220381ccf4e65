// structuredClone, which messages go through too.
'use strict';

const { DOMException } = require('../errors');
const { hostClassOf, needArguments } = require('./interfaces');
const { refuseUse } = require('../unmodelled');

const proxyClass = host.classOf(new Proxy({}, {}));
const errorKinds = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** @param {any} value */
function isUncloneable(value) {
  if (typeof value === 'function' || typeof value === 'symbol') return true;
  if (Object(value) !== value || Array.isArray(value)) return false;
  const kind = host.classOf(value);
  // An older Node makes an empty object of these.
  if (host.isNode && host.nodeMajor <= 20 && /^(URL|DOMException)$/.test(value[Symbol.toStringTag]))
    refuseUse(`cloning a \`${value[Symbol.toStringTag]}\``);
  if (
    kind === proxyClass ||
    /^(Weak|Promise$|URL$)|Iterator$|Generator$/.test(value[Symbol.toStringTag])
  )
    return true;
  if (hostClassOf(value)) refuseUse(`cloning a \`${hostClassOf(value)}\``);
  return false;
}

/**
 * A copy of an object, as far as it can be made without following references.
 * @param {any} value
 * @param {(value: unknown) => any} copy
 */
function shell(value, copy) {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(+value);
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value[Symbol.toStringTag] === 'SharedArrayBuffer') refuseUse('cloning a `SharedArrayBuffer`');
  if (ArrayBuffer.isView(value)) {
    const Kind = Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag));
    return new Kind(
      copy(value.buffer),
      value.byteOffset,
      Reflect.get(value, 'length') ?? value.byteLength,
    );
  }
  if (value instanceof DOMException) return new DOMException(value.message, value.name);
  if (value instanceof Error) {
    const Kind = errorKinds.find((kind) => kind.name === value.name) ?? Error;
    return new Kind(value.message, 'cause' in value ? { cause: value.cause } : {});
  }
  const isBoxed = [Number, String, Boolean, BigInt].some((kind) => value instanceof kind);
  return isBoxed ? Object(value.valueOf()) : {};
}

/**
 * @param {unknown} whole
 * @param {{transfer?: unknown[]} | unknown[]} [options]
 */
function structuredClone(whole, options) {
  needArguments(arguments.length, 'value');
  const transferred = (Array.isArray(options) ? options : options?.transfer) ?? [];
  if (transferred.length > 0) refuseUse('transferring an object');
  const copies = new Map();
  /** @type {(value: any) => any} */
  function copy(value) {
    if (isUncloneable(value))
      throw new DOMException(`${String(value)} could not be cloned.`, 'DataCloneError');
    if (Object(value) !== value) return value;
    if (copies.has(value)) return copies.get(value);
    const result = shell(value, copy);
    copies.set(value, result);
    if (value instanceof Map) value.forEach((item, key) => result.set(copy(key), copy(item)));
    else if (value instanceof Set) value.forEach((item) => result.add(copy(item)));
    else if (Array.isArray(result) || Object.getPrototypeOf(result) === Object.prototype) {
      const open = { writable: true, enumerable: true, configurable: true };
      for (const key of Object.keys(value))
        Object.defineProperty(result, key, { ...open, value: copy(value[key]) });
    }
    return result;
  }
  return copy(whole);
}

module.exports = { structuredClone };
