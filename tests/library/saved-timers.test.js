// Timer functions that were saved before evsim was loaded keep virtual time all the same.
'use strict';
const saved = { ...require('node:timers'), sleep: require('node:timers/promises').setTimeout };
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { everyOrder, failure, sleep, test } = require('../harness/every-order');
const { root } = require('../harness/evsim');

const proves = async (body) => assert.ok((await everyOrder(body, { prove: true })).complete);
const HOUR = 3600e3;

test('a timeout fires in virtual time, with its arguments', () =>
  proves(async () => {
    const start = Date.now();
    assert.equal(await new Promise((resolve) => saved.setTimeout(resolve, HOUR, 'tea')), 'tea');
    await saved.sleep(HOUR);
    assert.equal(Math.round((Date.now() - start) / HOUR), 2);
  }));

test('a timeout races an immediate', async () => {
  const { message } = await failure(async () => {
    const timer = new Promise((resolve) => saved.setTimeout(resolve, 0, 'timer'));
    const immediate = new Promise((resolve) => saved.setImmediate(resolve, 'immediate'));
    assert.equal(await Promise.race([timer, immediate]), 'timer');
  });
  assert.match(message, /It fails when/);
});

test('either kind of function clears them, at once or later', () =>
  proves(async () => {
    for (const { clearTimeout, clearImmediate } of [saved, globalThis]) {
      clearImmediate(saved.setImmediate(assert.fail));
      clearTimeout(saved.setTimeout(assert.fail, 1));
      const timer = saved.setTimeout(assert.fail, 50);
      setImmediate(() => clearImmediate(second));
      const second = saved.setImmediate(assert.fail);
      await sleep(10);
      clearTimeout(timer);
    }
    await sleep(100);
  }));

test('an interval repeats, and a refreshed timeout starts again', () =>
  proves(async () => {
    let [beats, firings] = [0, 0];
    const interval = saved.setInterval(() => ++beats === 3 && saved.clearInterval(interval), 10);
    const timer = saved.setTimeout(() => firings++, 100);
    await sleep(75);
    timer.refresh();
    await sleep(75);
    assert.deepEqual([beats, firings], [3, 0]);
    await sleep(75);
    timer.refresh();
    await sleep(150);
    assert.equal(firings, 2);
  }));

test('none is left to fire for real', async () => {
  let firings = 0;
  await everyOrder(() => void saved.setInterval(() => firings++, 1));
  await sleep(20);
  assert.equal(firings, 0);
});

test('a clock that is saved after evsim/register is virtual', () => {
  const script = `const { now } = Date;
    require('evsim').everyOrder(async () => {
      const start = now();
      await new Promise((done) => setTimeout(done, 1e9));
      require('assert')(now() - start > 9e8);
    }).then(console.log)`;
  for (const flag of ['--import', '--require']) {
    const options = { cwd: root, encoding: 'utf8' };
    const result = spawnSync(process.execPath, [flag, 'evsim/register', '-e', script], options);
    assert.match(result.stdout, /complete: true/, result.stderr);
  }
});
