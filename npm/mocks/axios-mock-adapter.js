// axios-mock-adapter. A request is in its history at once, and the function that settles it is held.
'use strict';
const { patch } = require('../guest/patch.js');
const { abortable } = require('../shims/abortable.js');
const { Exchange } = require('./exchange.js');

/** @type {(run: import('../guest/run.js').Run, config: any, isComputed: boolean, settle: () => Promise<any>) => Promise<any>} */
function order(run, { method = 'GET', url, params, signal }, isComputed, settle) {
  const query = params ? `?${new URLSearchParams(params)}` : '';
  const exchange = new Exchange(run, method, `${url}${query}`);
  if (!isComputed) exchange.assumeInstant();
  const answer = isComputed ? exchange.reach().then(settle) : settle();
  const reply = exchange.hold(answer, (response) => response.status);
  return abortable(reply, signal, () => exchange.close());
}

/** @type {import('./index.js').Library} */
module.exports = {
  name: 'axios-mock-adapter',
  script: /\/axios-mock-adapter[^/]*\/src\/utils\.js$/,
  modules: [],
  hook(utils) {
    patch(utils, 'settle', (run, values, settle) => {
      if (typeof values[0] !== 'function')
        return order(run, values[0], typeof values[1] === 'function', () => settle(...values));
      // Version 1 takes a promise's two functions, and a reply that is ready.
      const [resolve, reject, ...rest] = values;
      const promised = () => new Promise((...pair) => settle(...pair, ...rest));
      return void order(run, rest[0].config ?? {}, false, promised).then(resolve, reject);
    });
  },
};
