// An error's `stack`, in V8's form: the name and the message, and then the script's own frames.
'use strict';

const { put } = require('../../../runtime/unmodelled');

const headingOf = Error.prototype.toString;

/**
 * @param {object} error
 * @param {string} frames As QuickJS lists them.
 * @param {Function} [maker] Its frame is left out, with those inside it.
 */
function setStack(error, frames, maker) {
  let heading = 'Error';
  try {
    heading = headingOf.call(error);
  } catch {
    // A getter of a subclass may need what its constructor has yet to set.
  }
  const lines = frames
    .split('\n')
    .filter((it) => it && !it.includes('(evsim:') && !it.endsWith('(native)'));
  const start = maker?.name ? lines.findIndex((it) => it.includes(` at ${maker.name} (`)) + 1 : 0;
  put(error, 'stack', [heading, ...lines.slice(start)].join('\n'));
}

module.exports = { setStack };
