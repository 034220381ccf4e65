// A reply that is on its way is lost to an abort, whatever the mock or the fake that gave it does.
'use strict';
const { onAbort } = require('./timers.js');

/** A page has a class of its own for them. @param {any} value */
const isSignal = (value) =>
  typeof value?.aborted === 'boolean' && typeof value.addEventListener === 'function';

/**
 * Settles as `reply` does, unless `signal` is aborted first.
 * @template T
 * @param {Promise<T>} reply
 * @param {any} signal Anything that is no signal is ignored.
 * @param {() => void} [onLost]
 * @returns {Promise<T>}
 */
function abortable(reply, signal, onLost) {
  if (!isSignal(signal)) return reply;
  return new Promise((resolve, reject) => {
    const abort = () => {
      onLost?.();
      reject(signal.reason ?? new DOMException('This operation was aborted', 'AbortError'));
    };
    if (signal.aborted) abort();
    reply.then(resolve, reject).then(onAbort(signal.aborted ? undefined : signal, abort));
  });
}

module.exports = { abortable, isSignal };
