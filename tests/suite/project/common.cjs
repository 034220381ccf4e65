// Tests for every runner. Each name starts with the verdict that it must get.
'use strict';
const assert = require('node:assert/strict');

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Its replies come at once and in order, unless evsim delays them. */
const stubFetch = () => (globalThis.fetch = async (url) => new Response(url.at(-1)));
const get = async (name) => (await fetch(`http://api.test/${name}`)).text();

async function orderOfTwo() {
  const order = [];
  await Promise.all(['a', 'b'].map(async (name) => order.push(await get(name))));
  return order;
}

module.exports = ({ test, describe, beforeEach, afterEach, startsInTask }) => {
  const { fetch } = globalThis;
  beforeEach(() => void stubFetch());
  afterEach(() => void (globalThis.fetch = fetch));

  test('steady: it has nothing to wait for', () => assert.equal(1 + 1, 2));
  test('steady: it has nothing to wait for', () => assert.equal(2 + 2, 4));
  test('failed: it is wrong', () => assert.equal(1 + 1, 3));
  test.skip('skipped: by the runner', () => {});
  test('tried: either order will do', async () => assert.equal((await orderOfTwo()).length, 2));
  test('flaky: it expects replies in order', async () => {
    assert.deepEqual(await orderOfTwo(), ['a', 'b']);
  });
  test('flaky: it hangs if the second reply is first', async () => {
    if ((await orderOfTwo())[0] === 'b') await new Promise(() => {});
  });

  describe('with hooks', () => {
    let pending, order;
    beforeEach(() => void (pending = orderOfTwo()));
    afterEach(() => assert.deepEqual(order, ['a', 'b']));
    test('flaky: its hooks start the race, and judge it', async () => void (order = await pending));
  });

  describe('with shared state', () => {
    let count = 0;
    test('tried: it changes what the next one sees', async () => {
      count++;
      await orderOfTwo();
    });
    test('steady: the damage is not its fault', () => assert.equal(count, 1));

    let isLocked = false;
    test('flaky: when it fails, it keeps a lock', async () => {
      assert.ok(!isLocked);
      isLocked = true;
      assert.deepEqual(await orderOfTwo(), ['a', 'b']);
      isLocked = false;
    });
    test('steady: it needs that lock', () => assert.ok(!isLocked));

    const cache = [];
    test('flaky: only while its cache is cold', async () => {
      if (cache.length === 0) cache.push(...(await orderOfTwo()));
      assert.deepEqual(cache, ['a', 'b']);
    });
  });

  test('steady: its ticks and promises take turns as they do in a plain run', async () => {
    const order = [];
    process.nextTick(() => order.push('tick'));
    Promise.resolve().then(() => order.push('promise'));
    await new Promise((resolve) => setImmediate(resolve));
    assert.equal(order[0], startsInTask ? 'tick' : 'promise');
  });

  test('unexplored: it calls everyOrder', async () => {
    await require('evsim').everyOrder(() => sleep(1));
  });
};
