// The realm in which the npm command runs a browser's script: a context of its own, which has the
// language and no way to a file or to the network.
'use strict';
const vm = require('node:vm');

/** @type {import('../../src/guest/realm/platform.js').Platform} */
const platform = {
  newRealm() {
    const codeGeneration = { strings: false, wasm: false };
    const context = vm.createContext(Object.create(null), { codeGeneration });
    return { compile: (text) => vm.runInContext(text, context, { filename: 'evsim:realm' }) };
  },
  hearRejections(listener) {
    process.on('unhandledRejection', (reason, promise) => listener(promise, false, reason));
    process.on('rejectionHandled', (promise) => listener(promise, true, undefined));
  },
  turn: () => new Promise((resolve) => setImmediate(resolve)),
  setting: {
    advice: 'the native evsim, or `everyOrder` in a test that has a DOM, may run it',
    mostFrames: 10000,
    isPlayground: false,
  },
};

/** It takes over this thread's unhandled rejections. @returns {import('../../src/guest/realm/platform.js').Driver} */
const newDriver = () => new (require(`${__dirname}/../dist/realm.js`).Driver)(platform);

module.exports = { newDriver };
