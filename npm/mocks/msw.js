// msw. A request is held once a handler has matched it, so `resetHandlers` cannot take that away.
'use strict';
const { currentRun, patch, perRun } = require('../guest/patch.js');
const { placeInStack } = require('../guest/places.js');
const { onAbort } = require('../shims/timers.js');
const { Exchange } = require('./exchange.js');

/** By msw's id: a handler that gives no reply leaves the request to the next. */
const reachedIn = perRun(() => new Set());

/** @param {any} response */
function statusOf(response) {
  // Version 1 marks a request that it lets through with a property, and later ones with a header.
  if (!response || response.passthrough === true) return null;
  return response.headers?.get('x-msw-intention') === 'passthrough'
    ? null
    : response.status || 'error';
}

/** @type {(run: import('../guest/run.js').Run, handler: any, info: any, resolve: () => Promise<any>) => Promise<any>} */
async function order(run, handler, info, resolve) {
  const { request = info, requestId = info.id } = info;
  const detail = info.operationName ?? '';
  const exchange = new Exchange(run, request.method, String(request.url), { detail });
  // The stack of an XMLHttpRequest is lost by now, and the handler's line is the next best.
  if (run.isInDetail) exchange.place ??= placeInStack(` at ${handler.info?.callFrame}`);
  if (!reachedIn(run).has(requestId)) {
    reachedIn(run).add(requestId);
    await exchange.reach();
  }
  // msw itself rejects a request that is aborted, and nobody waits for its reply.
  if (request.signal?.aborted) exchange.close();
  const forget = onAbort(request.signal, () => exchange.close());
  return exchange.hold(resolve(), statusOf).finally(forget);
}

/** @type {import('./index.js').Library} */
module.exports = {
  name: 'msw',
  script: /\/msw[^/]*\/lib\/(index|core\/index|core\/handlers\/RequestHandler)\.m?js$/,
  modules: ['lib/core/handlers/RequestHandler.mjs', 'lib/core/index.js', 'lib/index.js'],
  hook(exported) {
    patch(exported.RequestHandler?.prototype, 'wrapResolver', (_run, values, original, self) => {
      const resolve = original.apply(self, values);
      return (/** @type {any[]} */ ...given) => {
        const run = currentRun();
        return run ? order(run, self, given[0], () => resolve(...given)) : resolve(...given);
      };
    });
  },
};
