// Node's warnings. They reach `warning` listeners, and are no part of the output.
'use strict';

const errors = require('../errors');

/** @type {(warning: unknown, type?: any, code?: unknown) => void} */
function emitWarning(warning, type, code) {
  let detail;
  if (typeof type === 'object' && type !== null && !Array.isArray(type))
    ({ type, code, detail } = { ...type, type: type.type || 'Warning' });
  else if (typeof type === 'function') type = code = undefined;
  if (typeof code === 'function') code = undefined;
  if (type !== undefined) errors.needType(type, 'string', 'type');
  if (code !== undefined) errors.needType(code, 'string', 'code');
  if (typeof warning === 'string') {
    warning = Object.assign(
      new Error(warning),
      { name: type || 'Warning' },
      code === undefined ? {} : { code },
      typeof detail === 'string' ? { detail } : {},
    );
  }
  if (!(warning instanceof Error))
    throw errors.wrongType('warning', 'string or an instance of Error', warning);
  /** @type {any} */
  const process = require('./process');
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  process.nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw warning;
    process.emit('warning', warning);
  });
}

module.exports = { warn: emitWarning };
