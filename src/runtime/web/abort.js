// AbortController and AbortSignal.
'use strict';

const errors = require('../errors');
const events = require('./events');
const { BY_HOST, duration, needArguments, needHost, showAs, stateIn } = require('./interfaces');
const { completeClass } = require('../unmodelled');

/**
 * @typedef {object} SignalState
 * @property {boolean} aborted
 * @property {unknown} [reason]
 * @property {Set<() => void>} reactions A browser's own.
 * @property {Set<AbortSignal>} followers Those that `any` made from it, oldest first.
 * @property {Set<AbortSignal>} [sources] If `any` made it: the signals behind it that `any` did not.
 */

/** @type {WeakMap<object, SignalState>} */
const states = new WeakMap();
/** @type {WeakMap<object, AbortSignal>} */
const controlled = new WeakMap();

/** @param {object} signal */
const stateOf = (signal) => stateIn(states, signal, 'AbortSignal');

/**
 * Node takes anything that says whether it has aborted.
 * @type {(value: any, name: string) => void}
 */
function needSignal(value, name) {
  if (!(host.isNode ? typeof value === 'object' && value && 'aborted' in value : states.has(value)))
    throw errors.wrongType(name, 'AbortSignal', value);
}

/**
 * Has the host's own `react` called. A browser does that before any listener. On Node it takes its
 * turn among them, but none can stop it.
 * @param {AbortSignal | undefined} signal
 * @param {(event?: unknown) => void} react
 * @returns {() => void} What undoes it.
 */
function whenAborted(signal, react) {
  if (!signal) return () => {};
  if (!host.isNode) {
    const { reactions } = stateOf(signal);
    reactions.add(react);
    return () => void reactions.delete(react);
  }
  /** @param {unknown} event */
  const listener = (event) => void react(event);
  if (events.isTarget(signal))
    events.listen(signal, 'abort', listener, { name: 'abort', once: true, resists: true });
  else signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** @param {unknown} reason */
function reasonOr(reason) {
  const message = host.isNode ? 'This operation was aborted' : 'signal is aborted without reason';
  return reason === undefined ? new errors.DOMException(message, 'AbortError') : reason;
}

/** @type {(signal: AbortSignal, reason: unknown) => void} */
function abort(signal, reason) {
  /** @param {AbortSignal} one */
  const mark = (one) =>
    !stateOf(one).aborted && Object.assign(stateOf(one), { aborted: true, reason });
  if (!mark(signal)) return;
  const { followers } = stateOf(signal);
  // Node 20 marks each follower only when its turn comes.
  const marksLate = host.isNode && host.nodeMajor <= 20;
  for (const one of [signal, ...(marksLate ? followers : [...followers].filter(mark))]) {
    if (marksLate && one !== signal && !mark(one)) continue;
    const { reactions } = stateOf(one);
    for (const react of reactions) react();
    reactions.clear();
    events.dispatch(one, new events.Event('abort'), true);
  }
  followers.clear();
}

/**
 * Makes a new signal abort with the first of `signals`.
 * @template {AbortSignal} T
 * @param {T} signal
 * @param {any} signals
 */
function follow(signal, signals) {
  if (Object(signals) !== signals || typeof signals[Symbol.iterator] !== 'function')
    throw errors.wrongType('signals', 'Iterable', signals);
  const list = [...signals];
  list.forEach((one, index) => {
    if (!states.has(one)) throw errors.wrongType(`signals[${index}]`, 'AbortSignal', one);
  });
  const state = stateOf(signal);
  const aborted = list.map(stateOf).find((one) => one.aborted);
  if (aborted) Object.assign(state, { aborted: true, reason: aborted.reason });
  state.sources = new Set(
    aborted ? [] : list.flatMap((one) => [...(stateOf(one).sources ?? [one])]),
  );
  for (const source of state.sources) stateOf(source).followers.add(signal);
  return signal;
}

/** @param {any} delay */
function readNodeDelay(delay) {
  errors.needType(delay, 'number', 'delay');
  if (Number.isInteger(delay) && delay >= 0 && delay < 2 ** 32) return delay;
  const range = Number.isInteger(delay) ? '>= 0 && <= 4294967295' : 'an integer';
  throw errors.outOfRange('delay', range, delay);
}

class AbortSignal extends events.EventTarget {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    needHost(key);
    super();
    states.set(this, { aborted: false, reactions: new Set(), followers: new Set() });
    if (host.nodeMajor > 20) events.stateOf(this).limit = 0;
  }
  /** @returns {boolean} */
  get aborted() {
    return stateOf(this).aborted;
  }
  /** @returns {unknown} */
  get reason() {
    return stateOf(this).reason;
  }
  throwIfAborted() {
    if (stateOf(this).aborted) throw stateOf(this).reason;
  }
  /** @param {unknown} [reason] */
  static abort(reason = undefined) {
    const signal = new AbortSignal(BY_HOST);
    Object.assign(stateOf(signal), { aborted: true, reason: reasonOr(reason) });
    return signal;
  }
  /** @param {number} delay */
  static timeout(delay) {
    const ms = host.isNode ? readNodeDelay(delay) : duration(delay);
    const signal = new AbortSignal(BY_HOST);
    const message = host.isNode ? 'The operation was aborted due to timeout' : 'signal timed out';
    const expire = () => abort(signal, new errors.DOMException(message, 'TimeoutError'));
    const timer = host.setTimer(expire, undefined, ms, false, 'AbortSignal.timeout');
    if (host.isNode) host.setReferenced(timer, false);
    return signal;
  }
  /** @param {any[]} values An iterable of signals. */
  static any(...values) {
    if (!host.isNode) needArguments(values.length, 'signals');
    return follow(new AbortSignal(BY_HOST), values[0]);
  }
}
events.defineHandlers(AbortSignal.prototype, 'abort');
if (host.isNode) showAs(AbortSignal, ({ aborted }) => ({ aborted }));
completeClass(AbortSignal);

class AbortController {
  constructor() {
    controlled.set(this, new AbortSignal(BY_HOST));
  }
  /** @returns {AbortSignal} */
  get signal() {
    return stateIn(controlled, this, 'AbortController');
  }
  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    abort(stateIn(controlled, this, 'AbortController'), reasonOr(reason));
  }
}
if (host.isNode) showAs(AbortController, ({ signal }) => ({ signal }));
completeClass(AbortController);

module.exports = { AbortController, AbortSignal, controlled, follow, needSignal, whenAborted };
