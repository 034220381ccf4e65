// What the engine calls, whichever JavaScript engine runs the script.
'use strict';

/** A value as a message shows it. @param {any} value */
function describe(value) {
  if (value instanceof Error) return Error.prototype.toString.call(value);
  return typeof value === 'string'
    ? value
    : require('./node/inspect').inspect(value, { breakLength: Infinity });
}

/** The object for an event that the host fires. @type {Callback} */
function event(cell, type, value, promise, element, isInput, isFromRejection) {
  const facts = { cell, type, value, promise, element, isInput, isFromRejection };
  return host.isNode && type !== 'message' && type !== 'close'
    ? facts
    : require('./web/events').fromHost(facts);
}

module.exports = { describe, event };
