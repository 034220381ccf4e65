// The modules that come with Node.
'use strict';

const { refuse, withhold } = require('./unmodelled');

/** @type {Record<string, () => unknown>} */
const modelled = {
  assert: () => require('./assert'),
  'assert/strict': () => require('./assert').strict,
  buffer: () => require('./buffer'),
  console: () => require('./console').console,
  events: () => require('./emitter'),
  fs: () => require('./fs'),
  'fs/promises': () => require('./fs').promises,
  module: () => ({ createRequire: require('./modules').createRequire }),
  path: () => require('./path'),
  perf_hooks: () =>
    withhold(
      { performance: require('./clock').performance },
      'perf_hooks.',
      'PerformanceObserver() monitorEventLoopDelay()',
    ),
  process: () => require('./process'),
  timers: () => ({ ...require('./timers'), promises: require('./timers-promises') }),
  'timers/promises': () => require('./timers-promises'),
  url: () =>
    withhold(
      { fileURLToPath: require('./resolve').pathOfUrl },
      'url.',
      'URL() parse() pathToFileURL()',
    ),
  util: () => require('./util'),
  worker_threads: () =>
    withhold(
      { ...require('./ports'), isMainThread: true, parentPort: null },
      'worker_threads.',
      'BroadcastChannel() Worker() receiveMessageOnPort()',
    ),
};

const others = `async_hooks child_process cluster constants crypto dgram diagnostics_channel dns
  domain http http2 https inspector net os punycode querystring readline repl stream string_decoder
  tls tty v8 vm wasi zlib`.split(/\s+/);

const loaded = new Map();

/** @param {string} name */
function isBuiltin(name) {
  if (name === 'evsim' || name.startsWith('node:')) return true;
  return host.isNode && (Object.hasOwn(modelled, name) || others.includes(name.split('/')[0]));
}

/** @param {string} specifier */
function loadBuiltin(specifier) {
  if (specifier === 'evsim') return require('./evsim');
  const name = specifier.replace(/^node:/, '');
  if (!host.isNode) host.refuse(`\`${specifier}\` is Node's, and the host is a browser`);
  if (!Object.hasOwn(modelled, name)) refuse(`node:${name}`);
  if (!loaded.has(name)) loaded.set(name, modelled[name]());
  return loaded.get(name);
}

module.exports = { isBuiltin, loadBuiltin };
