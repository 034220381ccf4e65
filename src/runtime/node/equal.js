// Deep equality, as Node's assert has it.
'use strict';

const { types } = require('./types');

/** Node 18 and 20 look at less of an error, and are laxer about rings and what they cannot see into. */
const isOld = host.isNode && host.nodeMajor < 24;

const { getPrototypeOf, is } = Object;
const { propertyIsEnumerable, toString } = Object.prototype;

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @type {(a: unknown, b: unknown) => boolean} */
// eslint-disable-next-line eqeqeq -- The loose comparison is the point.
const isLooselySame = (a, b) => a == b || is(a, b);

/** @type {(value: any, isStrict: boolean) => unknown[]} */
function bytesOf(value, isStrict) {
  if (types.isAnyArrayBuffer(value)) return [...new Uint8Array(value)];
  // Loosely, 0 is -0 here too, but NaN is not itself.
  if (!isStrict && /^Float/.test(value[Symbol.toStringTag]))
    return Array.from(value, (it) => (Number.isNaN(it) ? Symbol() : it + 0));
  return [...new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
}

/**
 * What an object holds besides its properties and items. Null if nothing can tell.
 * @type {(value: any, isStrict: boolean) => unknown[] | null}
 */
function essence(value, isStrict) {
  if (Array.isArray(value)) return [value.length];
  if (types.isNativeError(value) || value instanceof Error) return [value.name, value.message];
  if (types.isDate(value)) return isOld && Number.isNaN(+value) ? null : [+value];
  if (types.isRegExp(value)) return [value.source, value.flags, value.lastIndex];
  if (types.isBoxedPrimitive(value)) return [value.valueOf()];
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) return bytesOf(value, isStrict);
  if (types.isMap(value) || types.isSet(value)) return [value.size];
  if (toString.call(value) === '[object URL]' && host.nodeMajor !== 20) return [value.href];
  const kind = require('../web/interfaces').hostClassOf(value);
  // Node 24 sees nothing of what these hold.
  if (kind === 'URLSearchParams' && !isOld) return [];
  if (kind) require('../unmodelled').refuseUse(`comparing one \`${kind}\` with another`);
  const isOpaque = types.isWeakMap(value) || types.isWeakSet(value) || types.isPromise(value);
  return isOpaque && !isOld ? null : [];
}

/** @type {(value: any, isStrict: boolean) => (string | symbol)[]} */
function keysOf(value, isStrict) {
  const keys = Reflect.ownKeys(value).slice(types.isTypedArray(value) ? value.length : 0);
  return keys.filter(
    (key) => (isStrict || typeof key === 'string') && propertyIsEnumerable.call(value, key),
  );
}

/**
 * @param {unknown} left
 * @param {unknown} right
 * @param {boolean} isStrict
 */
function isDeepEqual(left, right, isStrict) {
  /** @type {unknown[][]} The objects on each side that are being compared. */
  const [openLeft, openRight] = [[], []];

  /** @type {(a: any, b: any) => boolean} */
  function haveSameItems(a, b) {
    const isMap = types.isMap(a);
    /** @type {(item: any) => boolean} */
    const isInBoth = (item) =>
      isMap
        ? a.has(item[0]) && b.has(item[0]) && equal(a.get(item[0]), b.get(item[0]))
        : a.has(item) && b.has(item);
    const rest = [...a].filter((item) => !isInBoth(item));
    const unmatched = [...b].filter((item) => !isInBoth(item));
    return rest.every((item) => {
      const index = unmatched.findIndex((other) => equal(item, other));
      return index >= 0 && unmatched.splice(index, 1).length > 0;
    });
  }

  /** @type {(a: any, b: any) => boolean} */
  function haveSameContents(a, b) {
    const [mine, theirs] = [essence(a, isStrict), essence(b, isStrict)];
    if (!mine || mine.length !== theirs?.length || mine.some((part, i) => !is(part, theirs[i])))
      return false;
    if (a instanceof Error && !isOld) {
      if (Object.hasOwn(a, 'cause') !== Object.hasOwn(b, 'cause')) return false;
      if (!equal(a.cause, b.cause) || !equal(Reflect.get(a, 'errors'), b.errors)) return false;
    }
    const keys = keysOf(a, isStrict);
    return (
      keys.length === keysOf(b, isStrict).length &&
      keys.every((key) => propertyIsEnumerable.call(b, key) && equal(a[key], b[key])) &&
      (!(types.isMap(a) || types.isSet(a)) || haveSameItems(a, b))
    );
  }

  /** @type {(a: any, b: any) => boolean} */
  function equal(a, b) {
    if (!isObject(a) && !isObject(b)) return (isStrict ? is : isLooselySame)(a, b);
    if (!isObject(a) || !isObject(b)) return false;
    if (a === b) return true;
    if (isStrict && getPrototypeOf(a) !== getPrototypeOf(b)) return false;
    if (toString.call(a) !== toString.call(b) || Array.isArray(a) !== Array.isArray(b))
      return false;
    const [mine, theirs] = [openLeft.includes(a), openRight.includes(b)];
    if (isOld ? mine && theirs : mine || theirs) return mine && theirs;
    openLeft.push(a);
    openRight.push(b);
    const isSame = haveSameContents(a, b);
    openLeft.pop();
    openRight.pop();
    return isSame;
  }
  return equal(left, right);
}

/** @type {(a: unknown, b: unknown, skipsPrototypes?: unknown) => boolean} */
function isDeepStrictEqual(a, b, skipsPrototypes) {
  if (skipsPrototypes && host.nodeMajor >= 24)
    require('../unmodelled').refuseUse('the third argument of `util.isDeepStrictEqual`');
  return isDeepEqual(a, b, true);
}

module.exports = { isDeepEqual, isDeepStrictEqual };
