// Every run of everyOrder ends, between its hooks, and only a closed one is proved.
'use strict';
const assert = require('node:assert/strict');
const { everyOrder, failure, refuses, sleep, test } = require('../harness/every-order');
const { currentRun } = require('../../npm/guest/patch');
const { explore } = require('../../npm/lib/explore');

/** A body that holds a lock while `work` lasts, and the count of locks that are held. */
function locking(work) {
  const lock = { held: 0, most: 0 };
  const body = async (io) => {
    lock.most = Math.max(lock.most, ++lock.held);
    try {
      await work(io);
    } finally {
      await sleep(5);
      lock.held--;
    }
  };
  return { lock, body };
}

const twoByTwo = (io) => {
  const query = io.wrap(async () => {});
  return Promise.all([0, 1].map(async () => (await query(), await query())));
};
const twelve = (io) => Promise.all(Array.from({ length: 12 }, io.wrap(async () => {}))); // prettier-ignore

test('a proof drops no run half way', async () => {
  const { lock, body } = locking(twoByTwo);
  assert.equal((await everyOrder(body, { prove: true })).complete, true);
  assert.deepEqual(lock, { held: 0, most: 1 });
});

test('nor one that it leaves in the middle of a callback', async () => {
  const { lock, body } = locking((io) =>
    Promise.all([twoByTwo(io), sleep(1).then(() => io.choose(1, 2, 3))]),
  );
  await everyOrder(body, { prove: true, jitter: 0 });
  assert.deepEqual(lock, { held: 0, most: 1 });
});

test('a body goes on to its end after an uncaught error', async () => {
  const { lock, body } = locking(async () => {
    setTimeout(() => assert.fail('uncaught'), 1);
    await sleep(10);
    await sleep(10);
  });
  assert.match((await failure(body)).message, /^uncaught AssertionError/);
  assert.deepEqual(lock, { held: 0, most: 1 });
});

test('and after a refusal, a timeout or an abort', async () => {
  const refused = locking((io) => io.wrap({ get: (back) => void back })
    .get(() => {})); // prettier-ignore
  await refuses(refused.body, [/takes a callback/]);
  const hanging = locking((io) => io.wrap(() => new Promise(() => {}))());
  await refuses(hanging.body, [/ran out of time/], { timeout: 50 });
  const controller = new AbortController();
  const aborted = locking((io) => (controller.abort(), twelve(io)));
  await assert.rejects(everyOrder(aborted.body, { signal: controller.signal }), /abort/i);
  for (const { lock } of [refused, hanging, aborted]) assert.deepEqual(lock, { held: 0, most: 1 });
});

test('hooks stand around each order, in real time, however it ends', async () => {
  for (const [fails, options] of [
    [false, { prove: true }],
    [true, {}],
  ]) {
    let log = '';
    const hook = (mark) => async () => {
      assert.equal(currentRun(), undefined);
      await new Promise(setImmediate);
      log += mark;
    };
    const body = async (io) => {
      log += 'b';
      const call = io.wrap(async (name) => name);
      const calls = [call('x'), call('y')];
      const first = await Promise.race(calls);
      await Promise.all(calls);
      log += 'e';
      assert.ok(!fails || first === 'x');
    };
    await (fails ? failure : everyOrder)(body, { ...options, beforeEach: hook('('), afterEach: hook(')') }); // prettier-ignore
    assert.match(log, /^(\(be\)){3,}$/);
  }
});

test('what a hook resets is no leak, and what it throws is the result', async () => {
  let count = 0;
  const body = async (io) => (await twoByTwo(io), assert.equal(++count, 1));
  assert.equal((await everyOrder(body, { beforeEach: () => (count = 0) })).complete, true);
  for (const hook of ['beforeEach', 'afterEach']) {
    const error = new Error(hook);
    await assert.rejects(everyOrder(twoByTwo, { [hook]: () => Promise.reject(error) }), error);
  }
});

test('set-up on first use needs no warm-up, and rules out a proof', async () => {
  const lazily = (then) => {
    let config;
    return async (io) => {
      config ??= await io.wrap(async () => ({ size: 1 }), { name: 'load' })();
      await then(io);
    };
  };
  const { complete, assumes } = await everyOrder(lazily(twoByTwo));
  assert.equal(complete, false);
  assert.match(assumes.find(({ kind }) => kind === 'unordered').text, /first run.*load/);
  await refuses(lazily(twoByTwo), [/nothing can be proved, since the first run/], { prove: true });
  const race = async (io) => {
    const call = io.wrap(async (name) => name);
    assert.equal(await Promise.race([call('a'), call('b')]), 'a');
  };
  await failure(lazily(race));
});

