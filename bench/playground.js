// Times the playground on pasted JavaScript in Chromium, and prints a Markdown table.
/* global document, location, MutationObserver */
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { launch } = require('../tools/browser');

const ROUNDS = 7;
const root = path.join(__dirname, '..');

/** @param {number} n */
const part = (n) => `async function step${n}() {
  console.log('start ${n}');
  await Promise.resolve().then(() => console.log('then ${n}'));
  setTimeout(() => console.log('timer ${n}'), ${10 * n});
}
step${n}();
`;
const PUZZLE = `${[1, 2, 3, 4, 5].map(part).join('')}// `;
const REQUESTS = 'for (const i of [1, 2, 3, 4, 5]) fetch(`/${i}`).then(() => console.log(i));\n// ';

/**
 * The median of the milliseconds from a keystroke until the page has changed as `shown` wants.
 * @param {import('puppeteer-core').Page} page
 * @param {string} code
 * @param {string} shown Of an element that is new after the keystroke.
 * @param {string} words That it has.
 */
async function timeKeystroke(page, code, shown, words) {
  await page.evaluate((hash) => void (location.hash = hash), `${new URLSearchParams({ code })}`);
  await page.waitForFunction(
    (last) => document.querySelector('.cm-content')?.textContent?.includes(last),
    {},
    code.slice(0, 20),
  );
  await page.focus('.cm-content');
  await page.keyboard.down('Control');
  await page.keyboard.press('End');
  await page.keyboard.up('Control');
  const times = [];
  while (times.length < ROUNDS) {
    await page.waitForSelector('#views[aria-busy=false]');
    const timing = await page.evaluateHandle(
      (selector, text) => ({
        ms: new Promise((resolve) => {
          const old = document.querySelector(selector);
          let start = 0;
          document.addEventListener('keydown', (event) => (start = event.timeStamp), {
            once: true,
          });
          new MutationObserver((_, observer) => {
            const found = document.querySelector(selector);
            if (!found || found === old || !document.body.textContent?.includes(text)) return;
            observer.disconnect();
            resolve(performance.now() - start);
          }).observe(document.querySelector('#views') ?? document, {
            subtree: true,
            childList: true,
            attributes: true,
          });
        }),
      }),
      shown,
      words,
    );
    await page.keyboard.type('x');
    times.push(Number(await timing.evaluate(({ ms }) => ms)));
  }
  return Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

async function main() {
  execFileSync('bash', [path.join(root, 'tools/dev/wasm.sh')]);
  execFileSync(process.execPath, [path.join(root, 'tools/playground.js')]);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-bench-'));
  const file = path.join(folder, 'playground.html');
  execFileSync(path.join(root, 'npm/bin/evsim.js'), ['playground', '-o', file]);
  const browser = await launch();
  try {
    const page = await browser.newPage();
    await page.setViewport({ width: 1366, height: 768 });
    await page.goto(pathToFileURL(file).href);
    const steps = await timeKeystroke(page, PUZZLE, 'iframe:not(.loading)', '');
    const outcomes = await timeKeystroke(
      page,
      REQUESTS,
      '#outcome-list > li',
      '120 outcomes on browser. The list is complete',
    );
    console.log('| The playground, in Chromium | Measured | Target |\n| --- | --- | --- |');
    console.log(`| From a keystroke to the steps of a 30-line puzzle | ${steps} ms | 200 ms |`);
    console.log(`| From a keystroke to the list of 120 outcomes | ${outcomes} ms | 2000 ms |`);
    console.log(`| The page's size | ${(fs.statSync(file).size / 1e6).toFixed(2)} MB | 1.5 MB |`);
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}

main();
