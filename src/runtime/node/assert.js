// Node's `assert`. It passes and fails what Node's does; the messages that it makes up are its own.
'use strict';

const { complete, put } = require('../unmodelled');

class AssertionError extends Error {
  /** @param {{message?: unknown, actual?: unknown, expected?: unknown, operator?: string}} facts */
  constructor(facts) {
    if (Object(facts) !== facts) throw wrongType('options', 'object', facts);
    const { message, actual, expected, operator } = facts;
    super(String(message ?? `${show(actual)} ${operator} ${show(expected)}`));
    put(this, 'name', 'AssertionError');
    Object.assign(this, {
      generatedMessage: !message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
    });
    put(this, 'stack', String(this.stack).replace(/^Error/, 'AssertionError [ERR_ASSERTION]'));
  }
  toString() {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }
}

/** How many calls of `throws` are running. Within one, a failure may be what is wanted. */
let expecting = 0;

/** @param {unknown} value */
const show = (value) => require('./inspect').inspect(value, { breakLength: Infinity });

/** @type {(name: string, wanted: string, value: unknown) => Error} */
const wrongType = (name, wanted, value) => require('../errors').wrongType(name, wanted, value);

/** @type {(code: string, message: string) => Error} */
const misuse = (code, message) => require('../errors').codedError(code, message, TypeError);

/** @param {unknown} value */
const isPattern = (value) => value instanceof RegExp;

/** @type {(a: unknown, b: unknown, isStrict: boolean) => boolean} */
const isDeepEqual = (a, b, isStrict) => require('./equal').isDeepEqual(a, b, isStrict);

/**
 * @param {unknown} message The script's own.
 * @param {string} otherwise
 * @param {string} operator
 * @returns {never}
 */
function fail(message, otherwise, operator, facts = {}) {
  const error =
    message instanceof Error
      ? message
      : new AssertionError({ ...facts, operator, message: message ?? otherwise });
  if (error !== message) Reflect.set(error, 'generatedMessage', message == null);
  if (expecting === 0) require('./failures').noteFailure(error.message, error);
  throw error;
}

/** @type {(operator: string, wanted: string, holds: Callback) => Callback} */
const comparison =
  (operator, wanted, holds) =>
  (...values) => {
    const [actual, expected, message] = values;
    if (values.length < 2)
      throw misuse('ERR_MISSING_ARGS', 'The "actual" and "expected" arguments must be specified');
    if (holds(actual, expected)) return;
    const otherwise = `expected ${show(actual)} ${wanted} ${show(expected)}`;
    fail(message, otherwise, operator, { actual, expected });
  };

/** @type {(operator: string, wanted: string, shouldMatch: boolean) => Callback} */
function matching(operator, wanted, shouldMatch) {
  const compare = comparison(
    operator,
    wanted,
    (text, pattern) => typeof text === 'string' && pattern.test(text) === shouldMatch,
  );
  return (text, pattern, message) => {
    if (!isPattern(pattern)) throw wrongType('regexp', 'RegExp', pattern);
    compare(text, pattern, message);
  };
}

/** @type {(error: any, wanted: any) => boolean} */
function fits(error, wanted) {
  if (isPattern(wanted)) return wanted.test(String(error));
  if (typeof wanted === 'function') {
    if (wanted.prototype && error instanceof wanted) return true;
    const isErrorClass = wanted === Error || wanted.prototype instanceof Error;
    return !isErrorClass && wanted.call({}, error) === true;
  }
  if (typeof error !== 'object' || error === null) return false;
  const keys = [...Object.keys(wanted), ...(wanted instanceof Error ? ['name', 'message'] : [])];
  if (keys.length === 0)
    throw misuse('ERR_INVALID_ARG_VALUE', "The argument 'error' may not be empty");
  return keys.every(
    (key) =>
      (typeof error[key] === 'string' && isPattern(wanted[key]) && wanted[key].test(error[key])) ||
      (key in error && isDeepEqual(error[key], wanted[key], true)),
  );
}

/**
 * @param {any[]} caught The error, if there was one.
 * @param {'throws' | 'rejects'} operator
 * @param {any[]} rest What is wanted, and a message.
 */
