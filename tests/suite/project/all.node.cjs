'use strict';
const assert = require('node:assert/strict');
const { afterEach, beforeEach, describe, test } = require('node:test');

describe('common', () => require('./common.cjs')({ test, describe, beforeEach, afterEach }));

test('flaky: a subtest is', async (t) => {
  t.mock.method(globalThis, 'fetch', async (url) => new Response(url));
  const order = [];
  const get = (name) => fetch(`http://api.test/${name}`).then(() => order.push(name));
  await t.test('first', () => Promise.all([get('a'), get('b')]));
  await t.test('second', () => assert.deepEqual(order, ['a', 'b']));
});

test('steady: its mock is new in each run', (t, done) => {
  const object = { twice: (n) => 2 * n };
  const spy = t.mock.method(object, 'twice');
  setImmediate(() => (object.twice(1), done(spy.mock.callCount() === 1 ? null : new Error('old'))));
});

test('unexplored: fake timers', (t) => t.mock.timers.enable());
