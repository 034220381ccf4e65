// What the tests of the viewer share. They run in the browser that $VIEWER_BROWSER names.
/* global document, location */
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { findBrowser, goOffline, launch } = require('../../tools/browser');

goOffline();
const { evsim, fileWith, needsPackage, root } = require('../harness/evsim');

const browserName = process.env.VIEWER_BROWSER ?? 'chromium';
const skip =
  needsPackage('puppeteer-core').skip || (!findBrowser(browserName) && `no ${browserName}`);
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

/** The arguments for a page of an example, or of the file that a function makes. */
const pageBy =
  (command) =>
  (file, ...more) =>
  () => [command, '--format', 'html', ...more, typeof file === 'string' ? example(file) : file()];

/** A test on the page that a command writes. It fails if the page throws or fetches anything. */
function testPage(name, args, body, options = {}) {
  test(name, { skip: skip || options.skip }, async () => {
    const page = await (await (browser ??= launch(browserName))).newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) => request.url().startsWith('file:') || faults.push(request.url()),
    );
    const { width = 1366, height = 768 } = options;
    await page.setViewport({ width, height });
    const open = async (command, address = '') => {
      const { stdout, stderr } = evsim(command);
      assert.ok(stdout, stderr);
      const file = fileWith('page.html', stdout);
      const { href } = pathToFileURL(file);
      await page.goto(href + address);
      // Firefox has been seen to answer while the page was still being read.
      const isLoaded = (url) => location.href.startsWith(url) && document.readyState === 'complete';
      for (let tries = 0; !(await page.evaluate(isLoaded, href)); tries++)
        assert.ok(tries < 1000, `${href} does not load`);
    };
    await open(args());
    const texts = (selector) => page.$$eval(selector, (found) => found.map((it) => it.textContent));
    const text = async (selector) => (await texts(selector)).join('|');
    const stepTo = async (pattern) => {
      for (let steps = 0; !pattern.test(await text('#what')); steps++) {
        assert.ok(steps < 100, `no step says ${pattern}`);
        await page.keyboard.press('ArrowRight');
      }
    };
    const box = (selector) => page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());
    try {
      await body({ page, open, text, texts, stepTo, box });
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

module.exports = {
  AWKWARD,
  awkward,
  browserName,
  example,
  explore: pageBy('explore'),
  testPage,
  trace: pageBy('trace'),
};