function needError(caught, operator, rest) {
  const [error] = caught;
  const isMessageOnly = typeof rest[0] === 'string' && rest.length === 1;
  const [wanted, message] = isMessageOnly ? [undefined, rest[0]] : rest;
  if (wanted != null && Object(wanted) !== wanted)
    throw wrongType('error', 'function or an instance of Error, RegExp, or Object', wanted);
  if (isMessageOnly && (error === message || error?.message === message))
    throw misuse('ERR_AMBIGUOUS_ARGUMENT', 'The "error/message" argument is ambiguous');
  if (caught.length === 0) {
    const noun = operator === 'throws' ? 'exception' : 'rejection';
    const text = `Missing expected ${noun}${wanted?.name ? ` (${wanted.name})` : ''}`;
    fail(text + (message ? `: ${message}` : '.'), '', operator, { expected: wanted });
  }
  if (wanted && !fits(error, wanted)) {
    const otherwise = `expected ${show(error)} to match ${show(wanted)}`;
    fail(message, otherwise, operator, { actual: error, expected: wanted });
  }
  if (operator === 'rejects') require('./failures').excuse(error);
}

/** @type {(caught: any[], operator: 'doesNotThrow' | 'doesNotReject', rest: any[]) => void} */
function needNoError(caught, operator, rest) {
  if (caught.length === 0) return;
  const [error] = caught;
  const [unwanted, message] = typeof rest[0] === 'string' ? [undefined, rest[0]] : rest;
  if (unwanted && typeof unwanted !== 'function' && !isPattern(unwanted))
    throw wrongType('expected', 'function or an instance of RegExp', unwanted);
  if (unwanted && !fits(error, unwanted)) throw error;
  const noun = operator === 'doesNotThrow' ? 'exception' : 'rejection';
  const text = `Got unwanted ${noun}: ${message ? `${message}: ` : ''}${show(error)}`;
  fail(text, '', operator, { actual: error, expected: unwanted });
}

/** @type {(action: unknown, isExpected: boolean) => unknown[]} */
function thrownBy(action, isExpected) {
  if (typeof action !== 'function') throw wrongType('fn', 'function', action);
  expecting += Number(isExpected);
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  } finally {
    expecting -= Number(isExpected);
  }
}

/** @param {any} action */
async function rejectionOf(action) {
  const promise = typeof action === 'function' ? action() : action;
  if (typeof promise?.then !== 'function' || typeof promise.catch !== 'function') {
    throw promise === action
      ? wrongType('promiseFn', 'function or an instance of Promise', action)
      : misuse('ERR_INVALID_RETURN_VALUE', 'The "promiseFn" function must return a Promise');
  }
  try {
    await promise;
    return [];
  } catch (error) {
    return [error];
  }
}

/** @type {Record<string, Callback>} */
const members = {
  ok(value, message) {
    if (value) return;
    fail(message, `expected ${show(value)} to be truthy`, '==', { actual: value, expected: true });
  },
  fail: (message) => fail(message, 'Failed', 'fail'),
  ifError(error) {
    if (error == null) return;
    const text = `ifError got unwanted exception: ${error.message || show(error)}`;
    fail(text, '', 'ifError', { actual: error, expected: null });
  },
  match: matching('match', 'to match', true),
  doesNotMatch: matching('doesNotMatch', 'not to match', false),
  throws: (action, ...rest) => needError(thrownBy(action, true), 'throws', rest),
  doesNotThrow: (action, ...rest) => needNoError(thrownBy(action, false), 'doesNotThrow', rest),
  rejects: async (action, ...rest) => needError(await rejectionOf(action), 'rejects', rest),
  doesNotReject: async (action, ...rest) =>
    needNoError(await rejectionOf(action), 'doesNotReject', rest),
};

/** @type {Record<string, (a: unknown, b: unknown) => boolean>} */
const equalities = {
  // eslint-disable-next-line eqeqeq -- The loose comparison is the point.
  equal: (a, b) => a == b || Object.is(a, b),
  strictEqual: Object.is,
  deepEqual: (a, b) => isDeepEqual(a, b, false),
  deepStrictEqual: (a, b) => isDeepEqual(a, b, true),
};
for (const [name, holds] of Object.entries(equalities)) {
  const opposite = `not${name[0].toUpperCase()}${name.slice(1)}`;
  const isPlain = name === 'equal';
  members[name] = comparison(isPlain ? '==' : name, 'to equal', holds);
  members[opposite] = comparison(isPlain ? '!=' : opposite, 'not to equal', (a, b) => !holds(a, b));
}

/** @type {Callback} */
const loose = host.nodeMajor >= 26 ? (value, message) => members.ok(value, message) : members.ok;

/** @type {Callback} */
const strict = (value, message) => members.ok(value, message);
Object.assign(strict, members, {
  AssertionError,
  strict,
  equal: members.strictEqual,
  notEqual: members.notStrictEqual,
  deepEqual: members.deepStrictEqual,
  notDeepEqual: members.notDeepStrictEqual,
});

module.exports = complete(
  Object.assign(loose, members, { AssertionError, strict: complete(strict, 'node:assert') }),
  'node:assert',
);
