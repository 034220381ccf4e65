// The page of a search's outcomes.
'use strict';
const assert = require('node:assert/strict');
const { explore, testPage } = require('./pages');
const { fileWith, needsQuickJs } = require('../harness/evsim');

const SHOWN = '#outcome-list button:not([hidden])';

/** Requests that can end in any order, between two lines that never move. */
const requests = (names, claim) => () =>
  fileWith(
    'a.evl',
    `log "start"
Promise.all([${[...names].map((name) => `fetch(anytime).then { log "${name}" }`)}]).then { log "end" }
expect never ${claim}`,
  );

testPage(
  'every outcome is listed by what differs, failures first, and can be found and opened',
  explore(requests('abcde', '"e" before "d" before "c"')),
  async ({ page, text, texts }) => {
    assert.equal(await text('#outcome-count'), '120 outcomes, 20 failing');
    const buttons = await texts(SHOWN);
    assert.equal(new Set(buttons.map((it) => it.split('…')[1])).size, 120);
    assert.ok(buttons.every((it, i) => it.includes('breaks the claim at line 3') === i < 20));
    assert.equal(buttons[20], '1 …, a, b, c, d, e, …');
    assert.equal(await text('#fate-text'), 'This run breaks the claim at line 3.');

    await page.type('#filter', 'start, c, b, a, d');
    assert.match(await text('#outcome-count'), /1 matching/);
    await page.click(SHOWN);
    await page.keyboard.press('End');
    assert.equal(await text('#console button'), 'start|c|b|a|d|e|end');
    await page.waitForFunction(() => /outcome=/.test(globalThis.location.hash));
    await page.reload();
    assert.match(await text('#outcome-list [aria-pressed=true]'), /c, b, a, d, e/);
  },
);

testPage(
  'past its limit the page says so, and keeps the failures and the usual run',
  explore(() =>
    fileWith(
      'a.evl',
      'let n = 0\nrepeat (10) { n = 2 * n + choose(0, 1) }\nlog n\nassert(n != 1023)',
    ),
  ),
  async ({ text, texts }) => {
    assert.equal(
      await text('#outcome-count'),
      '1,024 outcomes, 1 failing, of which a page holds only 1,000',
    );
    assert.deepEqual((await texts(SHOWN)).slice(0, 2), ['1024 fails an assertion 1023', '1 0']);
  },
);

testPage(
  'where two outcomes part is the cause, whichever is open',
  explore('3-node/2-timeout-races-immediate.evl'),
  async ({ page, text }) => {
    assert.equal(await text(SHOWN), '1 timeout, immediate|2 immediate, timeout');
    const because = 'because in outcome 2 no millisecond passed after the main script.';
    await page.click(`${SHOWN}:nth-child(2)`);
    assert.equal(await text('#why'), `Outcome 1 parts here, ${because}`);
    const count = (await text('#count')).split(' of')[0];
    await page.click(`${SHOWN}:nth-child(1)`);
    assert.equal(await text('#why'), `Outcome 2 parts here, ${because}`);
    assert.equal((await text('#count')).split(' of')[0], count);
  },
);

testPage(
  'outcomes are told apart by what was painted',
  explore('7-busy-message/3-after-zero-timer.evl'),
  async ({ texts }) => {
    const shows = (await texts(SHOWN)).map((it) => it.includes('Exporting'));
    assert.deepEqual(shows.sort(), [false, true]);
  },
);

testPage(
  'a random number is owned up to',
  explore(() => fileWith('a.js', 'console.log(Math.random() < 2);')),
  async ({ text }) => {
    assert.doesNotMatch(await text('#scope'), /No other outcome/);
    assert.match(await text('#scope'), /Math\.random/);
  },
  needsQuickJs,
);
