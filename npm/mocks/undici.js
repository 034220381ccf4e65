// undici's MockAgent. A pool takes each request at once, and what it tells the handler is held.
'use strict';
const { currentRun, patch } = require('../guest/patch.js');
const { Exchange } = require('./exchange.js');

/** undici 8 has only the second name of each pair. */
const STARTS = /^on(Headers|ResponseStart)$/;
const FAILS = /^on(Error|ResponseError)$/;

/** @type {WeakSet<object>} */
const ordered = new WeakSet();

/** A handler that hears nothing from the reply's start until it has arrived. @type {(exchange: Exchange, handler: any) => any} */
function holding(exchange, handler) {
  /** @type {(() => unknown)[] | undefined} */
  let held;
  let hasArrived = false;
  const release = () => {
    hasArrived = true;
    for (const call of held?.splice(0) ?? []) call();
  };
  return new Proxy(handler, {
    get(_handler, key) {
      const method = handler[key];
      if (typeof key !== 'string' || !key.startsWith('on') || typeof method !== 'function') return method; // prettier-ignore
      return (/** @type {unknown[]} */ ...values) => {
        const call = () => method.apply(handler, values);
        if (held && FAILS.test(key)) {
          // It was aborted.
          hasArrived = true;
          exchange.close();
        } else if (!held && (STARTS.test(key) || FAILS.test(key))) {
          held = [];
          exchange.reply(FAILS.test(key) ? 'error' : values.find(Number.isInteger), release);
        }
        if (!held || hasArrived) return call();
        held.push(call);
        return true;
      };
    },
  });
}

/** A pool or a client has a `dispatch` of its own. @param {any} pool */
function order(pool) {
  if (!pool || ordered.has(pool)) return;
  ordered.add(pool);
  const { dispatch } = pool;
  pool.dispatch = (/** @type {any} */ options, /** @type {any} */ handler) => {
    const run = currentRun();
    if (!run) return dispatch.call(pool, options, handler);
    const exchange = new Exchange(run, options.method ?? 'GET', options.path);
    exchange.assumeInstant();
    try {
      return dispatch.call(pool, options, holding(exchange, handler));
    } catch (error) {
      exchange.close();
      throw error;
    }
  };
}

/** @type {import('./index.js').Library} */
module.exports = {
  name: 'undici',
  script: /\/undici[^/]*\/lib\/mock\/mock-agent\.js$/,
  modules: [],
  hook({ prototype }) {
    // The agent gets the pool for each request, as the test did to set it up.
    patch(prototype, 'get', (_run, values, original, self) => {
      const pool = original.apply(self, values);
      order(pool);
      return pool;
    });
  },
};
