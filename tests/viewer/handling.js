// The viewer under a mouse, a keyboard and a finger, in windows large and small.
/* global document, window */
'use strict';
const assert = require('node:assert/strict');
const { browserName, explore, testPage, trace } = require('./pages');
const { fileWith } = require('../harness/evsim');

const timers = (count) => () =>
  fileWith(
    'a.evl',
    `let i = 0\nrepeat (${count}) { i = i + 1; let n = i; setTimeout(n) { log "timer", n } }`,
  );

testPage(
  'the timeline of 5,000 timers zooms, and its overview moves it',
  trace(timers(5000)),
  async ({ page, text, texts, box }) => {
    const { x, y, width } = await box('#overview');
    await page.mouse.click(x + 0.6 * width, y + 5);
    const ms = Number((await text('#clock')).replace(/\D/g, ''));
    assert.ok(ms > 2000 && ms < 3500, `at ${ms} ms`);
    await page.click('#zoom-in');
    await page.keyboard.press('+');
    assert.ok((await texts('#timeline text')).includes(`timer ${ms}`));
    await page.click('#zoom-all');
    assert.match(await text('#timeline text'), /^0 ms.*\|4,\d\d\d ms/);
    assert.ok((await texts('#timeline *')).length < 5000);
  },
);

testPage(
  'a double click on a printed line picks that line, and the console stays',
  trace(timers(60)),
  async ({ page, text, box }) => {
    await page.keyboard.press('End');
    const line = '#console li:nth-child(57) button';
    const before = await box(line);
    await page.mouse.click(before.x + 20, before.y + 5);
    await page.mouse.click(before.x + 20, before.y + 5, { count: 2 });
    assert.equal(await text('#what'), 'Prints “timer 57”.');
    assert.deepEqual(await box(line), before);
  },
);

testPage(
  'Space plays and pauses after a click on any control',
  explore('3-node/2-timeout-races-immediate.evl'),
  async ({ page, text }) => {
    await page.select('#speed', '2400');
    const controls = '#next #theme #zoom-in #slider #parting #first #outcome-list>button';
    for (const control of controls.split(' ')) {
      await page.click(control);
      await page.keyboard.press(' ');
      assert.equal(await text('#play'), 'Pause', control);
      await page.keyboard.press(' ');
      assert.equal(await text('#play'), 'Play', control);
    }
    assert.equal(await text('#theme[aria-pressed=true]'), 'Dark');
    await page.click('#first');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press(' ');
    assert.match(await text('#count'), /^Step 2 /, 'a button reached with Tab keeps Space');
  },
);

/** In the page: the parts that overlap another or stick out, once nothing is held at an edge. */
function findMisplaced() {
  const held = [...document.querySelectorAll('#narration, footer')];
  for (const it of held) it.style.position = 'static';
  const parts = [
    ...document.querySelectorAll('header, nav, #fate, .panel, #narration > *, footer > *'),
  ]
    .map((it) => ({ name: it.id || it.tagName, box: it.getBoundingClientRect() }))
    .filter(({ box }) => box.width > 0);
  for (const it of held) it.style.position = '';
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return parts
    .filter(
      (part) =>
        part.box.right > document.documentElement.clientWidth ||
        parts.some((other) => other !== part && overlap(part.box, other.box)),
    )
    .map(({ name }) => name);
}

/** In the page: whether an element can be seen at its top and at its bottom. */
function isInView(element) {
  const { x, width, top, bottom } = element.getBoundingClientRect();
  return [top + 3, bottom - 3].every((y) =>
    element.contains(document.elementFromPoint(x + width / 2, y)),
  );
}

const crowded = () =>
  fileWith(
    'a.evl',
    `host node
async function load(n) { await fetch(anytime); log "loaded", n; process.nextTick { log "tick" } }
Promise.all([load(1), load(2)]).then { setImmediate { throw "a long complaint about the result" } }`,
  );

for (const [width, height] of [
  [390, 720],
  [915, 360],
  [1366, 625],
  [800, 900],
]) {
  testPage(
    `at ${width} by ${height} all has its place, and the timeline stays under a finger`,
    explore(crowded),
    async ({ page, text, box }) => {
      const reveal = (selector) =>
        page.$eval(selector, (it) => it.scrollIntoView({ block: 'center' }));
      await page.keyboard.press('End');
      await reveal('#console button');
      await page.click('#console button');
      assert.ok(await page.$eval('#causes-panel', isInView));
      assert.ok(await page.$eval('#phases', isInView));
      await page.keyboard.press('End');
      assert.deepEqual(await page.evaluate(findMisplaced), []);

      await reveal('#timeline');
      const lane = await box('#timeline');
      const y = lane.y + lane.height / 2;
      const seen = new Set();
      await page.touchscreen.touchStart(lane.right - 5, y);
      for (let tenths = 9; tenths > 0; tenths--) {
        await page.touchscreen.touchMove(lane.x + (lane.width * tenths) / 10, y);
        await page.evaluate(() => new Promise(window.requestAnimationFrame));
        assert.deepEqual(await box('#timeline'), lane);
        seen.add(await text('#count'));
      }
      await page.touchscreen.touchEnd();
      assert.ok(seen.size >= 5, [...seen].join());
      assert.ok(await page.$eval('#phases', isInView));

      const [count, scrolled] = [await text('#count'), await page.evaluate(() => window.scrollY)];
      await page.touchscreen.touchStart(lane.right - 30, y - 20);
      for (const drop of [0, 20, 40]) await page.touchscreen.touchMove(lane.right - 30, y + drop);
      await page.touchscreen.touchEnd();
      assert.equal(await text('#count'), count);
      // Firefox gives a driver's touches to the page alone, and never scrolls by them.
      if (scrolled > 0 && browserName === 'chromium')
        await page.waitForFunction((from) => window.scrollY < from, {}, scrolled);
    },
    { width, height },
  );
}
