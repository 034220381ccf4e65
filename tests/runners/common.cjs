// What must hold in every runner. Each test passes if it does.
'use strict';
const assert = require('node:assert');

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const boom = () => {
  throw new Error('boom');
};
const counter = (isRepaired) => async (io) => {
  let count = 0;
  const db = io.wrap(
    { get: async () => count, put: async (n) => void (count = n) },
    { name: 'db' },
  );
  const add = async () => db.put((await db.get()) + 1);
  await (isRepaired ? add().then(add) : Promise.all([add(), sleep(500).then(add)]));
  assert.strictEqual(count, 2);
};

/** These run at the same time. */
exports.together = (test, everyOrder) => {
  const fails = (body, message) => assert.rejects(everyOrder(body), { message });
  test('finds and replays', async () => {
    const { schedule, message } = await everyOrder(counter(false)).catch((error) => error);
    assert.match(message, /db\.\w+.* \(common\.cjs:15\)/);
    await assert.rejects(everyOrder(counter(false), { schedule }), { schedule });
  });
  test('proves', async () => {
    assert.ok((await everyOrder(counter(true), { prove: true })).complete);
  });
  test('takes what a timer throws', () => fails(() => void setTimeout(boom), /uncaught.*boom/));
  test('takes what a tick throws', () => fails(() => process.nextTick(boom), /uncaught.*boom/));
  test('takes a rejection', () => fails(() => void sleep(1).then(boom), /unhandled.*boom/));
  test('keeps what is printed', () => fails(() => (console.log('tea'), boom()), /printed:\n +tea/));
  test('refuses what escapes', () =>
    fails(() => require('node:fs').watch(__dirname).close(), /watcher.*\(common\.cjs:\d+\)/));
  test('has a virtual clock', () =>
    everyOrder(async () => {
      const [date, uptime] = [Date.now(), performance.now()];
      await sleep(1e7);
      assert.ok(Date.now() - date > 9e6 && performance.now() - uptime > 9e6);
    }));
  test('leaves real timers real', async () => {
    const start = process.hrtime.bigint();
    await sleep(300);
    assert.ok(process.hrtime.bigint() - start > 250e6);
  });
};

/** These change the globals. `fake` installs the runner's fake timers, and returns what undoes it. */
exports.alone = (test, everyOrder, fake, spyOn) => {
  const refused = (body) => assert.rejects(everyOrder(body), /fake timers/);
  test('refuses fake timers from before', () => {
    const undo = fake();
    return refused(() => Promise.race([sleep(1), 0])).finally(undo);
  });
  test('refuses fake timers from within', () => {
    let undo;
    return refused(() => ((undo ??= fake()), sleep(1))).finally(() => undo());
  });
  test('works again after them', () => assert.rejects(everyOrder(counter(false)), /It fails when/));
  test('works beneath a spy', async () => {
    const spy = spyOn(globalThis, 'setTimeout');
    await assert.rejects(everyOrder(counter(false)), /It fails when/);
    assert.ok(spy.mock.calls.length > 0);
  });
};
