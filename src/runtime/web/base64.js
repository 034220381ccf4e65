// `atob` and `btoa`.
'use strict';

const { codedError, DOMException } = require('../errors');
const { Buffer } = require('./lib-buffer');

/** @param {unknown[]} values */
function onlyText(values) {
  if (values.length > 0) return `${values[0]}`;
  const message = 'The "input" argument must be specified';
  throw host.isNode ? codedError('ERR_MISSING_ARGS', message, TypeError) : new TypeError(message);
}

const invalid = () => new DOMException('Invalid character', 'InvalidCharacterError');

/** @param {unknown[]} values */
function atob(...values) {
  const packed = onlyText(values).replace(/[\t\n\f\r ]/g, '');
  const digits = packed.length % 4 === 0 ? packed.replace(/==?$/, '') : packed;
  if (digits.length % 4 === 1 || /[^A-Za-z\d+/]/.test(digits)) throw invalid();
  return Buffer.from(digits, 'base64').toString('latin1');
}

/** @param {unknown[]} values */
function btoa(...values) {
  const text = onlyText(values);
  if (/[\u0100-\uffff]/.test(text)) throw invalid();
  return Buffer.from(text, 'latin1').toString('base64');
}

module.exports = { atob, btoa };
