// On a phone and on a low laptop screen, no step of any example has its own text cut off.
/* global document, KeyboardEvent, dispatchEvent, getComputedStyle */
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { needsQuickJs, root, scenariosIn } = require('../harness/evsim');
const { explore, testPage, trace } = require('./pages');

const SIZES = [
  { width: 390, height: 720 },
  { width: 1366, height: 650 },
];
/** The later steps of a longer run only repeat themselves. */
const MOST_STEPS = 50;

/** Runs in the page. Lists what some box around it cuts off, at the first steps and the last. */
function findClipped(mostSteps) {
  const ownText = [
    '#what',
    '#why',
    '#clock',
    '#page tr',
    '#stack li:first-child',
    '.chip.new',
    '.line[aria-current]',
    '#console [aria-current]',
    '#outcome-list [aria-pressed="true"]',
  ].join();
  const isCutBy = (item, box) => {
    if (getComputedStyle(box).overflow === 'visible') return false;
    const [inner, outer] = [item, box].map((it) => it.getBoundingClientRect());
    return inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
  };
  const isClipped = (item) => {
    let box = item.parentElement;
    while (box !== document.body && !isCutBy(item, box)) box = box.parentElement;
    return box !== document.body || item.scrollWidth > item.clientWidth + 1;
  };
  const clipped = [];
  const steps = Math.min(Number(document.getElementById('slider').max), mostSteps);
  for (const key of ['Home', ...Array(steps - 1).fill('ArrowRight'), 'End']) {
    dispatchEvent(new KeyboardEvent('keydown', { key }));
    for (const item of [...document.querySelectorAll(ownText)].filter(isClipped))
      clipped.push(`${document.getElementById('count').textContent}: ${item.textContent}`);
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...clipped, 'the page scrolls sideways'] : clipped;
}

for (const size of SIZES) {
  const at = `at ${size.width}×${size.height}`;
  testPage(
    `no step of an example is clipped ${at}`,
    trace('puzzle.evl'),
    async ({ page, open }) => {
      const clipped = {};
      for (const file of scenariosIn('examples')) {
        if (needsQuickJs.skip && file.includes('javascript')) continue;
        await open(['trace', '--format', 'html', '--max-steps', '5000', file]);
        const found = await page.evaluate(findClipped, MOST_STEPS);
        if (found.length > 0) clipped[path.relative(root, file)] = found.slice(0, 3);
      }
      assert.deepEqual(clipped, {});
    },
    size,
  );

  testPage(
    `the outcomes of the stale search can be told apart ${at}`,
    explore('9-javascript/1-stale-search.evl'),
    async ({ page, texts }) => {
      const buttons = await page.$$('#outcome-list button');
      const summaries = (await texts('#outcome-list button')).map((it) => it.replace(/^\d+/, ''));
      assert.equal(new Set(summaries).size, buttons.length);
      for (const button of buttons) {
        await button.evaluate((it) => it.click());
        assert.deepEqual(await page.evaluate(findClipped, MOST_STEPS), []);
      }
    },
    { ...size, ...needsQuickJs },
  );
}
