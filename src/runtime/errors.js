// The errors that hosts throw.
'use strict';

const { completeClass, put } = require('./unmodelled');

/** The names that have a legacy code, which is their place here. */
const CODED = `- IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound
  NotSupported InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess -
  TypeMismatch Security Network Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone`;

/** @type {(error: Error, heading: string) => void} */
function setHeading(error, heading) {
  const frames = String(error.stack)
    .split('\n')
    .filter((line) => line.startsWith('    at '));
  put(error, 'stack', [heading, ...frames].join('\n'));
}

class DOMException extends Error {
  #name;
  /** @param {any} name Node takes options in its place. */
  constructor(message = '', name = 'Error') {
    const options = host.isNode && Object(name) === name ? name : { name };
    super(`${message}`, options);
    this.#name = `${options.name}`;
    setHeading(this, Error.prototype.toString.call(this));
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
    setHeading(this, `${this}`);
  }
}

/** Node makes these otherwise than the rest, and their text lacks the code. */
const PLAIN_CODES = /^(?!ERR_)|^ERR_(CONSTRUCT_CALL_INVALID|INVALID_URL|UNHANDLED_REJECTION)$/;

/** @this {Error & {code: string}} */
function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * @param {string} code
 * @param {string} message
 */
function codedError(code, message, Kind = Error) {
  const error = Object.assign(new Kind(message), { code });
  if (PLAIN_CODES.test(code)) return error;
  put(error, 'toString', toString);
  setHeading(error, `${error}`);
  return error;
}

/** @param {any} value */
function received(value) {
  if (value == null) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object' && value.constructor?.name)
    return `an instance of ${value.constructor.name}`;
  const isLong = typeof value === 'string' && value.length > 28;
  const shown = require('./node/inspect').inspect(isLong ? `${value.slice(0, 25)}...` : value, {
    depth: -1,
  });
  return typeof value === 'object' ? shown : `type ${typeof value} (${shown})`;
}

/** A dotted name is that of an option. @param {string} name */
const subject = (name) =>
  name.includes(' ')
    ? `The ${name}`
    : `The "${name}" ${name.includes('.') ? 'property' : 'argument'}`;

/**
 * @param {string} name
 * @param {string} wanted Types, or classes if it starts with a capital.
 * @param {unknown} value
 */
function wrongType(name, wanted, value) {
  const kind = /^[A-Z]/.test(wanted) ? 'an instance of' : 'of type';
  const message = `${subject(name)} must be ${kind} ${wanted}. Received ${received(value)}`;
  return host.isNode
    ? codedError('ERR_INVALID_ARG_TYPE', message, TypeError)
    : new TypeError(message);
}

/** @type {(name: string, range: string, value: unknown) => Error} */
function outOfRange(name, range, value) {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${value}`;
  return codedError('ERR_OUT_OF_RANGE', message, RangeError);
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

module.exports = {
  AbortError,
  DOMException,
  codedError,
  needFunction,
  needType,
  outOfRange,
  setHeading,
  wrongType,
};
