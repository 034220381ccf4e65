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
require('./v8');
defineLazily(globalThis, 'evsim$Loop', () => require('./loops').Loop);

offer(() => require('./console'), 'console');
offer(() => require('./clock'), 'performance');
offer(
  () => require('./timers'),
  'setTimeout clearTimeout setInterval clearInterval queueMicrotask',
);
offer(() => require('./errors'), 'DOMException');
offer(() => require('./events'), 'EventTarget Event CustomEvent MessageEvent');
offer(() => require('./abort'), 'AbortController AbortSignal');
offer(() => require('./clone'), 'structuredClone');
offer(() => require('./ports'), 'MessageChannel MessagePort');
offer(() => require('./fetch'), 'fetch');
offer(() => require('./headers'), 'Headers');
offer(() => require('./response'), 'Response');
offer(() => require('./url'), 'URL URLSearchParams');
offer(() => require('./text'), 'TextDecoder TextEncoder');
offer(() => require('./base64'), 'atob btoa');
if (host.hasGlobal('crypto')) fix('crypto', () => require('./crypto').crypto);
offer(() => require('./weak'), 'FinalizationRegistry WeakRef');

if (host.isNode) {
  Object.assign(globalThis, { global: globalThis });
  defineLazily(globalThis, 'process', () => require('./process'));
  offer(() => require('./timers'), 'setImmediate clearImmediate');
  offer(() => require('./buffer'), 'Buffer');
} else {
  Object.assign(globalThis, { self: globalThis });
  fix('window', () => globalThis);
  fix('document', () => require('./page').document);
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent']) {
    Object.defineProperty(globalThis, name, {
      get: () => require('./events').EventTarget.prototype[/** @type {'dispatchEvent'} */ (name)],
      set(method) {
        put(globalThis, name, method, true);
      },
      configurable: true,
    });
  }
  offer(() => require('./window'), 'postMessage reportError');
  for (const type of ['error', 'message', 'unhandledrejection', 'rejectionhandled', 'click']) {
    Object.defineProperty(globalThis, `on${type}`, {
      get: () => require('./events').handlerOf(require('./window').window, type),
      set(handler) {
        require('./events').setHandler(require('./window').window, type, handler);
      },
      configurable: true,
    });
  }
  offer(() => require('./events'), 'ErrorEvent PromiseRejectionEvent');
  offer(
    () => require('./frames'),
    'requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback IdleDeadline',
  );
  offer(
    () => require('./scheduler'),
    'scheduler Scheduler TaskController TaskSignal TaskPriorityChangeEvent',
  );
  offer(() => require('./page'), 'Document Element HTMLElement Node Text');
  offer(() => require('./trust'), 'trustedTypes');
  offer(() => require('./observers'), 'MutationObserver MutationRecord');
}

Object.setPrototypeOf(host.backstop, Object.prototype);
Object.setPrototypeOf(globalThis, host.backstop);
Object.defineProperty(globalThis, Symbol.toStringTag, {
  value: host.isNode ? 'global' : 'Window',
  configurable: true,
});

module.exports = {};
