// Node's own modules and bindings, which the engine starts it with a flag to expose. They are then
// hidden from the program again.
'use strict';

/** @type {any} */
const Module = require('node:module');

// The bundler must leave this to Node.
const helpers = Module._load('internal/modules/helpers');
const Builtin = helpers.loadBuiltinModule('path').constructor;

/** @param {string} name */
const internal = (name) => Builtin.map.get(`internal/${name}`).compileForInternalLoader();

const { internalBinding } = internal('test/binding');

/** Gives nothing for one that this Node lacks. @param {string} name */
function bindingOf(name) {
  try {
    return internalBinding(name);
  } catch {
    return undefined;
  }
}

/** @param {string} name */
const isPublic = (name) => !name.startsWith('internal/');

Module.builtinModules = Object.freeze(Module.builtinModules.filter(isPublic));
for (const key of ['canBeRequiredByUsers', 'canBeRequiredWithoutScheme']) {
  const can = Builtin[key];
  Builtin[key] = (/** @type {string} */ name) => can(name) && isPublic(name);
}

module.exports = { bindingOf, internal };
