// The errors that hosts throw.
'use strict';

/** @type {Record<string, number>} */
const legacyCodes = { InvalidStateError: 11, AbortError: 20, TimeoutError: 23, DataCloneError: 25 };

class DOMException extends Error {
  #name;
  constructor(message = '', name = 'Error') {
    super(message);
    this.#name = String(name);
  }
  get name() {
    return this.#name;
  }
  get code() {
    return legacyCodes[this.#name] ?? 0;
  }
}

/** What Node's own functions reject with when their signal aborts. */
class AbortError extends Error {
  code = 'ABORT_ERR';
  name = 'AbortError';
  /** @param {{reason: unknown}} signal */
  constructor(signal) {
    super('The operation was aborted', { cause: signal.reason });
  }
}

/**
 * @param {string} code
 * @param {string} message
 */
function codedError(code, message, Kind = Error) {
  return Object.assign(new Kind(message), { code });
}

/**
 * @param {string} name
 * @param {string} wanted
 * @param {unknown} value
 */
function wrongType(name, wanted, value) {
  const received = require('./inspect').inspect(value, { depth: -1 });
  const message = `The "${name}" argument must be of type ${wanted}. Received ${received}`;
  return host.isNode
    ? codedError('ERR_INVALID_ARG_TYPE', message, TypeError)
    : new TypeError(message);
}

/** @type {(value: unknown, type: string, name: string) => void} */
function needType(value, type, name) {
  if (typeof value !== type) throw wrongType(name, type, value);
}

/**
 * @param {unknown} value
 * @returns {asserts value is Callback}
 */
function needFunction(value, name = 'callback') {
  if (typeof value !== 'function') throw wrongType(name, 'function', value);
}

module.exports = { DOMException, AbortError, codedError, wrongType, needFunction, needType };
