// Where V8 has more of the language than QuickJS, or has it otherwise.
'use strict';

const { complete, realType } = require('./unmodelled');

const { defineProperty, getOwnPropertyDescriptor, setPrototypeOf } = Object;
const { construct } = Reflect;
const headingOf = Error.prototype.toString;
const RealError = Error;

/** @type {(object: object, key: string, value: unknown) => void} */
const put = (object, key, value) =>
  void defineProperty(object, key, { value, writable: true, configurable: true });

for (const name of ['dispose', 'asyncDispose'])
  if (!(name in Symbol)) defineProperty(Symbol, name, { value: Symbol(`Symbol.${name}`) });

/**
 * V8's `stack` opens with the name and the message. evsim's own frames are left out.
 * @param {object} error
 * @param {string} frames
 */
function setStack(error, frames) {
  let heading = 'Error';
  try {
    heading = headingOf.call(error);
  } catch {
    // A getter of a subclass may need what its constructor has yet to set.
  }
  const shown = frames
    .split('\n')
    .filter((it) => it && !it.includes('(evsim:') && !it.endsWith('(native)'));
  put(error, 'stack', [heading, ...shown].join('\n'));
}

for (const name of 'Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError'.split(
  ' ',
)) {
  const Real = Reflect.get(globalThis, name);
  /** @param {unknown[]} values */
  const Kind = function (...values) {
    const error = construct(Real, values, new.target ?? Real);
    setStack(error, error.stack);
    return error;
  };
  for (const key of Reflect.ownKeys(Real))
    defineProperty(Kind, key, getOwnPropertyDescriptor(Real, key) ?? {});
  if (Real !== RealError) setPrototypeOf(Kind, Error);
  put(Real.prototype, 'constructor', Kind);
  put(globalThis, name, Kind);
}

put(Error, 'stackTraceLimit', 10);
put(Error, 'captureStackTrace', (/** @type {object} */ target) =>
  setStack(target, new RealError().stack ?? ''),
);
defineProperty(Error, 'prepareStackTrace', {
  get: () => undefined,
  set(hook) {
    if (hook !== undefined) require('./unmodelled').refuse('Error.prepareStackTrace');
  },
  configurable: true,
});

// QuickJS knows no locale, and would answer all the same.
for (const [kind, names] of Object.entries({
  BigInt: 'toLocaleString',
  Date: 'toLocaleDateString toLocaleString toLocaleTimeString',
  Number: 'toLocaleString',
  String: 'localeCompare',
})) {
  for (const name of names.split(' ')) {
    /** @type {(this: unknown, ...values: unknown[]) => unknown} */
    const method = function (...values) {
      return require('./locale').inEnglish(`${kind}.${name}`, this, values);
    };
    put(Reflect.get(globalThis, kind).prototype, name, method);
  }
}

// The owners in which some host differs from QuickJS.
for (const owner of `Array ArrayBuffer.prototype Atomics Date.prototype Error Iterator Iterator.prototype JSON Map Map.prototype Math Object
  Promise RegExp Set.prototype Uint8Array Uint8Array.prototype WeakMap.prototype`.split(/\s+/)) {
  const [name, part] = owner.split('.');
  const object = Reflect.get(globalThis, name);
  complete(part ? object[part] : object, owner);
}
for (const name of ['Float16Array', 'InternalError', 'Iterator'])
  if (host.isNode && !realType('globalThis', name)) Reflect.deleteProperty(globalThis, name);

module.exports = {};
