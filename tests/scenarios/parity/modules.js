// CommonJS, JSON and import(), with Node's builtins.
const assert = require('node:assert');
const { EventEmitter, once } = require('events');
const path = require('path');
const timers = require('node:timers/promises');
const { promisify } = require('util');

const counter = require('./lib/counter');
console.log(counter.next(), require('./lib/counter.js').next(), require('./lib/data.json'));
console.log(path.basename(__filename), path.basename(__dirname), require.main === module);
try { require('./lib/none'); } catch (error) { console.log(error.code); }
assert.deepStrictEqual({ a: [1, new Set([2])] }, { a: [1, new Set([2])] });
assert.throws(() => assert.strictEqual(1, '1'), { code: 'ERR_ASSERTION' });

(async () => {
  const emitter = new EventEmitter();
  setTimeout(() => emitter.emit('ready', 1, 2), 2);
  console.log(await once(emitter, 'ready'));
  console.log(await timers.setTimeout(1, 'slept'), await timers.setImmediate('now'));
  console.log(await promisify(setTimeout)(1, 'promisified'));
  console.log(await promisify((a, done) => done(null, a + 1))(1));
  console.log((await import('./lib/greet.mjs')).default('import'));
  await assert.rejects(timers.setTimeout(1000, null, { signal: AbortSignal.timeout(2) }), { name: 'AbortError' });
  process.on('exit', (code) => console.log('exit', code));
})();
