// Lists what a real runtime has. `walk` is sent there as text, so it uses nothing from outside itself.
'use strict';

/**
 * Objects that no global or export leads to, and instances whose own members count as their class's.
 * @type {Record<string, Record<string, string>>}
 */
const SAMPLES = {
  node: {
    'Iterator.prototype': 'Object.getPrototypeOf(Object.getPrototypeOf([].values()))',
    'Timeout.prototype': 'setTimeout(() => {}).unref()',
    'Immediate.prototype': 'setImmediate(() => {})',
    'EventEmitter.prototype': 'new (require("events"))()',
    'Event.prototype': 'new Event("a")',
    'MessagePort.prototype': 'new MessageChannel().port1',
    'MessageChannel.prototype': 'new MessageChannel()',
    'Stats.prototype': 'require("fs").statSync(".")',
    'Module.prototype': 'process.mainModule',
    'node:events': 'require("events")',
    require: 'require("module").createRequire(process.execPath)',
    'process.stdout': 'process.stdout',
    'process.stderr': 'process.stderr',
    'process.versions': 'process.versions',
    'process.release': 'process.release',
    'process.hrtime': 'process.hrtime',
  },
  browser: {
    'Event.prototype': 'new Event("a")',
  },
};

/** Of Chromium's classes and objects, those whose members are listed too. */
const BROWSER_DEPTH =
  `AbortController AbortSignal CSSStyleDeclaration CharacterData Comment Crypto Performance CustomEvent DOMException DOMTokenList Document
  Element ErrorEvent Event EventTarget HTMLElement HTMLInputElement Headers IdleDeadline InputEvent Intl
  KeyboardEvent MessageChannel MessageEvent MessagePort MouseEvent MutationObserver MutationRecord Node
  NodeList PointerEvent PromiseRejectionEvent Response Scheduler TaskController TaskPriorityChangeEvent
  TaskSignal Text TextDecoder TextEncoder URL URLSearchParams console crypto location navigator
  performance trustedTypes`.split(/\s+/);

/** The language's own. */
const LANGUAGE =
  `Array ArrayBuffer Atomics BigInt DataView Date Error Iterator JSON Map Math Number Object
  Promise Reflect RegExp Set String Symbol Uint8Array WeakMap WeakRef WeakSet`.split(/\s+/);

/** Node's modules whose exports' members are listed too. */
const NODE_DEPTH = 'assert crypto events fs path timers timers/promises util'.split(' ');

/**
 * @param {{samples: Record<string, string>, globals?: string[], modules?: string[]}} plan
 * @param {any} [require]
 * @returns {Record<string, Record<string, string>>} By owner and name, each member's type.
 */
function walk(plan, require) {
  /** @type {Record<string, Record<string, string>>} */
  const owners = {};
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  const bases = [Object, Function, Array, Error, Uint8Array, Object.getPrototypeOf(Uint8Array)];
  const ends = [null, iterators, ...bases, ...bases.map((base) => base.prototype)];
  const symbols = Object.getOwnPropertyNames(Symbol);
  const unreadable = Symbol();
  /** @param {unknown} value */
  const typeOf = (value) => (value === null ? 'null' : value === unreadable ? 'any' : typeof value);

  /** @type {(object: any, key: string | symbol) => any} */
  function read(object, key) {
    try {
      const value = object[key];
      if (value instanceof Promise) value.catch(() => {});
      return value;
    } catch {
      return unreadable;
    }
  }

  /** @type {(owner: string, object: any) => void} */
  function list(owner, object) {
    if (Object(object) !== object) return;
    const members = (owners[owner] ??= Object.create(null));
    const given = ['constructor'];
    if (typeof object === 'function')
      given.push('arguments', 'caller', 'length', 'name', 'prototype');
    let level = object;
    do {
      for (const key of Reflect.ownKeys(level)) {
        const known = symbols.find((name) => Reflect.get(Symbol, name) === key);
        const name = typeof key === 'string' ? key : known && `@@${known}`;
        if (!name || given.includes(name) || !/^(@@)?[a-z_$][\w$/]*$/i.test(name)) continue;
        const value = read(object, key);
        members[name] = name === '@@toStringTag' ? `=${value}` : typeOf(value);
      }
    } while (!ends.includes((level = Object.getPrototypeOf(level))));
  }

  /** @type {(owner: string, value: any) => void} */
  function listWithPrototype(owner, value) {
    list(owner, value);
    if (typeof value === 'function' && /^[A-Z]/.test(owner))
      list(`${owner}.prototype`, value.prototype);
  }

  list('globalThis', globalThis);
  for (const name of plan.globals ?? Object.keys(owners.globalThis)) {
    if (!/^global/.test(name)) listWithPrototype(name, read(globalThis, name));
  }
  // These come before the modules, since loading `domain` changes every emitter.
  for (const [owner, code] of Object.entries(plan.samples))
    list(owner, new Function('require', `return ${code}`)(require));
  if (require) {
    const names = [...require('module').builtinModules, 'test', 'test/reporters'];
    owners.modules = {};
    owners.bareModules = {};
    for (const name of names.map((it) => it.replace(/^node:/, ''))) {
      const exported = read(
        {
          get it() {
            return require(`node:${name}`);
          },
        },
        'it',
      );
      if (exported === unreadable) continue;
      owners.modules[name] = typeOf(exported);
      if (require('module').isBuiltin(name)) owners.bareModules[name] = typeOf(exported);
      if (exported !== read(globalThis, name) && !owners[`node:${name}`])
        list(`node:${name}`, exported);
      for (const key of plan.modules?.includes(name) ? Object.keys(exported) : []) {
        if (typeof exported[key] === 'object' && !/^(promises|posix)$/.test(key))
          list(`node:${name}.${key}`, exported[key]);
      }
    }
    list('node:util.inspect', require('util').inspect);
  }
  return owners;
}

/** @param {'node' | 'browser'} family */
function walker(family) {
  const plan =
    family === 'node'
      ? { samples: SAMPLES.node, modules: NODE_DEPTH }
      : { samples: SAMPLES.browser, globals: [...LANGUAGE, ...BROWSER_DEPTH] };
  return `(${walk})(${JSON.stringify(plan)}, ${family === 'node' ? 'require' : 'undefined'})`;
}

module.exports = { SAMPLES, walker };
