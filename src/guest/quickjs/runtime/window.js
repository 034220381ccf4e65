// A browser's global object, as an event target.
'use strict';

const { EventTarget, adopt } = require('./events');

/** @param {string} type */
function refusePageLoad(type) {
  if (['load', 'DOMContentLoaded', 'readystatechange'].includes(type))
    host.refuse(`the \`${type}\` event is not modelled: a script starts on a page that has loaded`);
}

adopt(globalThis, host.globalTarget(), refusePageLoad);

/**
 * @param {unknown} value
 * @param {unknown} [options] Or the origin, which makes no difference to a page with no frames.
 * @param {unknown[]} [transfer]
 */
function postMessage(value, options, transfer) {
  host.send(null, require('./clone').structuredClone(value, transfer ?? Object(options)));
}

const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;

module.exports = {
  window: globalThis,
  addEventListener,
  removeEventListener,
  dispatchEvent,
  postMessage,
  reportError: (/** @type {unknown} */ error) => host.report(error),
  refusePageLoad,
};
