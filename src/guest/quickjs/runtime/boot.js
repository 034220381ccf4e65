// The first unit to run. It sets up the globals, and exports the hooks that the C side calls.
'use strict';

require('../../../runtime/globals');
require('./v8');
// Node has few enough globals for those that are refused to be the object's own.
if (host.isNode) host.complete('globalThis', false, Symbol, globalThis);
require('../../../runtime/unmodelled').defineLazily(
  globalThis,
  'evsim$Loop',
  () => require('./for-await').Loop,
);

const { describe, event } = require('../../../runtime/hooks');

const { getOwnPropertyDescriptor } = Object;

/** Only QuickJS has these, so scripts do not get them. */
const placeGetters = ['fileName', 'lineNumber', 'columnNumber'].map((key) => {
  const get = getOwnPropertyDescriptor(Function.prototype, key)?.get;
  Reflect.deleteProperty(Function.prototype, key);
  return get;
});

/**
 * Reads a function's name and place without running code of the script's.
 * @param {Function} callback
 */
function locate(callback) {
  const name = getOwnPropertyDescriptor(callback, 'name')?.value;
  const place = placeGetters.map((get) => get?.call(callback));
  return [typeof name === 'string' ? name : '', ...place];
}

module.exports = {
  locate,
  describe,
  main: () =>
    host.isEntryCommon()
      ? require('../../../runtime/loader/modules').runCommonEntry()
      : host.runEntry(),
  event,
  /** @type {Callback} */
  resolve: (specifier, importer) =>
    require('../../../runtime/loader/imports').nameOf(specifier, importer),
  /** @type {Callback} */
  planImport: (...facts) =>
    Reflect.apply(require('../../../runtime/loader/imports').planImport, null, facts),
  /** @type {Callback} */
  standIn: (name) => require('../../../runtime/loader/stand-ins').textOf(name),
  /** @type {Callback} */
  lex: (file) => require('../../../runtime/loader/lexing').lex(file),
  /** @type {Callback} */
  meta: (meta, name) => require('../../../runtime/loader/imports').fillMeta(meta, name),
  survey: () => require('../../../runtime/loader/survey').survey(),
  /** @type {Callback} */
  getWithheld: (owner, name, type) => require('../../../runtime/withheld').get(owner, name, type),
  /** @type {Callback} */
  setWithheld: (...facts) => Reflect.apply(require('../../../runtime/withheld').set, null, facts),
};
