// msw's `ws.link`. Its messages pass in microtasks, where no order but one can be tried.
'use strict';
const { patch } = require('../guest/patch.js');
const { here, inBrackets } = require('../guest/places.js');

/** @type {import('./index.js').Library} */
module.exports = {
  name: 'msw',
  script: /\/msw[^/]*\/lib\/core\/(index|handlers\/WebSocketHandler)\.m?js$/,
  modules: ['lib/core/handlers/WebSocketHandler.mjs', 'lib/core/index.js'],
  hook(exported) {
    patch(exported.WebSocketHandler?.prototype, 'run', (run, values, original, self) => {
      run.loosen(`the messages of a WebSocket that msw mocks${inBrackets(here())} are not ordered`);
      return original.apply(self, values);
    });
  },
};
