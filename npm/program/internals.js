// Node's own modules and bindings, which the engine starts it with a flag to expose.
'use strict';

/** @type {any} */
const Module = require('node:module');

/** The bundler must leave these to Node. @param {string} name */
const internal = (name) => Module._load(`internal/${name}`);

const { internalBinding } = internal('test/binding');

/** Gives nothing for one that this Node lacks. @param {string} name */
function bindingOf(name) {
  try {
    return internalBinding(name);
  } catch {
    return undefined;
  }
}

/** @type {string[]} */
const names = Module.builtinModules;
Module.builtinModules = Object.freeze(names.filter((name) => !name.startsWith('internal/')));

module.exports = { bindingOf, internal };
