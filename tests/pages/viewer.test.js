// The pages that evsim writes, in real Chromium.
/* global document, window */
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { AWKWARD, awkward, example, testPage, trace } = require('../viewer/pages');
const { evsim, fileWith, needsPackage, root } = require('../harness/evsim');

require('../viewer/steps');
require('../viewer/outcomes');
require('../viewer/handling');
require('../viewer/fit');
require('../viewer/story');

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
