// The page of a failed test, and what the viewer says of calls, threads and claims.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { fileWith, folderWith, needsQuickJs } = require('../harness/evsim');
const { needsWasm } = require('../harness/wasm');
const { explore, testPage, trace } = require('./pages');

async function sellTwice(io) {
  const taken = new Set();
  let charges = 0;
  const has = async (seat) => taken.has(seat);
  const seats = io.wrap({ has, add: async (seat) => void taken.add(seat) }, { name: 'seats' });
  const bank = io.wrap({ charge: async () => ({ id: ++charges }) }, { name: 'bank' });
  async function book() {
    if (await seats.has('A1')) return;
    await bank.charge({});
    await seats.add('A1');
  }
  await Promise.all([book(), new Promise((resolve) => setTimeout(resolve, 100)).then(book)]);
  assert.equal(charges, 1, 'sold twice');
}

testPage(
  "a failed test's page opens on its story, whose events lead to their steps",
  trace('puzzle.evl'),
  async ({ page, text, texts }) => {
    const file = path.join(folderWith(), 'run.html');
    await assert.rejects(require('../..').everyOrder(sellTwice, { page: file }), /sold twice/);
    await page.goto(pathToFileURL(file).href);
    assert.match(await text('#story-failure'), /^The test fails at line \d+ with .*sold twice/);
    assert.match(await text('#story-reasons'), /(seats|bank)\..* (after|before) /);

    const rows = await texts('#story-calls li');
    const charges = rows.filter((row) => row.startsWith('bank.charge'));
    assert.equal(charges.length, 2);
    assert.match(charges[1], /^bank.charge #\d .*gave { id: 2 }called.*took effect.*answered/);
    assert.equal(rows.filter((row) => /^seats.has\('A1'\) #\d .*gave false/.test(row)).length, 2);

    const said = [];
    for (const link of await page.$$('#story-calls li:first-child button')) {
      await link.click();
      said.push((await text('#what')).replace(/ #\d \(line \d+\)/, ''));
    }
    assert.deepEqual(said, [
      "seats.has('A1') is called, and has yet to take effect.",
      "seats.has('A1') takes effect.",
      "seats.has('A1') answers its caller.",
    ]);
    assert.deepEqual(await texts('#timeline text.lane'), ['seats', 'bank']);
    await page.keyboard.down('Shift');
    await page.keyboard.press('ArrowRight');
    assert.match(await text('#what'), /^book after await \(line \d+\) starts/);
  },
  needsWasm(),
);

testPage(
  'the trips of one file operation are parts of one call',
  trace(() => fileWith('a.cjs', 'require("fs").writeFile("a", "b", () => {});')),
  async ({ page, text }) => {
    const said = [];
    for (let step = 0; step < 12; step++) {
      await page.keyboard.press('ArrowRight');
      said.push(await text('#what'));
    }
    assert.equal(said.filter((it) => it.includes('starts its work')).length, 1);
    assert.equal(said.filter((it) => it.includes('goes back to the thread pool')).length, 2);
  },
  needsQuickJs,
);

testPage(
  "a run says which claim it breaks, and a user's event leads to where it is handled",
  trace(() =>
    fileWith(
      'a.evl',
      'element a\na.addEventListener("click") { log 1 }\nat 50ms click a\nexpect never "1"',
    ),
  ),
  async ({ page, text }) => {
    assert.equal(await text('#fate-text'), 'This run breaks the claim at line 4.');
    await page.keyboard.press('End');
    assert.match(await text('#what'), /finished, and breaks the claim at line 4/);
    await page.click('#console button');
    await page.click('#causes li:last-child button');
    assert.equal(await text('#what'), 'click on a (line 3) starts.');
  },
);

testPage(
  'the console says which thread printed, and earlier lines can be reached',
  trace(() => fileWith('a.evl', 'Worker { parent => log "w" }\nfor (i of 1..300) { log i }')),
  async ({ page, texts }) => {
    await page.keyboard.press('End');
    assert.deepEqual((await texts('#console li')).slice(-2), ['300main thread', 'wworker 1']);
    await page.$eval('#earlier', (it) => it.click());
    assert.equal((await texts('#console button'))[0], '1');
  },
);

testPage(
  'the filter of outcomes ignores separators',
  explore(() => fileWith('a.evl', 'for (n of 1..3) { fetch(anytime).then { log "n" + n } }')),
  async ({ page, text }) => {
    for (const wanted of ['n3 n1 n2', '"n3","n1"; n2', 'n3n1n2']) {
      await page.$eval('#filter', (it) => (it.value = ''));
      await page.type('#filter', wanted);
      assert.equal(await text('#outcome-count'), '6 outcomes, 1 matching', wanted);
    }
  },
);
