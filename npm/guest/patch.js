// Whose call is it? The shims stay installed, and act only for the code of a run.
//
// That is whatever runs during one of the run's steps: from the callback that the engine ordered to
// the end of the drain after it. Asynchronous resources carry a mark for the exceptions.
'use strict';
const { executionAsyncResource } = require('node:async_hooks');
const { syncBuiltinESMExports } = require('node:module');
const vm = require('node:vm');

/** @typedef {import('./run.js').Run} Run */
/** @typedef {(...values: any[]) => any} Callable */
/** @typedef {(run: Run, values: any[], original: Callable, self: any) => any} Shim */

/** Jest gives tests a copy. @type {NodeJS.Process & Record<symbol, any>} */
const realProcess = vm.runInThisContext('process');

/** Jest, and Vitest's vmThreads, give each file a global of its own. This is the process's. @type {typeof globalThis} */
const outerGlobal = vm.runInThisContext('globalThis');

/** On a resource: the run that made it, or null if evsim made it on the side during a step. */
const OWNER = Symbol('evsim');

/** On the promise that a wrapped call returns: its operation. */
const PROMISED = Symbol('evsim.operation');

const context = {
  /** The run whose step is in progress. @type {Run | undefined} */
  stepping: undefined,
  isAside: false,
  /** Gives the run whose clock is seen by code that is no part of it. @type {(() => Run | undefined) | undefined} */
  clockOf: undefined,
};

/** The run that the calling code belongs to, if any. @returns {Run | undefined} */
function currentRun() {
  if (context.isAside) return undefined;
  const owner = /** @type {any} */ (executionAsyncResource())[OWNER];
  if (context.stepping) return owner === null ? undefined : context.stepping;
  // The real work of a wrapped call may settle a promise that the body waits for.
  return owner?.isHeld ? owner : undefined;
}

/** Calls `work` as code that belongs to no run. @type {<T>(work: () => T) => T} */
function aside(work) {
  const { isAside } = context;
  context.isAside = true;
  try {
    return work();
  } finally {
    context.isAside = isAside;
  }
}

/**
 * Gives a function that finds a shim's own state for a run, which `make` makes on first use.
 * @type {<T>(make: (run: Run) => T) => (run: Run) => T}
 */
function perRun(make) {
  const key = Symbol();
  return (/** @type {any} */ run) => (run[key] ??= make(run));
}

/** What each shim stands in for. Jest loads a copy of evsim for each file, and they share it. */
const originals = (realProcess[Symbol.for('evsim.originals')] ??= new WeakMap());
/** @type {<T>(value: T) => T} */
const originalOf = (value) => originals.get(value) ?? value;

/** @type {{ owner: any, key: string, original: unknown, standIn: unknown }[]} */
const slots = [];
/** Since Node's ES modules were last brought up to date, which is slow. */
let hasAssigned = false;

/** @param {any} owner @param {string} key @param {unknown} value */
function assign(owner, key, value) {
  hasAssigned = true;
  // The globals of Jest's edge runtime can be written, but not configured.
  const { enumerable, configurable = true } = Object.getOwnPropertyDescriptor(owner, key) ?? {};
  Object.defineProperty(owner, key, { value, enumerable: Boolean(enumerable), writable: true, configurable }); // prettier-ignore
}

/**
 * Puts a proxy in the place of `owner[key]`, if there is such a function.
 * @param {any} owner
 * @param {string} key
 * @param {ProxyHandler<any>} traps
 */
function replace(owner, key, traps) {
  const original = originalOf(owner?.[key]);
  if (typeof original !== 'function') return;
  // A function that has two names keeps being one.
  const twin = slots.find((slot) => slot.original === original && slot.key === key);
  const standIn = twin?.standIn ?? new Proxy(original, traps);
  originals.set(standIn, original);
  slots.push({ owner, key, original, standIn });
  assign(owner, key, standIn);
}

/**
 * Has `shim` answer the calls that a run makes.
 * @type {(owner: any, key: string, shim: Shim, runOf?: () => Run | undefined) => void}
 */
function patch(owner, key, shim, runOf = currentRun) {
  replace(owner, key, {
    apply(original, self, values) {
      const run = runOf();
      return run ? shim(run, values, original, self) : Reflect.apply(original, self, values);
    },
  });
}

/** Puts back each shim that something has undone. A mock that lies on top of one is left alone. */
function mendPatches() {
  for (const { owner, key, original, standIn } of slots) {
    if (owner[key] !== standIn && originalOf(owner[key]) === original) assign(owner, key, standIn);
  }
  if (hasAssigned) syncBuiltinESMExports();
  hasAssigned = false;
}

module.exports = {
  OWNER,
  PROMISED,
  aside,
  context,
  currentRun,
  mendPatches,
  originalOf,
  outerGlobal,
  patch,
  perRun,
  realProcess,
  replace,
};
