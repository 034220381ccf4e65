// Where V8 has more of the language than QuickJS, or has it otherwise.
'use strict';

const { complete, put, refuse } = require('./unmodelled');

const { defineProperty, setPrototypeOf } = Object;
const { construct } = Reflect;
const RealError = Error;
/** @type {any} */
const globals = globalThis;

for (const name of ['dispose', 'asyncDispose'])
  if (!(name in Symbol)) defineProperty(Symbol, name, { value: Symbol(`Symbol.${name}`) });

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

// No other thread could end the wait.
delete globals.Atomics.wait;

// The owners in which some host differs from QuickJS.
for (const name of 'Array Atomics Error Iterator JSON Map Math Object Promise RegExp Uint8Array'.split(
  ' ',
))
  complete(globals[name], name);
for (const name of 'Date Iterator Map Set Uint8Array WeakMap'.split(' '))
  complete(globals[name].prototype, `${name}.prototype`);
for (const name of ['Float16Array', 'InternalError', 'Iterator'])
  if (!host.hasGlobal(name)) delete globals[name];

defineProperty(Error, 'prepareStackTrace', {
  get: () => undefined,
  set: (hook) => hook === undefined || refuse('Error.prepareStackTrace'),
  configurable: true,
});

module.exports = {};
