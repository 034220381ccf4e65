// A test may listen for uncaught errors, to show that its code throws one. Those are then no failure.
'use strict';
const { realProcess } = require('../guest/patch.js');

const EVENTS = { uncaught: 'uncaughtException', rejection: 'unhandledRejection' };

/** @param {keyof typeof EVENTS} how @returns {Function[]} */
const listenersOf = (how) => realProcess.rawListeners(EVENTS[how]);

/** Those that are added from now on. */
class OwnListeners {
  #runners = new Set([...listenersOf('uncaught'), ...listenersOf('rejection')]);

  /** Returns whether there were any to give it to. @param {keyof typeof EVENTS} how @param {unknown} error */
  takeError(how, error) {
    const own = listenersOf(how).filter((listener) => !this.#runners.has(listener));
    for (const listener of own) listener.call(realProcess, error);
    return own.length > 0;
  }
}

module.exports = { OwnListeners };
