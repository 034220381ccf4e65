// A program's failed assertions. Each counts against the run even if the program catches what is
// thrown, unless `assert.throws` or `assert.rejects` expected it.
'use strict';
const assert = require('node:assert');
const { format, types } = require('node:util');
const { currentRun, patch } = require('../guest/patch.js');
const { frames, here } = require('../guest/places.js');

/** @typedef {{ error?: Error, message?: string, place: import('../guest/places.js').Place | undefined }} Failure */

/** A process makes one run. @type {Set<Failure>} */
const standing = new Set();

/** Takes back the failures that `error` is, or holds as its cause or among its errors. @param {any} error */
function excuse(error) {
  const held = new Set([error]);
  for (const it of held) {
    if (it instanceof Error && it.cause) held.add(it.cause);
    if (it instanceof AggregateError) for (const inner of it.errors) held.add(inner);
  }
  for (const failure of standing) if (held.has(failure.error ?? failure)) standing.delete(failure);
}

/** @param {any} result */
function excuseRejection(result) {
  if (types.isPromise(result)) result.then(undefined, excuse);
  return result;
}

/** @param {any} subject What is expected to throw or to reject. @param {boolean} isAsync */
function expecting(subject, isAsync) {
  if (typeof subject !== 'function') return isAsync ? excuseRejection(subject) : subject;
  return () => {
    try {
      return isAsync ? excuseRejection(subject()) : subject();
    } catch (error) {
      excuse(error);
      throw error;
    }
  };
}

/** Whether `assert` itself is making the error, for code that is no package's. */
function isOwnFailure() {
  const files = frames().map((frame) => frame.getFileName() ?? '');
  const caller = files.find((file) => file !== '' && !/^(node|evsim):/.test(file));
  const isByAssert = files.some((file) => /^node:(assert|internal\/assert\/utils)$/.test(file));
  return isByAssert && !caller?.includes('node_modules');
}

function install() {
  // The constructor sets this on each new error.
  Object.defineProperty(assert.AssertionError.prototype, 'code', {
    configurable: true,
    set(value) {
      Object.defineProperty(this, 'code', { value, writable: true, enumerable: true, configurable: true }); // prettier-ignore
      if (currentRun() && isOwnFailure()) standing.add({ error: this, place: here() });
    },
  });
  for (const owner of [assert, assert.strict]) {
    for (const name of ['throws', 'rejects']) {
      patch(owner, name, (_run, [subject, ...rest], original, self) =>
        original.call(self, expecting(subject, name === 'rejects'), ...rest),
      );
    }
  }
  patch(console, 'assert', (_run, [condition, ...values], original) => {
    if (!condition) standing.add({ message: format(...values), place: here() });
    original(condition, ...values);
  });
}

/** @returns {Failure | undefined} */
const firstFailure = () => standing.values().next().value;

module.exports = { firstFailure, install };
