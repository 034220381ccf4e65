// The host's rules for what comes from outside: lanes, cancelling, frames and lateness.
'use strict';
const assert = require('node:assert/strict');
const { everyOrder, failure, sleep, test } = require('../harness/every-order');
const { arrive, defer } = require('../../npm/guest/arrivals.js');
const { currentRun } = require('../../npm/guest/patch.js');

const send = (event, callback) => arrive(currentRun(), { name: 'event', ...event }, callback);
const arrival = (event) => new Promise((resolve) => send(event, resolve));

/** What `body` returns in all the runs that `options` lead to, each once. */
async function outcomes(body, options) {
  const seen = new Set();
  const { complete } = await everyOrder(async () => void seen.add(await body()), options);
  if (options.prove) assert.equal(complete, true);
  return [...seen].sort();
}

/** Each event is a lane's letter and a number. */
async function orderOf(events) {
  const order = [];
  const hear = (event) => arrival({ kind: 'socket', lane: event[0] }).then(() => order.push(event));
  await Promise.all(events.map(hear));
  return order.join(' ');
}

for (const options of [{ prove: true }, { runs: 200 }]) {
  const way = options.prove ? 'a proof' : 'sampling';

  test(`${way} keeps the order within a lane, and no other`, async () => {
    assert.deepEqual(await outcomes(() => orderOf(['a1', 'a2', 'b1', 'b2']), options), [
      'a1 a2 b1 b2',
      'a1 b1 a2 b2',
      'a1 b1 b2 a2',
      'b1 a1 a2 b2',
      'b1 a1 b2 a2',
      'b1 b2 a1 a2',
    ]);
  });

  test(`under ${way} a cancelled event never comes, and holds up no other`, async () => {
    const body = async () => {
      const heard = [];
      await arrival({ kind: 'mock' });
      const [first, , third] = [1, 2, 3].map((number) =>
        send({ kind: 'mock', lane: 'a' }, () => heard.push(number)),
      );
      const other = arrival({ kind: 'mock' }).then(first.cancel);
      third.cancel();
      await Promise.all([other, arrival({ kind: 'mock', lane: 'a' })]);
      return heard.join(' ');
    };
    assert.deepEqual(await outcomes(body, options), ['1 2', '2']);
  });

  test(`under ${way} the next of a lane may come before or after an immediate`, async () => {
    const body = async () => {
      const order = [];
      send({ kind: 'socket', lane: 'a' }, () => setImmediate(() => order.push('immediate')));
      await arrival({ kind: 'socket', lane: 'a' });
      return order.length;
    };
    assert.deepEqual(await outcomes(body, options), [0, 1]);
  });
}

test('the usual run takes events in the order sent, and frames on the beat', async () => {
  assert.deepEqual(await outcomes(() => orderOf(['a1', 'b1', 'a2']), { runs: 1 }), ['a1 b1 a2']);
  const frames = async () => {
    const start = Date.now();
    const times = [];
    while (times.length < 3) times.push(await arrival({ kind: 'frame' }).then(Date.now));
    return times.map((time) => time - start).join(' ');
  };
  assert.deepEqual(await outcomes(frames, { runs: 1 }), ['17 34 50']);
});

test("libuv's own callbacks come around the check phase, the last closed first", async () => {
  const body = async () => {
    const order = [];
    const note = (phase, name) => defer(currentRun(), phase, { name }, () => order.push(name));
    await arrival({ kind: 'socket' });
    note('close', 'first closed');
    note('close', 'last closed');
    setImmediate(() => order.push('immediate'));
    note('pending', 'pending');
    await arrival({ kind: 'socket' });
    return order.join(', ');
  };
  assert.deepEqual(await outcomes(body, { prove: true }), [
    'pending, immediate, last closed, first closed',
  ]);
});

