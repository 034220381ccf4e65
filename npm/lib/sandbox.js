// Jest, and Vitest's vmThreads, run each test file in a context of `vm`, with modules of its own.
'use strict';
const vm = require('node:vm');
const { originalOf, outerGlobal } = require('../guest/patch.js');

// prettier-ignore
const SHIMMED = [
  'child_process', 'crypto', 'dns', 'dns/promises', 'fs', 'fs/promises', 'net', 'os', 'process', 'timers',
  'timers/promises', 'tls', 'worker_threads',
];

const isInSandbox = outerGlobal !== globalThis;
/** Jest has ES modules only under --experimental-vm-modules. */
const canImport = !isInSandbox || 'SyntheticModule' in vm;

/** The runner's own ES module for one of Node's. Node asks it for its status on the way to us. @param {string} name */
async function syntheticModule(name) {
  const { prototype } = vm.Module;
  const status = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(prototype, 'status')
  );
  /** @type {Set<any>} */
  const asked = new Set();
  Object.defineProperty(prototype, 'status', {
    get() {
      asked.add(this);
      return status.get?.call(this);
    },
  });
  try {
    const namespace = await import(name);
    return [...asked].find((each) => each.status === 'evaluated' && each.namespace === namespace);
  } finally {
    Object.defineProperty(prototype, 'status', status);
  }
}

/** A runner copies a module's members when it is first imported, which may be before the shims. */
async function mendImports() {
  if (!isInSandbox || !canImport) return;
  for (const name of SHIMMED) {
    const members = require(`node:${name}`);
    for (const specifier of [name, `node:${name}`]) {
      const module = await syntheticModule(specifier);
      for (const [key, copy] of Object.entries(module?.namespace ?? {})) {
        if (typeof copy !== 'function' || members[key] === copy) continue;
        if (originalOf(members[key]) === originalOf(copy)) module.setExport(key, members[key]);
      }
    }
  }
}

/** Jest's jsdom hides these from a test, and the engine takes them as it loads. @type {<T>(load: () => T) => T} */
function withCodecs(load) {
  const missing = ['TextDecoder', 'TextEncoder'].filter((name) => !(name in globalThis));
  for (const name of missing) Reflect.set(globalThis, name, Reflect.get(outerGlobal, name));
  try {
    return load();
  } finally {
    for (const name of missing) Reflect.deleteProperty(globalThis, name);
  }
}

/** @type {Promise<void> | undefined} */
let mending;

module.exports = { canImport, mendImports: () => (mending ??= mendImports()), withCodecs };
