// All of evsim that lives in the script's realm, from one run to the next. Only strings and numbers
// pass between it and ../driver/, so that nothing of the driver's realm comes within a script's reach.
'use strict';

const { OVER } = require('./link.js');
const { Pristine } = require('./pristine.js');
const { Run } = require('./run.js');
const { Surface } = require('./surface.js');

/**
 * @typedef {object} Port What the driver lends. A `place` is its number for a place in a file.
 * @property {(kind: number, id: number, place: number, name: string, a: number, b: number, text: string) => void} put
 * @property {() => string} next Sends what was put, and gives the next order as JSON; '' if the run is over.
 * @property {(name: string, text: string, format: string) => string} load Instruments a file.
 * @property {(index: number) => Callback} code What `load` compiled, in this realm.
 * @property {(place: number) => string} original The text of the function there.
 * @property {(place: number) => string} position As a stack names it.
 * @property {(place: number) => boolean} isTried Whether it lies in a `try` block.
 *
 * @typedef {import('../platform.js').Setting & { calls: string[] }} Setting With the names that the engine serves.
 */

/** An error of the driver's would lead to its realm. @param {Port} port @returns {Port} */
function guarded(port) {
  /** @type {(call: Callback) => Callback} */
  const guard = (call) => (a, b, c, d, e, f, g) => {
    try {
      return call(a, b, c, d, e, f, g);
    } catch {
      throw new RangeError('Maximum call stack size exceeded');
    }
  };
  const { put, next, load, code, original, position, isTried } = port;
  return {
    put: guard(put),
    next: guard(next),
    load: guard(load),
    code: guard(code),
    original: guard(original),
    position: guard(position),
    isTried: guard(isTried),
  };
}

class Kernel {
  pristine = new Pristine();
  /** @type {Run | undefined} */
  #run;
  /** @type {Surface | undefined} */
  #surface;
  /** @type {[object, boolean, unknown][]} */
  #rejections = [];

  /** @param {Record<string, Callback>} units */
  constructor(units) {
    this.units = units;
  }

  /** @param {number} nodeMajor */
  surfaceOf(nodeMajor) {
    if (this.#surface?.nodeMajor !== nodeMajor) {
      this.#surface = new Surface(nodeMajor);
      this.#surface.fill(this.pristine.backstop);
    }
    return this.#surface;
  }

  /** The run's code stops at the next hook that it meets. */
  end() {
    this.#run?.link.end();
  }

  /** Call it once the last run's microtasks are gone. Returns false if the realm is spoilt. */
  restore() {
    const isWhole = this.#run === undefined || this.pristine.restore();
    if (isWhole) this.#run = undefined;
    return isWhole;
  }

  /** @param {Port} port @param {string} setting */
  begin(port, setting) {
    this.#rejections = [];
    this.#run = new Run(this, guarded(port), JSON.parse(setting));
  }

  /** @param {string} order @param {number} context */
  call(order, context) {
    this.#run?.enterContext(context);
    this.#run?.call(this.#run.link.revive(JSON.parse(order)));
  }

  /** @param {number} context */
  startDrain(context) {
    this.#run?.enterContext(context);
    if (this.#run) this.#run.tracker.isDraining = true;
  }

  /** @type {(promise: object, isHandled: boolean, reason: unknown) => void} */
  noteRejection(promise, isHandled, reason) {
    if (reason !== OVER) this.#rejections.push([promise, isHandled, reason]);
  }

  endDrain() {
    try {
      this.#run?.endDrain(this.#rejections.splice(0));
    } catch (error) {
      if (error !== OVER) throw error;
    }
  }
}

module.exports = { Kernel };
