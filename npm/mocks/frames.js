// The frames of jsdom and happy-dom. One makes them of an interval and the other of immediates, so
// in a run both are replaced outright, and the engine says when a frame comes, as in a browser.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const { arrive } = require('../guest/arrivals.js');
const { originalOf, patch, perRun } = require('../guest/patch.js');

/** @typedef {import('../guest/run.js').Run} Run */

/** Far from the numbers of frames that were requested before the run. */
const FIRST_ID = 2 ** 30;

/** A proof must try each value of a time that is read, so none is read for nothing. @param {Function} callback */
const takesTime = (callback) =>
  callback.length > 0 ||
  /\.\.\.|arguments|native code|^[^)]*=/.test(Function.prototype.toString.call(callback));

class Frames {
  /** @type {Map<number, () => void>} */
  #requested = new Map();
  /** What the frame in progress has yet to call. @type {Map<number, () => void>} */
  #due = new Map();
  /** @type {import('../guest/arrivals.js').Arrival | undefined} */
  #next;
  #lastId = FIRST_ID;
  /** @type {number | undefined} That of the frame in progress, once a callback has needed it. */
  #time;
  #run;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
    // Microtasks run between two callbacks of a frame, and no task does.
    run.afterDrain(() => (this.#callNext() ? Promise.resolve() : undefined));
  }

  /** @param {(time: number) => void} callback */
  request(callback) {
    const call = () => callback(takesTime(callback) ? (this.#time ??= performance.now()) : 0);
    this.#requested.set(++this.#lastId, AsyncResource.bind(call));
    const describe = () => 'an animation frame';
    this.#next ??= arrive(this.#run, { kind: 'frame', name: 'frame', describe }, () => {
      [this.#due, this.#requested, this.#next] = [this.#requested, new Map(), undefined];
      this.#time = undefined;
      this.#callNext();
    });
    return this.#lastId;
  }

  /** @param {number} id */
  cancel(id) {
    this.#due.delete(id);
    this.#requested.delete(id);
    if (this.#requested.size > 0) return;
    this.#next?.cancel();
    this.#next = undefined;
  }

  /** Returns whether there was one to call. */
  #callNext() {
    for (const [id, callback] of this.#due) {
      this.#due.delete(id);
      try {
        this.#run.within(callback);
      } catch (error) {
        this.#run.survives(error);
      }
      return true;
    }
    return false;
  }
}

const framesOf = perRun((run) => new Frames(run));

/** A stub or a polyfill of the test's own is left to do what it does. @param {any} window */
function hasOwnFrames(window) {
  const request = window?.requestAnimationFrame;
  if (typeof request !== 'function' || originalOf(request) !== request || request.mock || request.clock) return false; // prettier-ignore
  const source = Function.prototype.toString.call(request);
  // Vitest binds them to the page.
  if (request.name.startsWith('bound ')) return Boolean(window.happyDOM ?? window.jsdom);
  return /animationFrameCallbackId|asyncTaskManager/.test(source);
}

/** The page may be newer than evsim, so this is done for each run. */
function enter() {
  for (const window of new Set([globalThis, Reflect.get(globalThis, 'window')])) {
    if (!hasOwnFrames(window)) continue;
    patch(window, 'requestAnimationFrame', (run, [callback], original, self) =>
      typeof callback === 'function'
        ? framesOf(run).request(callback)
        : original.call(self, callback),
    );
    patch(window, 'cancelAnimationFrame', (run, [id], original, self) =>
      id > FIRST_ID ? framesOf(run).cancel(id) : original.call(self, id),
    );
  }
}

module.exports = { enter };
