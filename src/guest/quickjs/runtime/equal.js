// Deep equality, as Node's assert has it.
'use strict';

const { enumerableKeys } = require('./inspect');

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @type {(a: unknown, b: unknown) => boolean} */
// eslint-disable-next-line eqeqeq -- The loose comparison is the point.
const isLooselySame = (a, b) => a == b || Object.is(a, b);

/**
 * What an object holds besides its properties.
 * @param {any} value
 */
function essence(value) {
  if (value instanceof Error) return [value.name, value.message];
  if (value instanceof RegExp) return [String(value)];
  if (Array.isArray(value)) return [value.length];
  const isBoxed = [Date, Number, String, Boolean, BigInt].some((kind) => value instanceof kind);
  return isBoxed ? [value.valueOf()] : [];
}

/**
 * @param {unknown} left
 * @param {unknown} right
 * @param {boolean} isStrict
 */
function isDeepEqual(left, right, isStrict) {
  /** @type {unknown[][]} The pairs that are being compared. */
  const open = [];

  /** @type {(a: any, b: any) => boolean} */
  function haveSameItems(a, b) {
    const unmatched = [...b];
    return (
      a.size === b.size &&
      [...a].every((item) => {
        const index = unmatched.findIndex((other) => equal(item, other));
        return index >= 0 && unmatched.splice(index, 1).length > 0;
      })
    );
  }

  /** @type {(a: any, b: any) => boolean} */
  function equal(a, b) {
    if (!isObject(a) && !isObject(b)) return (isStrict ? Object.is : isLooselySame)(a, b);
    if (!isObject(a) || !isObject(b)) return false;
    if (a === b || open.some(([x, y]) => x === a && y === b)) return true;
    if (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if ({}.toString.call(a) !== {}.toString.call(b)) return false;
    const [keys, otherKeys] = [a, b].map(isStrict ? enumerableKeys : Object.keys);
    open.push([a, b]);
    const isSame =
      keys.length === otherKeys.length &&
      essence(a).every((part, i) => Object.is(part, essence(b)[i])) &&
      keys.every(
        (key) => Object.hasOwn(b, key) && equal(Reflect.get(a, key), Reflect.get(b, key)),
      ) &&
      (!(a instanceof Map || a instanceof Set) || haveSameItems(a, b));
    open.pop();
    return isSame;
  }
  return equal(left, right);
}

module.exports = { isDeepEqual, isLooselySame };
