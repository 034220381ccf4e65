// Any stub of the global `fetch`. It is called at once, as a spy expects, and its reply is held.
//
// The global becomes an accessor, which hands a run an ordering proxy and anyone else the stub itself.
// Each accessor is bound to one value, so whoever saved the property can put it back at any time.
'use strict';
const { currentRun, outerGlobal } = require('../guest/patch.js');
const { abortable } = require('../lib/abortable.js');
const { PROMISED } = require('../lib/operation.js');

const { isNodesFetch } = require('../shims/fetch.js');
const { Exchange } = require('./exchange.js');

/** @typedef {import('../guest/run.js').Run} Run */

const { defineProperty } = Object;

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

/** @type {(run: Run, values: any[], call: () => any) => any} */
function order(run, [resource, options], call) {
  const method = String(options?.method ?? resource?.method ?? 'GET');
  const exchange = new Exchange(run, method, String(resource?.url ?? resource), { isStub: true });
  const above = calling;
  let result;
  let isHeld = false;
  calling = exchange;
  try {
    result = call();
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
        const call = () => Reflect.apply(stub, self, values);
        return run ? order(run, values, call) : call();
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
  const { get, enumerable, configurable = true } = Object.getOwnPropertyDescriptor(globalThis, 'fetch') ?? {}; // prettier-ignore
  if (!configurable || (get && ownGetters.has(get))) return false;
  take(globalThis.fetch, enumerable);
  return true;
}

/** Outside a run, the property is a plain one again. */
function giveBack() {
  const { get, enumerable } = Object.getOwnPropertyDescriptor(globalThis, 'fetch') ?? {};
  if (!get || !ownGetters.has(get)) return;
  const value = get();
  if (value === undefined) Reflect.deleteProperty(globalThis, 'fetch');
  else
    defineProperty(globalThis, 'fetch', { value, enumerable, writable: true, configurable: true });
}

/** `vi.stubGlobal`, `spyOn` and msw define the property anew, which no setter sees. @type {(run: Run, owner: any) => void} */
function watchDefinitions(run, owner) {
  const define = owner.defineProperty;
  owner.defineProperty = (
    /** @type {any} */ target,
    /** @type {any} */ key,
    /** @type {any} */ how,
  ) => {
    const result = define(target, key, how);
    if (key === 'fetch' && target === globalThis) takeAgain();
    return result;
  };
  run.atEnd(() => (owner.defineProperty = define));
}

/** @param {Run} run */
function enter(run) {
  takeAgain();
  // Jest's `spyOn` lives outside the test's sandbox.
  for (const owner of new Set([Object, outerGlobal.Object])) watchDefinitions(run, owner);
  run.afterDrain(() => {
    if (takeAgain() && globalThis.fetch)
      run.loosen('`fetch` was replaced in a way that evsim saw too late to order every request');
  });
  run.atEnd(giveBack);
}

module.exports = { enter };
