// Node's util.format: what console.log makes of its arguments.
'use strict';

const { inspect } = require('./inspect');

const builtInKinds = [
  Object,
  Array,
  Error,
  Date,
  RegExp,
  Function,
  Object.getPrototypeOf(Int8Array),
];

/** @param {any} value */
function asText(value) {
  if (typeof value === 'number' || typeof value === 'bigint') return inspect(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const hasOwnForm =
    typeof value.toString === 'function' &&
    !builtInKinds.some((kind) => value.toString === kind.prototype.toString);
  return hasOwnForm ? String(value) : inspect(value, { depth: 0 });
}

/** @type {(convert: (value: any) => number) => (value: unknown) => string} */
const numeric = (convert) => (value) =>
  typeof value === 'symbol' ? 'NaN' : inspect(typeof value === 'bigint' ? value : convert(value));

/** @param {unknown} value */
function asJson(value) {
  try {
    return String(JSON.stringify(value));
  } catch (error) {
    if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
    throw error;
  }
}

/** @type {Record<string, (value: unknown) => string>} */
const directives = {
  s: asText,
  d: numeric(Number),
  i: numeric(parseInt),
  f: (value) => numeric(parseFloat)(typeof value === 'bigint' ? `${value}` : value),
  j: asJson,
  o: (value) => inspect(value, { depth: 4, showHidden: host.isNode }),
  O: (value) => inspect(value),
  c: () => '',
};

/** @param {unknown[]} values */
function format(...values) {
  const words = [];
  if (typeof values[0] === 'string' && values.length > 1) {
    words.push(
      String(values.shift()).replace(/%([sdifjoOc%])/g, (whole, letter) =>
        letter === '%' ? '%' : values.length > 0 ? directives[letter](values.shift()) : whole,
      ),
    );
  }
  for (const value of values) words.push(typeof value === 'string' ? value : inspect(value));
  return words.join(' ');
}

module.exports = { format };