test('samples share 800 ms of lateness, in which overlapping delays count once', async () => {
  const waits = async (count) => {
    const start = performance.now();
    for (let left = count; left > 0; left--)
      await Promise.all([arrival({ kind: 'mock' }), arrival({ kind: 'mock' })]);
    return Math.round(performance.now() - start);
  };
  const longest = async (count) =>
    Math.max(...(await outcomes(() => waits(count), { runs: 200, jitter: 0 })));
  const [once, often] = [await longest(1), await longest(8)];
  assert.ok(once > 450 && once <= 501, `${once} ms`);
  assert.ok(often > 750 && often <= 801, `${often} ms`);
});

test('a failure names an event as it is described', async () => {
  const body = async () => {
    const order = [];
    const hear = (status) =>
      arrival({ kind: 'mock', describe: () => `PUT /rating → ${status}` }).then(() =>
        order.push(status),
      );
    await Promise.all([hear(422), hear(200)]);
    assert.deepEqual(order, [422, 200]);
  };
  const found = await failure(body);
  assert.match(found.message, /PUT \/rating → 422 \S+ arrived after PUT \/rating → 200/);
  assert.match(found.message, /takes 1 ms of lateness/);
  const tie = await failure(body, { late: 0 });
  assert.match(tie.message, /PUT \/rating → 422 \S+ arrived after PUT \/rating → 200/);
  assert.doesNotMatch(tie.message, /lateness/);
  await failure(body, { schedule: found.schedule });
});

test('a late event is named though it waited behind another of its lane', async () => {
  const body = async () => {
    const event = (text) => arrival({ kind: 'socket', lane: 'a', describe: () => text });
    const first = await Promise.race([Promise.all([event('head'), event('tail')]), sleep(70)]);
    assert.ok(first);
  };
  const { message } = await failure(body, { jitter: 0, late: 2000, runs: 100, seed: 1 });
  assert.match(message, /(head|tail) \S+ arrived after setTimeout \S+ fired/);
  assert.match(message, /takes 71 ms of lateness/);
});

test('only a proof gives the whole allowance to each event', async () => {
  const body = async () => {
    const timer = setTimeout(() => assert.fail('too slow'), 1000);
    await arrival({ kind: 'mock' });
    await arrival({ kind: 'mock' });
    clearTimeout(timer);
  };
  assert.equal((await everyOrder(body)).complete, false);
  const { message, schedule } = await failure(body, { prove: true, jitter: 0 });
  assert.match(message, /takes 1001 ms of lateness/);
  await failure(body, { schedule, late: 0 });
  await failure(body, { late: 1100 });
  const proof = await everyOrder(body, { prove: true, late: 400 });
  assert.equal(proof.complete, true);
});

test('a wrapped call may take any time, unless `late` is given', async () => {
  const body = async (io) => {
    const timer = setTimeout(() => assert.fail('too slow'), 5000);
    await io.wrap({ async get() {} }).get();
    clearTimeout(timer);
  };
  const { schedule } = await failure(body);
  assert.equal((await everyOrder(body, { late: 800 })).complete, true);
  await failure(body, { schedule, late: 800 });
});

test('a failure by chance says which events swapped', async () => {
  const body = async () => {
    const order = [];
    await Promise.all([
      new Promise((go) => setTimeout(go, Math.random() < 0.95 ? 5 : 50)).then(() => order.push(1)),
      new Promise((go) => setTimeout(go, 20)).then(() => order.push(2)),
    ]);
    assert.deepEqual(order, [1, 2]);
  };
  const { message } = await failure(body);
  const [, late, passed] =
    /setTimeout \S+:(\d+)\) fired after setTimeout \S+:(\d+)\)\n.*Math.random/.exec(message);
  assert.equal(passed - late, 1);
});

test('a failure by many stalls says which events swapped, and sums the stalls', async () => {
  const body = async () => {
    let isDone = false;
    const steps = async () => {
      for (let step = 0; step < 8; step++) await sleep(10);
      isDone = true;
    };
    await Promise.all([
      steps(),
      new Promise((go) => setTimeout(go, 86)).then(() => assert.ok(isDone)),
    ]);
  };
  const { message } = await failure(body);
  assert.match(message, /the eighth setTimeout \S+ fired after setTimeout \S+\n/);
  assert.match(message, /lost 1 ms .*, and \d ms more in \d later stalls\n\n/);
});
