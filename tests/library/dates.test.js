// Samples start at the edges of the calendar, on every guest, and never fail a test by distance alone.
'use strict';
const assert = require('node:assert/strict');
const { everyOrder, failure, sleep, test } = require('../harness/every-order');
const { evsim, fileWith, needsQuickJs, printed } = require('../harness/evsim');
const { ownNode } = require('../harness/nodes');

/** What the date is asked for, by the edge that changes it. Local time differs from UTC in this zone. */
const PARTS = {
  second: 'getSeconds',
  minute: 'getMinutes',
  hour: 'getHours',
  day: 'getDate',
  'day in UTC': 'getUTCDate',
  month: 'getMonth',
  year: 'getFullYear',
};
process.env.TZ = ownNode.env.TZ = 'Asia/Kolkata';

function checkProgram(edge, options) {
  const code = `const read = () => new Date().${PARTS[edge]}(), first = read();
    setTimeout(() => require('node:assert').equal(read(), first), 30);`;
  const file = fileWith('edge.cjs', code);
  const { stdout } = evsim(['check', ...options, file], '', { env: ownNode.env });
  assert.match(stdout, new RegExp(`the run began \\d+ ms before a new ${edge}\\n`));
  const [, schedule] = /--schedule (\S+)/.exec(stdout);
  const replay = evsim(['run', ...options, '--schedule', schedule, file], '', { env: ownNode.env });
  assert.equal(replay.status, 1);
}

for (const [edge, part] of Object.entries(PARTS)) {
  test(`a new ${edge} fails a test, and its schedule replays that`, async () => {
    const body = async () => {
      const first = new Date()[part]();
      await sleep(2);
      assert.equal(new Date()[part](), first);
    };
    // The usual run starts at the real date, and must not meet an edge itself.
    while (Date.now() % 1000 > 300) await sleep(20);
    const { message, schedule } = await failure(body);
    assert.match(message, new RegExp(`the run began \\d+ ms before a new ${edge}\\n`));
    await failure(body, { schedule });
  });

  require('node:test')(`a new ${edge} fails a script`, needsQuickJs, () => checkProgram(edge, []));
}

require('node:test')('a new day fails a program on real Node', () => {
  checkProgram('day', ['--runtime', 'node']);
});

require('node:test')('the clocks of a script agree wherever it starts', needsQuickJs, () => {
  const code = `const assert = require('node:assert');
    assert(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 2);
    assert(new Date().getUTCFullYear() >= 2025);`;
  assert.match(printed(['check', fileWith('agree.cjs', code)]), /^ok/);
});

test('what was dated before the test does not make it fail', async () => {
  const before = Date.now();
  const starts = new Set();
  await everyOrder(async () => {
    starts.add(Date.now());
    await sleep(30);
    assert.ok(Date.now() >= before - 10_000);
  });
  assert.ok([...starts].some((start) => start < before - 10_000));
});

test('a run never starts later than the real date', async () => {
  let latest = 0;
  await everyOrder(async () => void (latest = Math.max(latest, Date.now())));
  assert.ok(latest <= Date.now() + 1);
});

test('a new second is still found beside something that was dated before', async () => {
  const before = Date.now();
  const { message } = await failure(async () => {
    const first = new Date().getSeconds();
    await sleep(30);
    assert.ok(Date.now() >= before - 10_000);
    assert.equal(new Date().getSeconds(), first, 'another second');
  });
  assert.match(message, /^AssertionError.*another second/);
});
