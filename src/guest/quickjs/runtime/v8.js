// Where V8 has more of the language than QuickJS, or has it otherwise.
'use strict';

const { put, refuseUse } = require('../../../runtime/unmodelled');

const { defineProperty, setPrototypeOf } = Object;
const { apply, construct } = Reflect;
const RealError = Error;
/** @type {any} */
const globals = globalThis;

for (const start of ['', 'Aggregate', 'Eval', 'Range', 'Reference', 'Syntax', 'Type', 'URI']) {
  const Real = globals[`${start}Error`];
  /** @param {unknown[]} values */
  const Kind = function (...values) {
    const error = construct(Real, values, new.target ?? Real);
    require('./stacks').setStack(error, error.stack, new.target);
    return error;
  };
  Object.defineProperties(Kind, Object.getOwnPropertyDescriptors(Real));
  if (start) setPrototypeOf(Kind, Error);
  put(Real.prototype, 'constructor', Kind);
  put(globals, Real.name, Kind);
}

// The error of a stack overflow, and of other limits.
setPrototypeOf(globals.InternalError.prototype, RangeError.prototype);
for (const name of ['constructor', 'name']) delete globals.InternalError.prototype[name];

put(Error, 'stackTraceLimit', 10);
put(Error, 'captureStackTrace', (/** @type {object} */ target, /** @type {Function} */ maker) =>
  require('./stacks').setStack(target, String(new RealError().stack), maker),
);

// QuickJS knows no locale, and would answer all the same.
for (const [kind, name] of [
  ['BigInt', 'toLocaleString'],
  ['Date', 'toLocaleDateString'],
  ['Date', 'toLocaleString'],
  ['Date', 'toLocaleTimeString'],
  ['Number', 'toLocaleString'],
  ['String', 'localeCompare'],
]) {
  /** @type {(this: unknown, ...values: unknown[]) => unknown} */
  const method = function (...values) {
    return require('./locale').inEnglish(`${kind}.${name}`, this, values);
  };
  put(globals[kind].prototype, name, method);
}

/**
 * Puts `stand` in place of a built-in method. It gets that method, the receiver and the arguments.
 * @type {(holder: any, name: string, stand: (real: Callback, self: any, values: any[]) => unknown) => void}
 */
function standIn(holder, name, stand) {
  const real = holder[name];
  /** @type {Record<string, (this: unknown, ...values: unknown[]) => unknown>} */
  const { [name]: method } = { [name](...values) { return stand(real, this, values); } }; // prettier-ignore
  put(holder, name, defineProperty(method, 'length', { value: real.length }));
}

for (const name of ['toLocaleLowerCase', 'toLocaleUpperCase']) {
  standIn(String.prototype, name, (real, text, values) => {
    if (/\b(az|el|hy|lt|tr)\b/i.test(`${values[0]}`)) refuseUse(`\`${name}\` in that locale`);
    return apply(real, text, values);
  });
}

standIn(JSON, 'parse', (real, self, values) => {
  if (values[1]?.length > 2 && (!host.isNode || host.nodeMajor >= 22))
    refuseUse("the third parameter of `JSON.parse`'s reviver");
  return apply(real, self, values);
});

/** @type {(real: Callback, list: any, values: any[]) => unknown} */
function sort(real, list, values) {
  const mayBeFaulty = typeof values[0] === 'function' && Object(list) === list;
  return mayBeFaulty && require('./sorting').sort(list, values[0])
    ? list
    : apply(real, list, values);
}
const realSort = Array.prototype.sort;
standIn(Array.prototype, 'sort', sort);
standIn(Array.prototype, 'toSorted', (real, list, values) =>
  sort(realSort, apply(Object(Array.prototype).toSpliced, list, []), values),
);

require('../../../runtime/versions');

module.exports = {};
