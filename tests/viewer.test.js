// The pages that evsim writes, in real Chromium.
/* global document, window */
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { findBrowser, goOffline, launch } = require('../tools/browser');

goOffline();
const { evsim, fileWith, needsPackage, needsQuickJs, root } = require('./harness/evsim');

const skip = needsPackage('puppeteer-core').skip || (!findBrowser('chromium') && 'no Chromium');
const example = (name) => path.join(root, 'examples', name);
const AWKWARD = [
  '</script><img src=x onerror="window.hit=1">',
  ']]> <!-- &amp;',
  '%% a; #35; end\u0001',
  '%%{init: {}}%%',
];
const awkward = () =>
  fileWith(
    '<b>&.evl',
    `element a\n${AWKWARD.map((text) => `log ${JSON.stringify(text)}; a.textContent = ${JSON.stringify(text)}`).join('\n')}`,
  );

let browser;
after(async () => (await browser)?.close());

/** A test on the page that a command writes. It fails if the page throws or fetches anything. */
function testPage(name, args, body, options = {}) {
  test(name, { skip: skip || options.skip }, async () => {
    const page = await (await (browser ??= launch())).newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) => request.url().startsWith('file:') || faults.push(request.url()),
    );
    await page.setViewport({ width: options.width ?? 1366, height: 768 });
    await page.goto(pathToFileURL(fileWith('page.html', evsim(args()).stdout)).href);
    const texts = (selector) => page.$$eval(selector, (found) => found.map((it) => it.textContent));
    const text = async (selector) => (await texts(selector)).join('|');
    const stepTo = async (pattern) => {
      for (let steps = 0; !pattern.test(await text('#what')); steps++) {
        assert.ok(steps < 100, `no step says ${pattern}`);
        await page.keyboard.press('ArrowRight');
      }
    };
    await body({ page, text, texts, stepTo });
    assert.deepEqual(faults, []);
    await page.close();
  });
}

const trace =
  (file, ...more) =>
  () => ['trace', '--format', 'html', ...more, typeof file === 'string' ? example(file) : file()];

testPage(
  'the queues follow the puzzle, forward and back',
  trace('puzzle.evl'),
  async ({ page, text, stepTo }) => {
    const state = () =>
      Promise.all(
        ['[data-queue=microtasks] .chip', '[data-queue=timers] .chip', '#console button'].map(text),
      );
    await stepTo(/Prints “4”/);
    assert.deepEqual(await state(), ['then line 4', 'setTimeout line 3', '1|4']);
    assert.equal(await text('.line[aria-current]'), 'log 4');
    await stepTo(/Prints “3”/);
    assert.deepEqual(await state(), ['', 'setTimeout line 3', '1|4|3']);
    assert.equal(await text('#stack .chip'), 'then callback line 4');
    assert.match(await text('#why'), /every microtask runs before/);
    await stepTo(/Prints “2”/);
    assert.deepEqual(await state(), ['', '', '1|4|3|2']);
    await page.click('#back');
    assert.deepEqual(await state(), ['', '', '1|4|3']);
    await page.keyboard.press('Home');
    assert.deepEqual(await state(), ['', '', '']);
  },
);

testPage(
  'a printed line leads to its causes, and the address keeps the step',
  trace('puzzle.evl'),
  async ({ page, text }) => {
    await page.keyboard.press('End');
    await page.click('#console li:nth-child(3) button');
    assert.match(await text('#causes button'), /“3”.*\|.*then.*\|.*then.*\|.*main script/);
    await page.waitForFunction(() => window.location.hash === '#step=8');
    await page.reload();
    assert.equal(await text('#what'), 'Prints “3”.');
  },
);

testPage('it plays to the end, and follows a drag', trace('puzzle.evl'), async ({ page, text }) => {
  await page.select('#speed', '120');
  await page.click('#play');
  await page.waitForFunction(
    () => document.getElementById('count').textContent === 'Step 13 of 13',
  );
  const { x, y, width, height } = await (await page.$('#timeline')).boundingBox();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 1, y + height / 2);
  await page.mouse.up();
  assert.equal(await text('#count'), 'Step 1 of 13');
});

