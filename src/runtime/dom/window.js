// A browser's global object, as an event target.
'use strict';

const { adopt } = require('../web/events');

/** @param {string} type */
function refusePageLoad(type) {
  if (['load', 'DOMContentLoaded', 'readystatechange'].includes(type))
    host.refuse(`the \`${type}\` event is not modelled: a script starts on a page that has loaded`);
}

adopt(globalThis, host.globalTarget(), refusePageLoad);

/**
 * @param {unknown} value
 * @param {any} [options] Or the origin.
 * @param {unknown[]} [transfer]
 */
function postMessage(value, options, transfer) {
  const origin = `${(typeof options === 'object' ? options?.targetOrigin : options) ?? '/'}`;
  // The page has no address, so no other can be told from its own.
  if (origin !== '*' && origin !== '/')
    require('../unmodelled').refuseUse("`postMessage` to an origin other than '*' or '/'");
  host.send(null, require('../web/clone').structuredClone(value, transfer ?? Object(options)));
}

module.exports = {
  window: globalThis,
  postMessage,
  reportError: (/** @type {unknown} */ error) => host.report(error),
  refusePageLoad,
};
