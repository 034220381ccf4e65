// The arguments of `fs`, checked as Node checks them: before any trip to the thread pool.
'use strict';

const { codedError, needType, wrongType } = require('../errors');
const { Name } = require('./system-calls');
const { refuseUse } = require('../unmodelled');

const FLAGS = /^(r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/;
const OWNER_READS_AND_WRITES = 0o600;

/** @param {unknown} encoding */
const isUtf8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/** @type {(name: string, value: unknown, fault?: string) => Error} */
function invalid(name, value, fault = 'is invalid') {
  const kind = name.includes('.') ? 'property' : 'argument';
  const message = `The ${kind} '${name}' ${fault}. Received ${require('../node/inspect').inspect(value)}`;
  return codedError('ERR_INVALID_ARG_VALUE', message, TypeError);
}

/** @type {(name: string, wanted: string, value: unknown) => Error} */
function wrongKind(name, wanted, value) {
  const error = wrongType(name, wanted, value);
  if (name.includes('.')) error.message = error.message.replace('argument', 'property');
  return error;
}

/** @param {any} path */
function pathText(path, label = 'path') {
  if (path instanceof Uint8Array) return host.decode(new Uint8Array(path).buffer);
  if (path?.href && path.protocol) return require('../node/file-url').fileURLToPath(path);
  if (typeof path === 'string') return path;
  throw wrongKind(label, 'string or an instance of Buffer or URL', path);
}

/** @param {unknown} path */
function nameOf(path, label = 'path') {
  const text = pathText(path, label);
  if (!text.includes('\0')) return new Name(text);
  throw invalid(label, path, 'must be a string, Uint8Array, or URL without null bytes');
}

/** For `readFile` and `writeFile`, which take a descriptor too. @param {unknown} file */
function fileOf(file) {
  if (Number.isInteger(file)) refuseUse('a file descriptor');
  return nameOf(file);
}

/** Of `readFile` and `writeFile`. @param {any} options */
function optionsOf(options) {
  if (options == null || typeof options === 'function') return {};
  if (typeof options === 'string') options = { encoding: options };
  if (typeof options !== 'object') {
    const error = wrongType('options', 'string or object', options);
    throw Object.assign(error, { message: error.message.replace('be of', 'be one of') });
  }
  const { encoding, flag, mode, flush, signal, buffer } = options;
  if (encoding === 'buffer') refuseUse('the encoding `buffer`');
  if (encoding && !isUtf8(encoding) && !require('../node/buffer').Buffer.isEncoding(encoding))
    throw invalid('encoding', encoding, 'is invalid encoding');
  if (signal !== undefined) refuseUse('the `signal` option of `fs`');
  if (buffer !== undefined) refuseUse('the `buffer` option of `fs`');
  return { encoding, flag, mode, flush };
}

/** @type {(flag: unknown, usual: string) => string} */
function flagOf(flag, usual) {
  if (typeof flag === 'number') refuseUse('a number as a flag of `fs`');
  if (flag == null) return usual;
  if (typeof flag !== 'string' || !FLAGS.test(flag)) throw invalid('flags', flag);
  return flag;
}

/** A mode is not kept, so it must be one that changes nothing. @param {any} mode */
function needHarmlessMode(mode) {
  const isHarmless = mode === (mode & 0o7777) && (~mode & OWNER_READS_AND_WRITES) === 0;
  if (mode != null && !isHarmless) refuseUse('a `mode` that is no number or shuts out the owner');
}

/** @type {(value: unknown, name: string) => boolean} */
function truthOf(value, name) {
  if (typeof value !== 'boolean') throw wrongKind(name, 'boolean', value);
  return value;
}

/**
 * A string is read now, and a buffer only when it is written.
 * @type {(data: any, encoding: string | undefined, mayBeInPieces: boolean) => {bytes: Uint8Array, isLent: boolean}}
 */
function dataOf(data, encoding, mayBeInPieces) {
  if (ArrayBuffer.isView(data))
    return { bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength), isLent: true };
  if (typeof data === 'string') {
    const isPlain = !encoding || isUtf8(encoding);
    const bytes = isPlain
      ? host.encode(data)
      : require('../node/buffer').Buffer.from(data, encoding);
    return { bytes: new Uint8Array(bytes), isLent: false };
  }
  if (mayBeInPieces && (data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]))
    refuseUse('writing an iterable with `fs`');
  if (host.nodeMajor === 18 && Object.hasOwn(Object(data), 'toString'))
    refuseUse('writing an object with `fs`');
  throw wrongKind('data', 'string or an instance of Buffer, TypedArray, or DataView', data);
}

/** @param {any} options */
function removalOf(options = {}) {
  if (options === null || Array.isArray(options)) throw wrongType('options', 'object', options);
  needType(options, 'object', 'options');
  const { recursive, force, maxRetries, retryDelay } = {
    ...{ recursive: false, force: false, maxRetries: 0, retryDelay: 0 },
    ...options,
  };
  if (![maxRetries, retryDelay].every((it) => it === (it | 0) && it >= 0))
    refuseUse('such retries of `rm`');
  const isRecursive = truthOf(recursive, 'options.recursive');
  return { isRecursive, isForced: truthOf(force, 'options.force') };
}

module.exports = {
  dataOf,
  fileOf,
  flagOf,
  isUtf8,
  nameOf,
  needHarmlessMode,
  optionsOf,
  removalOf,
  truthOf,
};
