// AbortController and AbortSignal.
'use strict';

const { DOMException } = require('./errors');
const { Event, EventTarget, defineHandlers } = require('./events');

/** @type {WeakMap<AbortSignal, {reason: unknown}>} */
const outcomes = new WeakMap();
/** @type {WeakMap<AbortSignal, Set<() => void>>} */
const reactions = new WeakMap();
/** @type {WeakMap<AbortSignal, AbortSignal[]>} The signals that `any` made from each. */
const followers = new WeakMap();

/**
 * Has the host's own `react` called before any listener.
 * @param {AbortSignal | undefined} signal
 * @param {() => void} react
 * @returns {() => void} What undoes it.
 */
function whenAborted(signal, react) {
  if (signal) reactions.set(signal, (reactions.get(signal) ?? new Set()).add(react));
  return () => signal && reactions.get(signal)?.delete(react);
}

/**
 * @param {AbortSignal} signal
 * @param {unknown} reason
 */
function abort(signal, reason) {
  if (signal.aborted) return;
  if (reason === undefined) {
    const message = host.isNode ? 'This operation was aborted' : 'signal is aborted without reason';
    reason = new DOMException(message, 'AbortError');
  }
  const all = new Set([signal]);
  for (const one of all) {
    outcomes.set(one, { reason });
    for (const follower of followers.get(one) ?? []) if (!follower.aborted) all.add(follower);
  }
  for (const one of all) {
    for (const react of reactions.get(one) ?? []) react();
    one.dispatchEvent(new Event('abort'));
  }
}

class AbortSignal extends EventTarget {
  /** @returns {boolean} */
  get aborted() {
    return outcomes.has(this);
  }
  /** @returns {unknown} */
  get reason() {
    return outcomes.get(this)?.reason;
  }
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }
  /** @param {number} delay */
  static timeout(delay) {
    const signal = new AbortSignal();
    const message = host.isNode ? 'The operation was aborted due to timeout' : 'signal timed out';
    const expire = () => abort(signal, new DOMException(message, 'TimeoutError'));
    const timer = host.setTimer(expire, undefined, delay, false, 'AbortSignal.timeout');
    if (host.isNode) host.setReferenced(timer, false);
    return signal;
  }
  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const sources = [...signals];
    const aborted = sources.find((source) => source.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal();
    for (const source of sources) followers.set(source, [...(followers.get(source) ?? []), signal]);
    return signal;
  }
}
defineHandlers(AbortSignal.prototype, 'abort');

class AbortController {
  signal = new AbortSignal();
  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.signal, reason);
  }
}

module.exports = { AbortController, AbortSignal, whenAborted };
