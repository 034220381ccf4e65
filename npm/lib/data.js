// Looks at the plain data that passes through wrapped calls, and runs none of the user's code.
'use strict';
const { inspect, types } = require('node:util');
const { withoutCredentials } = require('../guest/credentials.js');

/** So that a large result costs no more than a small one. */
const MOST_PARTS = 50;
const MOST_MEMBERS = 100;
const LONGEST_SHOWN = 80;
/** More than is shown, since half a credential might not be known for one. */
const LONGEST_STRING = 400;

/** Objects of classes are handles, such as a connection, whose insides are their own business. @param {any} value */
function isData(value) {
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  if (Array.isArray(value) || types.isMap(value) || types.isSet(value)) return true;
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

/** Its size, and then its first members. @param {any} part @returns {unknown[]} */
function contentsOf(part) {
  if (Array.isArray(part)) return [part.length, ...part.slice(0, MOST_MEMBERS)];
  if (types.isMap(part) || types.isSet(part))
    return [part.size, ...(part.size > MOST_MEMBERS ? [] : part.values())];
  const keys = Object.keys(part);
  const valueAt = (/** @type {string} */ key) => Object.getOwnPropertyDescriptor(part, key)?.value;
  return [keys.length, ...keys.slice(0, MOST_MEMBERS).map(valueAt)];
}

/** The arrays, collections and plain objects in a value, each with what it holds now. @param {unknown} value */
function partsOf(value) {
  /** @type {Map<unknown, unknown[]>} */
  const parts = new Map();
  if (isData(value)) parts.set(value, contentsOf(value));
  for (const contents of parts.values()) {
    for (const member of contents) {
      if (parts.size < MOST_PARTS && !parts.has(member) && isData(member))
        parts.set(member, contentsOf(member));
    }
  }
  return parts;
}

/** @type {(part: unknown, contents: unknown[]) => boolean} */
const hasChanged = (part, contents) =>
  contentsOf(part).some((member, index) => !Object.is(member, contents[index]));

/**
 * Whether there is a value, and the size of each part. Ids, dates and counts of rows deleted may
 * differ between two runs that start alike, but this should not.
 * @param {unknown} value
 */
const outlineOf = (value) =>
  value == null ? 'nothing' : [...partsOf(value).values()].map(([size]) => size).join();

/** A value on one short line. @type {(value: unknown, mask: (text: string) => string) => string} */
function show(value, mask) {
  if (types.isNativeError(value))
    return withoutCredentials(Error.prototype.toString.call(value).split('\n')[0]);
  const isHandle = typeof value === 'object' && !isData(value) && !types.isDate(value);
  const limits = { depth: isHandle ? -1 : 2, maxArrayLength: 5, maxStringLength: LONGEST_STRING };
  const text = mask(inspect(value, { ...limits, breakLength: Infinity, customInspect: false }));
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN - 1)}…` : text;
}

module.exports = { hasChanged, isData, outlineOf, partsOf, show };
