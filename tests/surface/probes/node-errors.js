/* global probe */
// Scripts print errors, and match them against patterns.
const assert = require('node:assert');
const EventEmitter = require('node:events');
const path = require('node:path');
const util = require('node:util');

function told(error) {
  const [text, heading] = [`${error}`, error.stack].map((it) => it.split('\n')[0]);
  return [text, heading === text, error.constructor.name, Object.keys(error)];
}
for (const action of [
  () => setTimeout(1),
  () => setImmediate('a'.repeat(40)),
  () => process.nextTick({}),
  () => queueMicrotask(null),
  () => path.join(Object.create(null)),
  () => path.resolve(1n),
  () => path.basename('a', 1),
  () => path.format(1),
  () => new EventEmitter().on('a', Symbol('b')),
  () => new EventEmitter().emit('error', { a: 1 }),
  () => new EventEmitter().setMaxListeners(-1),
  () => EventEmitter.once({}, 'a'),
  () => EventEmitter.once(new EventEmitter(), 'a', { signal: 1 }),
  () => EventEmitter.getEventListeners(1),
  () => EventEmitter.once(new EventEmitter(), 'a', { signal: AbortSignal.abort() }),
  () => EventEmitter.setMaxListeners(1, 1),
  () => new AbortSignal(),
  () => new Event(),
  () => new Event('a', 1),
  () => new EventTarget().dispatchEvent(1),
  () => AbortSignal.timeout(-1),
  () => new EventTarget().addEventListener('a', 1),
  () => EventTarget.prototype.dispatchEvent.call({}),
  () => AbortSignal.abort().throwIfAborted(),
  () => util.promisify(1),
  () => util.inherits(Object, {}),
  () => process.exit(1.5),
  () => process.hrtime(1),
  () => process.emitWarning(1),
  () => process.stdout.write(1),
  () => require(''),
  () => require('./none'),
  () => require('node:none'),
  () => new URL('a'),
  () => assert.match('a', 'a'),
  () => assert.throws(1),
  () => assert.equal(1),
  () => atob('*'),
  () => structuredClone(Symbol('a')),
]) {
  probe(() => (async () => action())().catch(told), `${action}`);
}
probe(
  () =>
    new Promise((resolve) => {
      process.once('uncaughtException', (error) => resolve(told(error)));
      Promise.reject(1);
    }),
);
