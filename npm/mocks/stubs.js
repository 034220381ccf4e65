// Any stub of the global `fetch`. It is called at once, as a spy expects, and its reply is held.
//
// During a run the global is an accessor, which hands the run a proxy and anyone else the stub itself.
// Each accessor is bound to one value, so whoever saved the property can put it back at any time.
'use strict';
const { types } = require('node:util');
const {
  PROMISED,
  aside,
  currentRun,
  outerGlobal,
  realProcess,
  replace,
} = require('../guest/patch.js');
const { abortable } = require('../shims/abortable.js');

const { isNodesFetch } = require('../shims/fetch.js');
const { Exchange } = require('./exchange.js');

/** @typedef {import('../guest/run.js').Run} Run */

const { defineProperty, getOwnPropertyDescriptor } = Object;

/** From a stub to its proxy. @type {WeakMap<object, unknown>} */
const proxies = new WeakMap();
/** And back. @type {WeakMap<object, unknown>} */
const stubs = new WeakMap();
/** @type {WeakSet<object>} */
const ownGetters = new WeakSet();

/** @param {any} response */
const statusOf = (response) => response?.status ?? (response?.ok ? 200 : undefined);

/** The request of the stub that is being called. @type {Exchange | undefined} */
let calling;

/** Calls a stub as `call` does, unless the engine has its request or its reply lost. @type {(exchange: Exchange, call: () => any) => any} */
function callOrFail(exchange, call) {
  const lost = exchange.askWhatIsLost();
  if (!lost) return call();
  return Promise.resolve(lost === 'reply' ? call() : undefined).then(() => {
    const cause = Object.assign(new Error('evsim injected this fault'), { code: 'EVSIM_FAULT' });
    throw new TypeError('fetch failed', { cause });
  });
}

/** @type {(run: Run, stub: any, self: unknown, values: any[]) => any} */
function order(run, stub, self, values) {
  const [resource, options] = values;
  const method = String(options?.method ?? resource?.method ?? 'GET');
  const exchange = new Exchange(run, method, String(resource?.url ?? resource), { isStub: true });
  const call = () => Reflect.apply(stub, self, values);
  // io.wrap gives a proxy, and has `mayFail` for this.
  const mayFail = !calling && !(types.isProxy(stub) && !stub.mock);
  const above = calling;
  let result;
  let isHeld = false;
  calling = exchange;
  try {
    result = mayFail ? callOrFail(exchange, call) : call();
    // What io.wrap returns is ordered already.
    isHeld = Object(result) === result && !result[PROMISED];
  } finally {
    calling = above;
    if (!isHeld) exchange.close();
  }
  if (!isHeld) return result;
  if (above?.request === exchange.request) above.isPassedOn = true;
  const reply = exchange.hold(Promise.resolve(result), (response) => {
    if (!exchange.isPassedOn) exchange.assumeInstant();
    return statusOf(response);
  });
  return abortable(reply, options?.signal ?? resource?.signal, () => exchange.close());
}

/** What a run gets when it reads `fetch`. @param {any} value */
function proxyFor(value) {
  if (typeof value !== 'function' || isNodesFetch(value)) return value;
  if (!proxies.has(value)) {
    const proxy = new Proxy(value, {
      apply(stub, self, values) {
        const run = currentRun();
        return run ? order(run, stub, self, values) : Reflect.apply(stub, self, values);
      },
    });
    proxies.set(value, proxy);
    stubs.set(proxy, value);
  }
  return proxies.get(value);
}

/** Makes `fetch` an accessor for that value. @param {any} given */
function take(given, enumerable = true) {
  const value = stubs.get(given) ?? given;
  const get = () => (currentRun() ? proxyFor(value) : value);
  const set = (/** @type {unknown} */ next) => take(next, enumerable);
  ownGetters.add(get);
  defineProperty(globalThis, 'fetch', { get, set, enumerable, configurable: true });
}

/** Returns whether that was needed. */
function takeAgain() {
  const { get, enumerable, configurable = true } = getOwnPropertyDescriptor(globalThis, 'fetch') ?? {}; // prettier-ignore
  if (!configurable || (get && ownGetters.has(get))) return false;
  take(globalThis.fetch, enumerable);
  return true;
}

/** Outside a run, the property is a plain one again. */
function giveBack() {
  const { get, enumerable } = getOwnPropertyDescriptor(globalThis, 'fetch') ?? {};
  if (!get || !ownGetters.has(get)) return;
  const value = aside(get);
  if (value === undefined) Reflect.deleteProperty(globalThis, 'fetch');
  else
    defineProperty(globalThis, 'fetch', { value, enumerable, writable: true, configurable: true });
}

/** Has `work` see the plain property that it expects, and takes whatever it leaves there. @type {<T>(work: () => T) => T} */
function plainly(work) {
  giveBack();
  try {
    return work();
  } finally {
    takeAgain();
  }
}

/** How many runs are in progress. Concurrent tests each have one. */
let runs = 0;
let isWatching = false;

/** Spies and msw look at the property and define it anew, which no setter sees. */
function watchDefinitions() {
  isWatching = true;
  /** @type {ProxyHandler<any>} */
  const traps = {
    apply(original, self, values) {
      const isFetch = values[1] === 'fetch' && values[0] === globalThis && runs > 0;
      if (isFetch) return plainly(() => Reflect.apply(original, self, values));
      return Reflect.apply(original, self, values);
    },
  };
  // Jest's spies live outside the sandbox, and node:test has its own copy of these.
  for (const owner of new Set([Object, outerGlobal.Object]))
    for (const key of ['defineProperty', 'getOwnPropertyDescriptor']) replace(owner, key, traps);
  if (Reflect.get(realProcess, 'moduleLoadList').includes('NativeModule test'))
    replace(Object.getPrototypeOf(require('node:test').mock), 'method', traps);
}

/** @param {Run} run */
function enter(run) {
  if (!isWatching) watchDefinitions();
  runs++;
  takeAgain();
  run.afterDrain(() => {
    if (takeAgain() && stubs.has(run.within(() => globalThis.fetch)))
      run.loosen('`fetch` was replaced in a way that evsim saw too late to order every request');
  });
  run.atEnd(() => --runs > 0 || giveBack());
}

module.exports = { enter };
