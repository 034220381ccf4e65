// What would make everyOrder's verdict wrong gets a message with its line and a remedy.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const path = require('node:path');
const { Mutex } = require('async-mutex');
const harness = require('../harness/every-order');
const { fileWith } = require('../harness/evsim');

const { MemoryDb, everyOrder, failure, refuses, sleep, test } = harness;
const placeOf = harness.placesIn(__filename);
const at = (name) => new RegExp(placeOf(name));

// ---- I/O that nobody wrapped ----

test('a datagram', () => {
  const body = () => void require('node:dgram').createSocket('udp4').unref(); // udp
  return refuses(body, [at('udp'), /io\.wrap/]);
});

test('a promise from outside, even one that loses a race', async () => {
  const outside = new Promise(() => {});
  const race = () => Promise.race([outside, sleep(10)]); // race
  await refuses(race, [at('race'), /made before everyOrder/]);
  await refuses(async () => await outside, [/made before everyOrder/]);
  const ready = Promise.resolve('<pending>');
  await everyOrder(() => ready);
});

test('a callback from outside', async () => {
  let wake = () => {};
  const interval = setInterval(() => wake(), 1);
  const body = () => new Promise((resolve) => (wake = resolve)); // woken
  await refuses(body, [at('woken'), /outside the run/]).finally(() => clearInterval(interval));
});

test('import()', () => {
  const file = fileWith('late.mjs', 'export default 1');
  return everyOrder(async () => assert.equal((await import(file)).default, 1)).then(
    // Where Node's loader needs no turn of the loop, there is nothing to refuse.
    ({ complete }) => assert.equal(complete, true),
    ({ code, message }) => assert.equal(code, 'EVSIM_NO_VERDICT', message),
  );
});

// ---- State that leaks ----

test('a store that outlives the run, though every run makes the same calls', () => {
  const store = new MemoryDb();
  const body = async (io) => {
    const db = io.wrap(store, { name: 'db' });
    const add = async (item) => {
      const items = await db.get('cart'); // kept
      await db.put('cart', new Set(items).add(item));
    };
    await Promise.all([add('tea'), sleep(500).then(() => add('milk'))]);
    assert.equal((await db.get('cart')).size, 2);
  };
  return refuses(body, [at('kept'), /gave undefined in one, and Set.*'tea'/, /State leaks/]);
});

test('a count that builds up until some run fails', () => {
  let count = 0;
  const body = async (io) => {
    await Promise.all([1, 2, 3].map(io.wrap(async () => {})));
    assert.ok(++count < 20);
  };
  return refuses(body, [/State leaks/]);
});

test('a queue that an earlier run left waiting', () => {
  let tail = Promise.resolve();
  const body = async () => {
    await tail; // tail
    tail = new Promise(() => {});
  };
  return refuses(body, [/State leaks/]);
});

test('ids and a store that is emptied first are no leak', () => {
  const rows = new Map();
  return everyOrder(async (io) => {
    const db = io.wrap({
      clear: async () => ({ deleted: rows.size, done: void rows.clear() }),
      add: async () => rows.set(crypto.randomUUID(), 1) && Object.fromEntries(rows),
    });
    await db.clear();
    await Promise.all([db.add(), db.add()]);
  });
});

// ---- Wrapped calls ----

test('a store that hands out its own objects, unless they are saved before it shows', async () => {
  const edits = (lock) => async (io) => {
    let row = { items: [] };
    const db = io.wrap({ get: async () => row, put: async (next) => void (row = next) });
    const add = async (item) => {
      const cart = await db.get(); // lent
      cart.items.push(item);
      await db.put(cart);
    };
    const guard = lock();
    await Promise.all(['tea', 'milk'].map((item) => guard.runExclusive(() => add(item))));
    assert.equal(row.items.length, 2);
  };
  const noLock = () => ({ runExclusive: (work) => work() });
  await refuses(edits(noLock), [at('lent'), /structuredClone/]);
  await everyOrder(edits(() => new Mutex()));
});

test('a lock, which waits for another call', () => {
  const body = async (io) => {
    const mutex = io.wrap(new Mutex(), { name: 'mutex' });
    const work = async () => {
      await mutex.acquire(); // acquire
      await mutex.release();
    };
    await Promise.all([work(), work()]);
  };
  return refuses(body, [at('acquire'), /waits for another/, /unwrapped/]);
});

test('a call within a call', () => {
  const body = async (io) => {
    const db = io.wrap(new MemoryDb(), { name: 'db' });
    const increment = async () => {
      const count = (await db.get('n')) ?? 0; // inner
      await db.put('n', count + 1);
    };
    const service = io.wrap({ increment });
    await Promise.all([service.increment(), service.increment()]); // outer
  };
  return refuses(body, [at('inner'), at('outer'), /only the inner/]);
});

test('a synchronous method that is taken at its word', async () => {
  const guard = async (io) => {
    const seen = io.wrap(new Set(), { name: 'seen' });
    if (seen.has('a')) return; // has
    assert.fail('not reached, since a promise is truthy');
  };
  await refuses(guard, [at('has'), /is synchronous/]);
  const chain = (io) => io.wrap({ table: () => ({ find() {} }) }).table().find(); // prettier-ignore
  await refuses(chain, [/table .* is synchronous/]);
});

test('a method that takes a callback', () => {
  const body = (io) => new Promise((done) => io.wrap({ get: (back) => void back() }).get(done)); // back
  return refuses(body, [at('back'), /promisify/]);
});

test('a timer that a call leaves running', () => {
  const body = async (io) => {
    const held = new Set();
    const lock = io.wrap(async (key) => {
      held.add(key);
      setTimeout(() => held.delete(key), 60000); // expiry
    });
    await lock('a');
    await sleep(70000);
    assert.ok(held.has('a'), 'it would have expired');
  };
  return refuses(body, [at('expiry'), /Date\.now/]);
});

test("node:test's fake timers", async (t) => {
  for (const api of ['setTimeout', 'setInterval', 'setImmediate']) {
    t.mock.timers.enable({ apis: [api] });
    await refuses(() => void globalThis[api](assert.fail, 5), [/fake timers/, /Remove/]);
    t.mock.timers.reset();
  }
  await failure(() => void setTimeout(assert.fail, 5));
});

test('a deadlock in one order, behind an interval that beats for ever', () => {
  const body = async (io) => {
    const interval = setInterval(() => {}, 1000);
    const call = io.wrap(async (name) => name);
    if ((await Promise.race([call('a'), call('b')])) === 'b') await new Promise(() => {});
    clearInterval(interval);
  };
  return refuses(body, [/does not end/]);
});

test('everyOrder within everyOrder', async () => {
  const { message } = await failure(() => everyOrder(() => {}));
  assert.match(message, /within a run/);
});

// ---- Afterwards ----

test('nothing is left, however it ends, and the process exits', () => {
  const script = path.join(__dirname, '../harness/endings.js');
  const { status, stdout, stderr } = spawnSync(process.execPath, [script], {
    encoding: 'utf8',
    timeout: 120000,
  });
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(stdout, /^\d+ endings\n$/);
});
