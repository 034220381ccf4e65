// The host's rules for what comes from outside: lanes, cancelling, frames and lateness.
'use strict';
const assert = require('node:assert/strict');
const { everyOrder, failure, test } = require('../harness/every-order');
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
  assert.match(found.message, /PUT \/rating → 422.* after .*PUT \/rating → 200/);
  await failure(body, { schedule: found.schedule });
});