testPage(
  "Node's phase is marked",
  trace('3-node/3-immediate-first-inside-io.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/Prints “immediate”/);
    assert.equal(await text('#phases [aria-current=step]'), 'check');
    await stepTo(/Prints “timeout”/);
    assert.equal(await text('#phases [aria-current=step]'), 'timers');
    assert.match(await text('#timeline text.late'), /19 ms late/);
  },
);

testPage(
  'a message that never shows is plain to see',
  trace('7-busy-message/1-never-paints.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/“Exporting”/);
    assert.equal(await text('#page td'), 'Exportingnever painted|');
    assert.match(await text('#timeline text.long'), /400 ms/);
  },
);

testPage(
  'a starved run has its start and its diagnosis',
  trace('6-frozen-pages/3-microtask-starvation.evl', '--max-steps', '5000'),
  async ({ page, text }) => {
    await page.keyboard.press('End');
    assert.match(await text('#cut'), /Only the start/);
    assert.match(await text('#diagnosis'), /keeps queuing itself/);
    assert.match(await text('#outside'), /click on agree/);
  },
);

testPage(
  'outcomes can be chosen, and it marks where they part',
  () => ['explore', '--format', 'html', example('3-node/2-timeout-races-immediate.evl')],
  async ({ page, text }) => {
    assert.equal(await text('#outcome-list button'), '1 timeout, immediate|2 immediate, timeout');
    await page.click('#outcome-list button:nth-child(2)');
    assert.match(await text('#what'), /^Outcome 1 parts here\..*setImmediate/);
  },
);

testPage(
  'JavaScript is shown as its source',
  trace('9-javascript/3-lost-update.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/Prints “balance 130”/);
    assert.match(await text('.line[aria-current]'), /console\.log\('balance', balance\)/);
  },
  needsQuickJs,
);

testPage(
  'nothing overflows a phone',
  trace('8-staying-responsive/5-worker-keeps-main-thread-free.evl'),
  async ({ page }) => {
    await page.keyboard.press('End');
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { width: 360 },
);

testPage("a scenario's text stays text in the viewer", trace(awkward), async ({ page, texts }) => {
  await page.keyboard.press('End');
  const shown = await texts('#console button');
  assert.deepEqual(shown.slice(0, 2), AWKWARD.slice(0, 2));
  assert.equal(shown.length, AWKWARD.length);
  assert.equal(await page.evaluate(() => document.querySelector('img') ?? window.hit), undefined);
});

testPage(
  'an exported page prints its lines as text, on a real click',
  () => [
    'export',
    '--format',
    'html',
    fileWith(
      'a.evl',
      `element a\na.addEventListener("click") { log ${JSON.stringify(AWKWARD[0])} }`,
    ),
  ],
  async ({ page }) => {
    const line = new Promise((resolve) => page.once('console', resolve));
    await page.click('#a');
    assert.equal((await line).text(), AWKWARD[0]);
  },
);

testPage(
  'Mermaid draws the diagrams, with their text as text',
  trace('puzzle.evl'),
  async ({ page }) => {
    await page.goto('about:blank');
    await page.addScriptTag({ path: path.join(root, 'node_modules/mermaid/dist/mermaid.min.js') });
    const draw = (file) =>
      page.evaluate(
        async (diagram) => {
          document.body.innerHTML = (await window.mermaid.render('diagram', diagram)).svg;
          return [...document.querySelectorAll('text')].map((it) => it.textContent).join('\n');
        },
        evsim(['trace', '--format', 'mermaid', '--max-steps', '5000', file]).stdout,
      );
    const drawn = await draw(awkward());
    for (const text of AWKWARD)
      assert.ok(drawn.includes(text.replace('\u0001', '')), `${text} in ${drawn}`);
    assert.match(
      await draw(example('8-staying-responsive/5-worker-keeps-main-thread-free.evl')),
      /worker 1/,
    );
    assert.match(await draw(example('6-frozen-pages/3-microtask-starvation.evl')), /starved/);
    assert.match(await draw(fileWith('crash.evl', 'setImmediate { throw "boom" }')), /boom/);
  },
  needsPackage('mermaid'),
);
