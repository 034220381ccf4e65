// Random values in a test: they are varied, secret and new in each run, and a failure still replays.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { randomBytes: savedRandomBytes } = crypto;
const { everyOrder, failure, placesIn, refuses, sleep, test } = require('../harness/every-order');
const { explore } = require('../../npm/lib/explore.js');

const at = placesIn(__filename);
const assumed = ({ assumes }, kind) => assumes.find((it) => it.kind === kind)?.text ?? '';

/** A table with a unique key, which outlasts the runs. */
function table() {
  const keys = new Set();
  return (key) => assert.ok(!keys.has(key) && keys.add(key), 'duplicate key');
}

/** It passes in the usual order. */
async function race() {
  let isSet = false;
  require('node:fs').stat('.', () => (isSet = true));
  await sleep(20);
  assert.ok(isSet, 'too soon');
}

for (const [name, draw] of Object.entries({
  randomUUID: () => crypto.randomUUID().slice(-8),
  getRandomValues: () => crypto.getRandomValues(Buffer.alloc(4)).toString('hex'),
  randomInt: () => crypto.randomInt(2 ** 30).toString(16),
  'randomBytes with a callback': () =>
    new Promise((done) => crypto.randomBytes(4, (_, bytes) => done(bytes.toString('hex')))),
})) {
  test(`one value in 16 of ${name} is found, and replays`, async () => {
    const body = async () => {
      const value = await draw();
      if (value.endsWith('0')) throw new Error(value);
    };
    const { schedule, cause } = await failure(body);
    for (let i = 0; i < 2; i++)
      assert.equal((await failure(body, { schedule })).cause.message, cause.message);
  });
}

test('no value comes twice, in one search or in two alike, and a pass is no proof', async () => {
  const insert = table();
  const body = () => insert(crypto.randomUUID()); // draws
  for (let i = 0; i < 2; i++) {
    const result = await everyOrder(body, { runs: 20, seed: 1 });
    assert.deepEqual([result.complete, result.runs], [false, 20]);
    assert.match(assumed(result, 'random'), new RegExp(`randomUUID ${at('draws')}`));
  }
});

test('a race beside a unique key is told as the race, and replays with new keys', async () => {
  const insert = table();
  const body = () => (insert(crypto.randomUUID()), race());
  const { schedule, message } = await failure(body);
  assert.match(message, /too soon/);
  assert.match((await failure(body, { schedule })).message, /too soon/);
});

test('a body that steers by chance passes, or fails by a race with some values', async () => {
  await everyOrder(() => sleep(crypto.randomInt(1000)), { runs: 20 });
  const body = () => (crypto.randomInt(4) === 0 ? race() : sleep(1));
  const { schedule } = await failure(body);
  assert.match((await failure(body, { schedule })).message, /too soon/);
});

test('state that builds up is not blamed on chance', async () => {
  let count = 0;
  await refuses(() => assert.ok(crypto.randomUUID() && ++count < 10), [/State leaks/]);
});

test("a wrapped call's target gets real values even in a replay, and they are noticed", async () => {
  const insert = table();
  const target = { make: async () => insert(crypto.randomUUID()) };
  const make = (io) => io.wrap(target).make();
  const options = { faults: 0, runs: 5 };
  assert.equal((await everyOrder(make, options)).complete, false);
  const body = async (io) => (await make(io), assert.ok(crypto.randomInt(16), 'unlucky'));
  const { schedule } = await failure(body, { faults: 0 });
  assert.match((await failure(body, { schedule })).message, /unlucky/);
});

test('bytes from a function that was saved before evsim are noticed', async () => {
  const { complete, runs } = await everyOrder(() => savedRandomBytes(1), { runs: 5 });
  assert.deepEqual([complete, runs], [false, 5]);
});

test('in a suite Math.random is new in each run too', async () => {
  const insert = table();
  const options = { isSuite: true, runs: 10 };
  const { kind, isSteady } = await explore(() => insert(Math.random()), options);
  assert.deepEqual([kind, isSteady], ['passed', false]);

  const body = () => assert.ok(Math.random() > 0.1);
  const { schedule } = await explore(body, { ...options, runs: 300 });
  assert.equal((await explore(body, { ...options, schedule })).kind, 'failed');
});

test('a value that real runs do not share is named', async () => {
  const pid = await everyOrder(() => process.pid); // pid
  assert.match(assumed(pid, 'process'), new RegExp(`process.pid ${at('pid')}`));
  const key = await everyOrder(() => crypto.generateKeyPairSync('ed25519'));
  assert.match(assumed(key, 'process'), /generateKeyPairSync/);
  assert.equal(assumed(await everyOrder(() => sleep(1)), 'process'), '');
});
