// The globals of each host. Most are loaded on first use, which keeps a search's snapshots small.
// Those that the real host has and this file does not offer are refused by name.
'use strict';

const { defineLazily, put } = require('./unmodelled');

/**
 * A browser's functions are methods of the window. They fail as those of another object, as in
 * `this.fetch = fetch`, and most of them fail with no argument.
 * @type {(name: string, value: any) => unknown}
 */
function asGlobal(name, value) {
  if (host.isNode || typeof value !== 'function' || /^[A-Z]/.test(name)) return value;
  /** @type {(this: unknown, ...values: unknown[]) => unknown} */
  function method(...values) {
    const isStray = (this ?? globalThis) !== globalThis;
    if (!isStray && (values.length > 0 || name.startsWith('clear'))) return value(...values);
    const fault = isStray ? 'Illegal invocation' : '1 argument required, but only 0 present.';
    const error = new TypeError(`Failed to execute '${name}' on 'Window': ${fault}`);
    if (name === 'fetch') return Promise.reject(error);
    throw error;
  }
  return Object.defineProperty(method, 'name', { value: name });
}

/**
 * @param {() => any} load
 * @param {string} names
 */
function offer(load, names) {
  for (const name of names.split(' ')) {
    const isListed = /^[a-z]/.test(name) && name !== 'console';
    if (host.hasGlobal(name))
      defineLazily(globalThis, name, () => asGlobal(name, load()[name]), isListed);
  }
}

/** A global that no script can assign to. @type {(name: string, get: () => unknown) => unknown} */
const fix = (name, get) =>
  Object.defineProperty(globalThis, name, { get, enumerable: true, configurable: true });

require('./language');

offer(() => require('./web/console'), 'console');
offer(() => require('./web/clock'), 'performance');
offer(
  () => (host.isNode ? require('./node/timers').timers : require('./web/window-timers')),
  'setTimeout clearTimeout setInterval clearInterval',
);
offer(() => require('./web/microtasks'), 'queueMicrotask');
offer(() => require('./errors'), 'DOMException');
offer(() => require('./web/events'), 'EventTarget Event CustomEvent MessageEvent');
offer(() => require('./web/abort'), 'AbortController AbortSignal');
offer(() => require('./web/clone'), 'structuredClone');
offer(() => require('./web/ports'), 'MessageChannel MessagePort');
offer(() => require('./web/fetch'), 'fetch');
offer(() => require('./web/headers'), 'Headers');
offer(() => require('./web/response'), 'Response');
offer(() => require('./web/url'), 'URL URLSearchParams');
offer(() => require('./web/text'), 'TextDecoder TextEncoder');
offer(() => require('./web/base64'), 'atob btoa');
if (host.hasGlobal('crypto')) fix('crypto', () => require('./web/crypto').crypto);
offer(() => require('./weak'), 'FinalizationRegistry WeakRef');

if (host.isNode) {
  Object.assign(globalThis, { global: globalThis });
  defineLazily(globalThis, 'process', () => require('./node/process'));
  offer(() => require('./node/timers').timers, 'setImmediate clearImmediate');
  offer(() => require('./node/buffer'), 'Buffer');
} else {
  Object.assign(globalThis, { self: globalThis });
  fix('window', () => globalThis);
  fix('document', () => require('./dom/page').document);
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent']) {
    Object.defineProperty(globalThis, name, {
      get: () =>
        require('./web/events').EventTarget.prototype[/** @type {'dispatchEvent'} */ (name)],
      set(method) {
        put(globalThis, name, method, true);
      },
      configurable: true,
    });
  }
  offer(() => require('./dom/window'), 'postMessage reportError');
  for (const type of ['error', 'message', 'unhandledrejection', 'rejectionhandled', 'click']) {
    Object.defineProperty(globalThis, `on${type}`, {
      get: () => require('./web/events').handlerOf(require('./dom/window').window, type),
      set(handler) {
        require('./web/events').setHandler(require('./dom/window').window, type, handler);
      },
      configurable: true,
    });
  }
  offer(() => require('./web/events'), 'ErrorEvent PromiseRejectionEvent');
  offer(
    () => require('./web/frames'),
    'requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback IdleDeadline',
  );
  offer(
    () => require('./web/scheduler'),
    'scheduler Scheduler TaskController TaskSignal TaskPriorityChangeEvent',
  );
  offer(() => require('./dom/page'), 'Document Element HTMLElement Node Text');
  offer(() => require('./dom/trust'), 'trustedTypes');
  offer(() => require('./dom/observers'), 'MutationObserver MutationRecord');
}

// In a worker these two are so for good, and cannot be set.
Reflect.setPrototypeOf(host.backstop, Object.prototype);
Object.setPrototypeOf(globalThis, host.backstop);
Object.defineProperty(globalThis, Symbol.toStringTag, {
  value: host.isNode ? 'global' : 'Window',
  configurable: true,
});

module.exports = {};
