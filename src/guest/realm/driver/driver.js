// Runs an engine's command whose script is for a realm on the engine's own thread.
//
// The engine is a coroutine, and is resumed whenever the script needs an answer. The thread is kept
// from one order to the next, so no real microtask runs until the engine orders a drain.
/* global KERNEL */
'use strict';

const { CALL, ORDER } = require('../../../../npm/guest/wire-kinds.js');
const { Peer } = require('./peer.js');

/**
 * @typedef {import('../platform.js').Platform} Platform
 * @typedef {import('../platform.js').Realm} Realm
 * @typedef {import('../../../../npm/engine/engine.js').Engine} Engine
 */

const SPOILT =
  'an earlier run changed a built-in object in a way that cannot be undone, such as by freezing ' +
  'it, so no other run can be made here';

/** It outlives a command, as its realm does. */
class Driver {
  #platform;
  /** @type {{ realm: Realm, kernel: import('../kernel/kernel.js').Kernel } | undefined} */
  #inside;
  /** The peer that the engine waits for. @type {Peer | undefined} */
  #awaited;
  /** Some of the script's microtasks may be queued. */
  #isStirred = false;
  #hasListened = false;
  /** @type {{ error: unknown } | undefined} */
  #fault;

  /** @param {Platform} platform */
  constructor(platform) {
    this.#platform = platform;
  }

  start() {
    const peer = new Peer(() => (this.#awaited = peer));
    return peer.channel;
  }

  /** @param {Engine} engine */
  async serve(engine) {
    this.#fault = undefined;
    try {
      while (engine.isSuspended && !this.#fault) {
        const peer = /** @type {Peer} */ (this.#awaited);
        const order = peer.orders.shift();
        if (!order) engine.resume();
        else if (order.kind === ORDER.examine) examine(peer, JSON.parse(order.text));
        else if (order.kind === ORDER.begin) await this.#begin(peer, engine);
        else if (!this.#inside) peer.put(CALL.refuse, 0, 0, '', 0, 0, SPOILT);
        else if (order.kind === ORDER.drain) await this.#drain(order.b);
        else this.#call(order);
      }
    } finally {
      await this.#clear();
    }
    if (this.#fault) throw Object(this.#fault).error;
  }

  /** @param {import('./peer.js').Order} order */
  #call({ text, b }) {
    this.#isStirred = true;
    this.#inside?.kernel.call(text, b);
  }

  /** @param {number} context */
  async #drain(context) {
    this.#inside?.kernel.startDrain(context);
    await this.#settle();
    this.#inside?.kernel.endDrain();
  }

  /** The microtasks are over after one turn, and the task that reports rejections after another. */
  async #settle() {
    await this.#platform.turn();
    await this.#platform.turn();
    this.#isStirred = false;
  }

  /** Ends the run that is in progress, and puts the realm back. */
  async #clear() {
    this.#inside?.kernel.end();
    if (this.#isStirred) await this.#settle();
    if (this.#inside?.kernel.restore() === false) this.#inside = undefined;
  }

  get isWhole() {
    return this.#inside !== undefined || !this.#hasListened;
  }

  #open() {
    if (!this.#hasListened) {
      this.#platform.hearRejections((promise, isHandled, reason) =>
        this.#inside?.kernel.noteRejection(promise, isHandled, reason),
      );
    }
    this.#hasListened = true;
    const realm = this.#platform.newRealm();
    return realm && { realm, kernel: realm.compile(KERNEL) };
  }

  /** @type {(peer: Peer, engine: Engine) => Promise<void>} */
  async #begin(peer, engine) {
    await this.#clear();
    this.#inside ??= this.#open();
    if (!this.#inside) return;
    const { realm, kernel } = this.#inside;
    const { files } = peer;
    /** @type {import('../kernel/kernel.js').Port} */
    const port = {
      put: (kind, id, place, name, a, b, text) => peer.put(kind, id, place, name, a, b, text),
      next: () => this.#next(peer, engine),
      load: (name, text, format) => files.load(name, text, format),
      code: (index) => /** @type {any} */ (files.code(index, realm)),
      original: (place) => files.original(place),
      isTried: (place) => files.isTried(place),
      position(place) {
        const { name, line, column } = files.locate(place);
        return name ? `${name}:${line}:${column}` : 'native';
      },
    };
    kernel.begin(port, JSON.stringify({ ...this.#platform.setting, calls: peer.examined?.calls }));
  }

  /** For a script that waits for an answer. @type {(peer: Peer, engine: Engine) => string} */
  #next(peer, engine) {
    try {
      while (peer.orders.length === 0 && engine.isSuspended && this.#awaited === peer)
        engine.resume();
    } catch (error) {
      this.#fault = { error };
    }
    const [order] = peer.orders;
    if (this.#fault || (order?.kind !== ORDER.answer && order?.kind !== ORDER.call)) return '';
    peer.orders.shift();
    return `[${order.kind},${order.text}]`;
  }
}

/** @param {string} manifest The text of a package.json. */
function hasModules(manifest) {
  try {
    return JSON.parse(manifest.trim()).type === 'module';
  } catch {
    return false;
  }
}

/**
 * Checks a script's syntax. As in Node, a file that makes sense only as a module is one.
 * @type {(peer: Peer, script: { calls: string[], path: string, text: string, format: string, mayBeModule: boolean, manifest: string }) => void}
 */
function examine(peer, script) {
  const { path, text, format, mayBeModule, manifest } = (peer.examined = script);
  const read = (/** @type {string} */ as) => ({
    as,
    ...JSON.parse(peer.files.load(path, text, as)),
  });
  let best = read(mayBeModule && hasModules(manifest) ? 'module' : format);
  if (best.error && mayBeModule) {
    const other = read('module');
    if (!other.error || other.at > best.at) best = other;
  }
  if (best.error) peer.put(CALL.refuse, 0, best.place, '', 0, 0, best.error);
  else peer.put(CALL.hello, 0, 0, '', +(best.as === 'module'), 0, '');
}

module.exports = { Driver };