test('a failure of the first run alone is still a failure', async () => {
  let isReady = false;
  const { message, cause } = await failure(() => {
    const wasReady = isReady;
    isReady = true;
    assert.ok(wasReady, 'not ready');
  });
  assert.equal(cause.message, 'not ready');
  assert.match(message, /failed again in 0 of 5 replays/);
});

test('anything unordered clears `complete`, in whichever order it shows', async () => {
  const body = async (io) => {
    const call = io.wrap(async (name) => name);
    if ((await Promise.race([call('a'), call('b')])) === 'b') currentRun().loosen('b was loose');
  };
  assert.equal((await everyOrder(body)).complete, false);
  await refuses(body, [/since b was loose/], { prove: true });
  const late = () =>
    currentRun().atEnd(
      (
        (run) => () =>
          run.loosen('left a file')
      )(currentRun()),
    );
  assert.equal((await everyOrder(late)).complete, false);
});

test('so does work that makes no async resource', async () => {
  const cells = new Int32Array(new SharedArrayBuffer(4));
  const waiting = () => void Atomics.waitAsync(cells, 0, 0, 5);
  await refuses(waiting, [/`waitAsync` \(.*run-ends.*\) is beyond/], { prove: true });
  const child = () => require('node:child_process').execFileSync(process.execPath, ['-v']);
  assert.equal((await everyOrder(child, { runs: 1 })).complete, false);
});

test("the engine's own assumptions reach the result", async () => {
  const { assumes } = await everyOrder(() => require('node:fs/promises').stat(__filename));
  assert.match(assumes.find(({ kind }) => kind === 'disk').text, /at most 100 ms/);
});

test('a stack that ends within the engine gives no verdict, and spoils no later call', async () => {
  const dive = () => {
    try {
      dive();
    } catch {
      Date.now();
    }
  };
  await refuses(dive, [/the engine stopped/]);
  assert.equal((await everyOrder(twoByTwo)).complete, true);
});

// ---- As `evsim test` uses it ----

test('in a suite, runs may differ and a race is still found', async () => {
  let runs = 0;
  const body = async () => {
    for (let left = ++runs % 3; left > 0; left--) await new Promise(setImmediate);
    const order = [];
    await Promise.all([
      sleep(20).then(() => order.push('timer')),
      require('node:fs/promises')
        .stat(__filename)
        .then(() => order.push('file')),
    ]);
    assert.equal(order[0], 'file');
  };
  const verdict = await explore(body, { isSuite: true, runs: 200 });
  assert.equal(verdict.kind, 'failed');
  assert.equal(verdict.run.failure.error.actual, 'timer');
});

test('in a suite, one order costs one run, and an answer from outside is waited for', async () => {
  let runs = 0;
  const steady = await explore(() => (runs++, sleep(1000)), { isSuite: true, runs: 10 });
  assert.deepEqual([steady.kind, steady.isSteady, runs], ['passed', true, 1]);
  let wake = () => {};
  const interval = setInterval(() => wake(), 1);
  const body = async () => (await new Promise((resolve) => (wake = resolve)), sleep(1e6));
  const woken = await explore(body, { isSuite: true, runs: 3 });
  clearInterval(interval);
  assert.deepEqual([woken.kind, woken.isSteady], ['passed', false]);
});

test('a sample by its number is one run, whose schedule replays it', async () => {
  const orders = [];
  const body = async () => {
    const { stat } = require('node:fs/promises');
    const order = [];
    orders.push(order);
    await Promise.all([1, 2, 3].map((name) => stat(__filename).then(() => order.push(name))));
  };
  const { profile } = await explore(body, { isSuite: true, sample: 0 });
  const seen = new Set();
  for (let sample = 1; sample <= 8; sample++) {
    const { schedule } = await explore(body, { isSuite: true, sample, profile });
    assert.equal((await explore(body, { isSuite: true, schedule })).kind, 'passed');
    assert.equal(orders.length, 1 + 2 * sample);
    assert.deepEqual(orders.at(-1), orders.at(-2));
    seen.add(orders.at(-1).join());
  }
  assert.ok(seen.size > 2);
});

test('with `keepsPace`, a timer waits for its real time', async () => {
  const realNow = require('../../npm/guest/patch').originalOf(Date.now);
  const body = async () => {
    const began = realNow();
    await sleep(30);
    assert.ok(realNow() - began >= 25);
  };
  assert.equal((await explore(body, { isSuite: true, keepsPace: true })).kind, 'passed');
});
