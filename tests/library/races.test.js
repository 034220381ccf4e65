// everyOrder on everyday races, with its default options. Each has its repair in the same file.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { everyOrder, failure, test } = require('../harness/every-order');

const FOLDER = path.join(__dirname, '../../bench/workloads/races');
const SEEDS = 10;
/** The line of each race that a report must blame, and whether its repair can be proved. */
const RACES = {
  'double-charge': { blames: /bank\.charge.*double-charge\.cjs:11/ },
  'lost-update': { blames: /db\.(get|put).*lost-update\.cjs:1[34]/, isProved: true },
  'stale-fill-12-clients': { blames: /(db\.read|cache\.set)\('user3'.*clients\.cjs:13/ },
  'stale-response': { blames: /api\.search\('ca'\).*response\.cjs:7/, isProved: true },
  'token-refresh': { blames: /api\.get.*token-refresh\.cjs:1[03]/ },
};

for (const [name, { blames, isProved }] of Object.entries(RACES)) {
  const race = require(path.join(FOLDER, `${name}.cjs`));

  test(`${name} is found from each seed, and its schedule replays it`, async () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const found = await failure((io) => race(io, false), { seed });
      assert.equal(found.cause.code, 'ERR_ASSERTION');
      const events = found.message.match(/^It fails when:\n((?: {2}.*\n)+)/m)[1];
      assert.match(events, blames);
      assert.ok(events.trim().split('\n').length <= 4, events);
      const again = await failure((io) => race(io, false), { schedule: found.schedule });
      assert.deepEqual(again.cause.actual, found.cause.actual);
      assert.ok(again.message.includes(events));
    }
  });

  test(`the repair of ${name} passes`, async () => {
    const { runs } = await everyOrder((io) => race(io, true));
    assert.ok(runs > 1);
  });

  if (!isProved) continue;
  test(`the repair of ${name} is proved, and the race is not`, async () => {
    const { complete } = await everyOrder((io) => race(io, true), { prove: true });
    assert.equal(complete, true);
    await failure((io) => race(io, false), { prove: true });
  });
}

/** Races that take a moment, and not just an order, or that lie deep. EVSIM_SEEDS widens the sweep. */
const SHAPES = fs.readdirSync(FOLDER).filter((file) => !(path.parse(file).name in RACES));

for (const file of SHAPES) {
  const race = require(path.join(FOLDER, file));

  test(`${file} is found and told briefly, and its repair passes`, async () => {
    for (let seed = 0; seed < Number(process.env.EVSIM_SEEDS ?? 2); seed++) {
      const found = await failure((io) => race(io, false), { seed });
      assert.equal(found.cause.code, 'ERR_ASSERTION');
      assert.ok(found.schedule.match(/-\w+\.\d/g).length <= 6, found.message);
      await everyOrder((io) => race(io, true), { seed, runs: 30 });
    }
  });
}
