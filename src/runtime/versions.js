// Gives the language the members that the host's version of it has, and takes away the others.
'use strict';

const { complete, refuse } = require('./unmodelled');

const { defineProperty } = Object;
/** @type {any} */
const globals = globalThis;

/** What the engine lacks is withheld whole. @param {string} name */
const isNative = (name) => Object.getOwnPropertyDescriptor(globals, name)?.value !== undefined;

for (const name of ['dispose', 'asyncDispose'])
  if (!(name in Symbol))
    defineProperty(Symbol, name, { value: Symbol(`Symbol.${name}`), configurable: true });

if (host.isNode) delete globals.Math.sumPrecise;

// No other thread could end the wait.
delete globals.Atomics.wait;

// The owners in which some host differs from the engine that runs the script.
for (const name of 'Array Atomics Error Iterator JSON Map Math Object Promise RegExp Uint8Array'.split(
  ' ',
))
  if (isNative(name)) complete(globals[name], name);
for (const name of 'Date Iterator Map Set Uint8Array WeakMap'.split(' '))
  if (isNative(name)) complete(globals[name].prototype, `${name}.prototype`);
for (const name of ['Float16Array', 'InternalError', 'Iterator'])
  if (!host.hasGlobal(name)) delete globals[name];

defineProperty(Error, 'prepareStackTrace', {
  get: () => undefined,
  set: (hook) => hook === undefined || refuse('Error.prepareStackTrace'),
  configurable: true,
});

module.exports = {};
