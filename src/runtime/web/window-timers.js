// A browser's timers, which are known by numbers.
'use strict';

/** @type {Map<number, Cell>} Those that can still fire. */
const timers = new Map();
let lastNumber = 0;

/** @type {(name: string, repeats: boolean) => (callback: unknown, delay?: any, ...values: unknown[]) => number} */
const setter =
  (name, repeats) =>
  (callback, delay, ...values) => {
    if (typeof callback !== 'function')
      return host.refuse('a timer whose callback is not a function is not modelled');
    const ms = +delay;
    const number = ++lastNumber;
    const fire = () => {
      try {
        Reflect.apply(callback, globalThis, values);
      } finally {
        if (!repeats) timers.delete(number);
      }
    };
    timers.set(number, host.setTimer(fire, callback, ms, repeats, name));
    return number;
  };

/** @param {unknown} number */
function clear(number) {
  const key = Number(number) | 0;
  const timer = timers.get(key);
  timers.delete(key);
  if (timer) host.cancel(timer);
}

module.exports = {
  setTimeout: setter('setTimeout', false),
  setInterval: setter('setInterval', true),
  clearTimeout: clear,
  clearInterval: clear,
};
