// nock. An interceptor is used up at once, as `isDone` expects. Its reply becomes a function, which
// nock waits for in every version.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { currentRun, patch } = require('../guest/patch.js');
const { Exchange } = require('./exchange.js');

/** @typedef {import('../guest/patch.js').Callable} Callable */

/** @type {WeakSet<object>} */
const ordered = new WeakSet();

/** A function that gives the reply which `interceptor` holds as data. @param {any} interceptor @returns {Callable} */
function fixedReply(interceptor) {
  const { body, errorMessage, headers, delayBodyInMs = 0, delayConnectionInMs = 0 } = interceptor;
  if (errorMessage !== undefined) {
    interceptor.errorMessage = undefined;
    return async () => {
      await sleep(delayBodyInMs + delayConnectionInMs);
      throw typeof errorMessage === 'object' ? errorMessage : new Error(errorMessage);
    };
  }
  // Recorded replies keep compressed bodies as pieces of hexadecimal.
  if (headers?.['content-encoding'] && (typeof body === 'string' || Array.isArray(body)))
    return () => Buffer.concat([body].flat().map((piece) => Buffer.from(piece, 'hex')));
  return () => body;
}

/** @param {any} interceptor */
function order(interceptor) {
  const key = interceptor.fullReplyFunction ? 'fullReplyFunction' : 'replyFunction';
  const own = interceptor.errorMessage === undefined ? interceptor[key] : undefined;
  const reply = own ?? fixedReply(interceptor);
  interceptor[key] = async (/** @type {any[]} */ ...values) => {
    // Up to version 14 it gets a path and a body, and finds the request on the interceptor.
    const { req } = interceptor;
    const url = values[0].url ?? values[0];
    const call = async () =>
      (reply.length === values.length + 1 ? promisify(reply) : reply).apply(interceptor, values);
    const run = currentRun();
    if (!run) return call();
    const exchange = new Exchange(run, interceptor.method, url);
    if (own) await exchange.reach();
    interceptor.req = req;
    return exchange.hold(call(), (result) => interceptor.statusCode ?? result?.[0]);
  };
}

/** @type {import('./index.js').Library} */
module.exports = {
  name: 'nock',
  script: /\/nock[^/]*\/(dist\/)?lib\/interceptor\.js$/,
  modules: ['dist/lib/interceptor.js'],
  hook(exported) {
    patch(
      (exported.Interceptor ?? exported).prototype,
      'markConsumed',
      (_run, values, original, self) => {
        if (!ordered.has(self)) order(self);
        ordered.add(self);
        return original.apply(self, values);
      },
    );
  },
};
