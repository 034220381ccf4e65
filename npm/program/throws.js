// Where a value that is no error was thrown, or a promise rejected with one. Such a value has no
// stack, so only the debugger knows. That is slow to start, and is used only in a run in detail.
'use strict';
const { aside } = require('../guest/patch.js');
const { placeInStack } = require('../guest/places.js');

/** By the value as text, or for any object by OBJECT. @type {Map<string, string>} A stack. */
const stacks = new Map();
const OBJECT = '#<Object>';

/** Call it before the program's own use of the inspector is refused. */
function watchThrows() {
  const session = new (require('node:inspector').Session)();
  /** @type {Map<string, string>} */
  const urls = new Map();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url));
  session.on('Debugger.paused', ({ params }) => {
    const { type, subtype, value, description } = /** @type {any} */ (params.data ?? {});
    const stack = params.callFrames
      .map(
        ({ location: at }) =>
          `\n at ${urls.get(at.scriptId)}:${at.lineNumber + 1}:${(at.columnNumber ?? 0) + 1}`,
      )
      .join('');
    const key = type === 'object' && subtype !== 'null' ? OBJECT : String(description ?? value);
    if (type && subtype !== 'error' && aside(() => placeInStack(stack))) stacks.set(key, stack);
  });
  session.post('Debugger.enable');
  session.post('Debugger.setPauseOnExceptions', { state: 'all' });
}

/** Node wraps such a value in an error of its own if it is an unhandled rejection. @param {any} value */
function placeOfThrow(value) {
  const [, reason] =
    (value?.code === 'ERR_UNHANDLED_REJECTION' && /the reason "(.*)"\.$/s.exec(value.message)) ||
    [];
  const key = reason ?? (Object(value) === value ? OBJECT : String(value));
  return placeInStack(stacks.get(/^(#<|\[object )/.test(key) ? OBJECT : key));
}

module.exports = { placeOfThrow, watchThrows };
