/* global loose, probe */
const Module = require('node:module');
const threads = require('node:worker_threads');

probe(() => [
  process.platform,
  process.release.name,
  process.version.split('.')[0],
  process.versions.node.split('.')[0],
  process.argv.slice(1)[0] === __filename,
]);
probe(() =>
  [process.arch, process.argv0, process.pid, process.env, process.uptime(), process.execArgv].map(
    (it) => typeof it,
  ),
);
probe(() => [
  process.domain,
  process._exiting,
  process.mainModule === module,
  require('node:process') === process,
  global === globalThis,
  `${process}`,
]);
probe(() => [
  process.getBuiltinModule('path') === require('node:path'),
  process.getBuiltinModule('none'),
  process.getBuiltinModule('test'),
]);
probe(() => [
  process.hrtime().length,
  typeof process.hrtime.bigint(),
  process.hrtime(process.hrtime())[0],
  process.cwd() === __dirname,
]);
probe(() => process.hrtime(1));
probe(() => process.nextTick(1));
for (const code of [2, '3', 'bad', 1.5, '', true, null, undefined])
  probe((c) => {
    process.exitCode = c;
    return process.exitCode;
  }, code);
probe(() => process.exit('bad'));
probe(() => {
  const log = [];
  const note = () => log.push(process.listenerCount('a'));
  process
    .on('a', note)
    .addListener('a', note)
    .once('a', note)
    .prependListener('a', note)
    .prependOnceListener('a', note)
    .emit('a');
  process.off('a', note).removeListener('a', note);
  log.push(
    process.listeners('a').length,
    process.rawListeners('a').length,
    process.eventNames().includes('a'),
    typeof process._events.a,
    process._eventsCount > 0,
  );
  return [
    log,
    process.removeAllListeners('a').setMaxListeners(3).getMaxListeners(),
    process._maxListeners,
  ];
});
for (const values of [
  ['a'],
  ['a', 'Kind', 'C1'],
  ['a', { type: 'Kind', code: 'C1', detail: 'd' }],
  ['a', () => {}],
  [new RangeError('r'), 'Kind'],
  [1],
  ['a', 1],
  ['a', 'Kind', 1],
]) {
  probe(
    (...v) =>
      new Promise((resolve) => {
        process.emitWarning(...v);
        process.once('warning', (warning) => resolve([warning, warning.message, warning.detail]));
      }),
    ...values,
  );
}

for (const name of ['stdout', 'stderr']) {
  probe((n) => [process[n].fd, process[n].isTTY, process[n].write('')], name);
  for (const chunk of [1, null, undefined]) probe((n, c) => process[n].write(c), name, chunk);
  probe(
    (n) => new Promise((resolve) => process[n].write('', (...values) => resolve(values))),
    name,
  );
}

/** What the console writes to each stream. */
function written(action) {
  const [log, writes] = [[], [process.stdout.write, process.stderr.write]];
  for (const name of ['stdout', 'stderr'])
    process[name].write = (text) => log.push(`${name}: ${text}`);
  action();
  [process.stdout.write, process.stderr.write] = writes;
  return log;
}
for (const name of ['log', 'info', 'debug', 'dirxml', 'dir', 'warn', 'error', 'count', 'clear'])
  probe((n) => written(() => console[n]('a\nb')), name);
probe(() =>
  written(() => {
    console.group('a');
    console.groupCollapsed();
    console.log('b\n\nc');
    console.groupEnd();
    console.groupEnd();
    console.countReset('a\nb');
    console.count('a\nb');
  }),
);
probe(() =>
  written(() => {
    console.time('t');
    console.timeLog('t', 1);
    console.timeEnd('t');
    console.timeEnd('t');
  }).map((it) => it.replace(/[\d.]+m?s/, '')),
);
probe(() =>
  written(() => {
    console.assert(true);
    console.assert(false, 'a');
    console.trace('b');
  }).map((it) => it.split('\n')[0]),
);
probe(() => require('node:console') === console);

probe(() => [
  module.id,
  module.parent,
  module.loaded,
  module.filename === __filename,
  module.path === __dirname,
  module.children,
  module.exports === exports,
]);
probe(() => [
  module.require('path') === require('node:path'),
  require.main === module,
  require.cache[__filename] === module,
  require.resolve('fs'),
  require.resolve('node:fs'),
]);
probe(() => [
  module.constructor === Module,
  Module.Module === Module,
  ['fs', 'node:fs', 'test', 'node:test', 'node:none'].map((it) => Module.isBuiltin(it)),
]);
probe(() => Module.createRequire(__filename)('node:path').sep);
for (const name of ['', 1, 'node:none', './none', 'none']) probe((n) => require(n), name);
probe(() => Module.createRequire('relative'));

probe(() => [
  threads.isMainThread,
  threads.parentPort,
  threads.threadId,
  threads.workerData,
  threads.MessageChannel === MessageChannel,
  threads.MessagePort === MessagePort,
]);
probe(() => require('node:perf_hooks').performance === performance);
probe(() => {
  const { randomUUID, getRandomValues, webcrypto } = require('node:crypto');
  return [randomUUID().length, getRandomValues(new Uint8Array(2)).length, webcrypto === crypto];
});

// Asking is no use of what is withheld.
probe(() => [
  typeof process.title,
  typeof process.kill,
  typeof process.none,
  typeof ReadableStream,
  typeof window,
  typeof navigator?.userAgent,
  navigator.product,
]);
probe(() => [
  typeof require('node:stream').Readable,
  require('node:http').none,
  {} instanceof Blob,
  'WebSocket' in globalThis,
]);
probe(() => {
  class Mine extends require('node:stream').Readable {}
  return Mine.name;
});
probe(() => Object.assign(process.env, { PROBE: 1 }).PROBE);
probe(() => [typeof describe, typeof globalThis.expect?.(1), 'test' in globalThis]);
for (const name of ['arch', 'argv0', 'pid', 'platform', 'version'])
  probe((n) => Reflect.set(process, n, 1), name);
probe(() => [
  Reflect.set(globalThis, 'crypto', 1),
  ['setTimeout', 'fetch', 'console', 'Event', 'process'].map((it) =>
    Object.keys(globalThis).includes(it),
  ),
]);
probe(
  () =>
    new Promise((resolve) => {
      require('node:events').prototype.once.call(process, 'unhandledRejection', resolve);
      Promise.reject(1);
    }),
);
probe(() => require('node:util').inspect([AbortSignal.abort(), new AbortController().signal]));
loose(() =>
  ['a=1', 'a=2', 'b=1'].map((it) =>
    require('node:util').isDeepStrictEqual(new URLSearchParams('a=1'), new URLSearchParams(it)),
  ),
);
probe(() => typeof require('node:util').promisify(require('node:fs').access));
