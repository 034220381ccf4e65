// The errors that hosts throw.
'use strict';

const { completeClass } = require('./unmodelled');

/** The names that have a legacy code, which is their place here. */
const CODED = `- IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound
  NotSupported InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess -
  TypeMismatch Security Network Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone`;

class DOMException extends Error {
  #name;
  /** @param {any} name Node takes options in its place. */
  constructor(message = '', name = 'Error') {
    const options = host.isNode && Object(name) === name ? name : { name };
    super(`${message}`, options);
    this.#name = `${options.name}`;
    this.stack = this.stack?.replace(/^Error/, this.#name);
  }
  get name() {
    return this.#name;
  }
  get code() {
    return Math.max(
      CODED.split(/\s+/).findIndex((start) => `${start}Error` === this.#name),
      0,
    );
  }
}
completeClass(DOMException, 'message');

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

/** @param {any} value */
function received(value) {
  if (value == null) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object' && value.constructor?.name)
    return `an instance of ${value.constructor.name}`;
  const shown = require('./inspect').inspect(value, { depth: -1 });
  return typeof value === 'object' ? shown : `type ${typeof value} (${shown})`;
}

/**
 * @param {string} name
 * @param {string} wanted
 * @param {unknown} value
 */
function wrongType(name, wanted, value) {
  const message = `The "${name}" argument must be of type ${wanted}. Received ${received(value)}`;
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
