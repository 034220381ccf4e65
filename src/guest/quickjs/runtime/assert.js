// Node's `assert`. A failure counts against the run even if the script catches what is thrown.
'use strict';

const { isDeepEqual, isLooselySame } = require('./equal');
const { inspect } = require('./inspect');
const { withhold } = require('./unmodelled');

class AssertionError extends Error {
  name = 'AssertionError';
  code = 'ERR_ASSERTION';
  /** @param {{message?: string}} facts */
  constructor({ message, ...facts } = {}) {
    super(message);
    Object.assign(this, facts);
  }
}

/** How many calls of `throws` are running. Within one, a failure may be what is wanted. */
let expecting = 0;

/** @param {unknown} value */
const show = (value) => inspect(value, { breakLength: Infinity });

/**
 * @param {unknown} message The script's own.
 * @param {string} otherwise
 * @returns {never}
 */
function fail(message, otherwise, facts = {}) {
  const error =
    message instanceof Error
      ? message
      : new AssertionError({ ...facts, message: String(message ?? otherwise) });
  if (expecting === 0) host.fail(error.message);
  throw error;
}

/**
 * @param {string} operator
 * @param {string} wanted
 * @param {(actual: any, expected: any) => boolean} holds
 * @returns {Callback}
 */
const comparison = (operator, wanted, holds) => (actual, expected, message) => {
  if (!holds(actual, expected))
    fail(message, `expected ${show(actual)} ${wanted} ${show(expected)}`, {
      actual,
      expected,
      operator,
    });
};

/** @type {(error: any, wanted: any) => boolean} */
function fits(error, wanted) {
  if (wanted instanceof RegExp) return wanted.test(String(error));
  if (typeof wanted === 'function') {
    if (wanted.prototype && error instanceof wanted) return true;
    return wanted !== Error && !(wanted.prototype instanceof Error) && wanted(error) === true;
  }
  const keys = wanted instanceof Error ? ['name', 'message'] : Object.keys(wanted);
  return keys.every((key) =>
    wanted[key] instanceof RegExp
      ? wanted[key].test(error?.[key])
      : isDeepEqual(error?.[key], wanted[key], true),
  );
}

/**
 * @param {unknown[]} caught The error, if there was one.
 * @param {string} noun
 * @param {unknown} [wanted]
 * @param {unknown} [message]
 */
function needError(caught, noun, wanted, message) {
  if (typeof wanted === 'string') [wanted, message] = [undefined, wanted];
  if (caught.length === 0) fail(message, `Missing expected ${noun}.`);
  if (wanted !== undefined && !fits(caught[0], wanted))
    fail(message, `expected ${show(caught[0])} to match ${show(wanted)}`);
}

/** @param {Callback} action */
function thrownBy(action) {
  expecting++;
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  } finally {
    expecting--;
  }
}

/** @param {any} action */
async function rejectionOf(action) {
  const promise = typeof action === 'function' ? action() : action;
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
    if (!value)
      fail(message, `expected ${show(value)} to be truthy`, { actual: value, expected: true });
  },
  fail: (message) => fail(message, 'Failed'),
  ifError(error) {
    if (error != null)
      fail(undefined, `ifError got unwanted exception: ${error.message ?? show(error)}`);
  },
  match: comparison('match', 'to match', (text, pattern) => pattern.test(text)),
  doesNotMatch: comparison('doesNotMatch', 'not to match', (text, pattern) => !pattern.test(text)),
  throws: (action, ...rest) => needError(thrownBy(action), 'exception', ...rest),
  doesNotThrow(action) {
    for (const error of thrownBy(action)) fail(undefined, `Got unwanted exception: ${show(error)}`);
  },
  rejects: async (action, ...rest) => needError(await rejectionOf(action), 'rejection', ...rest),
  async doesNotReject(action) {
    for (const error of await rejectionOf(action))
      fail(undefined, `Got unwanted rejection: ${show(error)}`);
  },
};

/** @type {Record<string, (a: unknown, b: unknown) => boolean>} */
const equalities = {
  equal: isLooselySame,
  strictEqual: Object.is,
  deepEqual: (a, b) => isDeepEqual(a, b, false),
  deepStrictEqual: (a, b) => isDeepEqual(a, b, true),
};
for (const [name, holds] of Object.entries(equalities)) {
  const opposite = `not${name[0].toUpperCase()}${name.slice(1)}`;
  members[name] = comparison(name, 'to equal', holds);
  members[opposite] = comparison(opposite, 'not to equal', (a, b) => !holds(a, b));
}

/** @param {object} changes */
function version(changes) {
  /** @type {Callback} */
  const assert = (value, message) => members.ok(value, message);
  Object.assign(assert, members, changes, { AssertionError });
  return withhold(assert, 'assert.', 'CallTracker() partialDeepStrictEqual()');
}

const strict = version({
  equal: members.strictEqual,
  notEqual: members.notStrictEqual,
  deepEqual: members.deepStrictEqual,
  notDeepEqual: members.notDeepStrictEqual,
});
module.exports = Object.assign(version({}), { strict: Object.assign(strict, { strict }) });
