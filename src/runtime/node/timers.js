// Node's timers, on the loop that `host` gives.
'use strict';

const errors = require('../errors');
const handles = require('./timer-handles');
const { completeClass, refuseUse } = require('../unmodelled');

/** @type {import('./timer-waits').Loop} */
const loop = {
  nodeMajor: host.nodeMajor,
  setTimer: (fire, shown, delay, repeats, name) => host.setTimer(fire, shown, delay, repeats, name),
  refresh: host.refresh,
  setImmediate: host.setImmediate,
  setReferenced: host.setReferenced,
  cancel: host.cancel,
  warn: (message, name) => require('./warnings').warn(message, name),
  refuse: refuseUse,
  whenAborted: (signal, react) =>
    signal ? require('../web/abort').whenAborted(signal, react) : () => {},
  abortError: (signal) => new errors.AbortError(signal),
  isStrict: host.nodeMajor > 20,
  numbered: new Map(),
  lastNumber: 0,
  lastImmediate: null,
};

completeClass(
  handles.Timeout,
  '_destroyed _idleNext _idlePrev _idleTimeout _onTimeout _repeat _timerArgs',
);
completeClass(handles.Immediate, '_argv _destroyed _idleNext _idlePrev _onImmediate');

/** @type {(callback: Callback, delay?: unknown, ...values: unknown[]) => object} */
function setTimeout(callback, delay, ...values) {
  errors.needFunction(callback);
  return new handles.Timeout(loop, 'setTimeout', callback, delay, values, false);
}

/** @type {typeof setTimeout} */
function setInterval(callback, delay, ...values) {
  errors.needFunction(callback);
  return new handles.Timeout(loop, 'setInterval', callback, delay, values, true);
}

/** @type {(callback: Callback, ...values: unknown[]) => object} */
function setImmediate(callback, ...values) {
  errors.needFunction(callback);
  return new handles.Immediate(loop, callback, values);
}

// Older Nodes name three of the values to pass on.
for (const kind of host.nodeMajor <= 22 ? [setTimeout, setInterval, setImmediate] : [])
  Object.defineProperty(kind, 'length', { value: kind.length + 3 });

for (const kind of [setTimeout, setImmediate]) {
  Object.defineProperty(kind, Symbol.for('nodejs.util.promisify.custom'), {
    get: () => Reflect.get(require('./timers-promises'), kind.name),
    enumerable: true,
  });
}

/** @type {Record<string, Callback>} */
const timers = {
  setTimeout,
  clearTimeout: (timer) => void handles.clearTimeout(loop, timer),
  setImmediate,
  clearImmediate: (immediate) => void handles.clearImmediate(loop, immediate),
  setInterval,
  clearInterval: (timer) => void handles.clearTimeout(loop, timer),
};

module.exports = { loop, timers };
