// The modules that come with Node. One that is not modelled can be loaded, but not used.
'use strict';

const { complete, defineLazily } = require('../unmodelled');

/**
 * A module whose members come from other units, each on first use.
 * @param {string} name
 * @param {Record<string, string>} sources By unit, the members that it gives.
 */
function gathered(name, sources, module = {}) {
  for (const [unit, keys] of Object.entries(sources)) {
    for (const key of keys.split(' ')) defineLazily(module, key, () => require(unit)[key], true);
  }
  return complete(module, `node:${name}`);
}

/** @type {Record<string, () => unknown>} */
const modelled = {
  assert: () => require('./assert'),
  'assert/strict': () => require('./assert').strict,
  buffer: () => gathered('buffer', { './buffer': 'Buffer', '../web/base64': 'atob btoa' }),
  console: () => require('../web/console').console,
  crypto: () => gathered('crypto', { '../web/crypto': 'getRandomValues randomUUID webcrypto' }),
  events: () => require('./emitter'),
  fs: () => require('../fs/fs'),
  'fs/promises': () => require('../fs/fs').promises,
  module: () => require('../loader/modules').asBuiltin(),
  path: () => require('./path'),
  'path/posix': () => require('./path'),
  perf_hooks: () => gathered('perf_hooks', { '../web/clock': 'performance' }),
  process: () => require('./process'),
  timers: () =>
    complete(
      { ...require('./timers').timers, promises: require('./timers-promises') },
      'node:timers',
    ),
  'timers/promises': () => require('./timers-promises'),
  url: () =>
    gathered('url', {
      '../web/url': 'URL URLSearchParams',
      './file-url': 'fileURLToPath pathToFileURL',
    }),
  util: () =>
    gathered(
      'util',
      {
        './equal': 'isDeepStrictEqual',
        './format': 'format',
        './inspect': 'inspect',
        '../web/text': 'TextDecoder TextEncoder',
        './types': 'types',
      },
      require('./util'),
    ),
  'util/types': () => require('./types').types,
  worker_threads: () =>
    gathered(
      'worker_threads',
      { '../web/ports': 'MessageChannel MessagePort' },
      { isMainThread: true, parentPort: null, threadId: 0, workerData: null },
    ),
};

const loaded = new Map();

/** @param {string} name */
const isBuiltin = (name) =>
  name === 'evsim' || (host.isNode ? host.isBuiltin(name) : name.startsWith('node:'));

/** @param {string} name Without its prefix. */
function unmodelled(name) {
  const type = host.members('modules')?.[name];
  if (type) return require('../withheld').placeholder(`node:${name}`, type);
  const message = `No such built-in module: node:${name}`;
  throw require('../errors').codedError('ERR_UNKNOWN_BUILTIN_MODULE', message);
}

/**
 * In a browser. A script that is ready for the failure gets it, as it would there.
 * @param {string} specifier
 * @returns {never}
 */
function lackBuiltin(specifier, isGuarded = host.isTried()) {
  if (isGuarded) throw new TypeError(`Failed to resolve module specifier "${specifier}"`);
  return host.refuse(`\`${specifier}\` is Node's, and the host is a browser; try \`--host node\``);
}

/** @param {string} specifier */
function loadBuiltin(specifier) {
  const name = specifier.replace(/^node:/, '');
  if (name === 'evsim') return require('../loader/evsim');
  if (!host.isNode) lackBuiltin(specifier);
  if (!loaded.has(name))
    loaded.set(name, Object.hasOwn(modelled, name) ? modelled[name]() : unmodelled(name));
  return loaded.get(name);
}

module.exports = { isBuiltin, lackBuiltin, loadBuiltin };
