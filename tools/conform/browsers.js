// Real browsers, headless: each runs one exported page at a time, and gets real clicks.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const { launch } = require('../browser');
const { loadScenario, readScenario, startScenario } = require('./page');
const { clicksFor, pageFor } = require('./stage');

const LEAD_MS = 15;

/** How long to wait for a page that evsim cannot run. */
const UNKNOWN = { output: '', ms: 500, fails: false, lingers: false };

/** The clicks that an exported page waits for. @param {string} html */
function clicksOf(html) {
  const clicks = html.matchAll(/^ *\{ ms: (\d+), type: 'click', target: ([^ ,]+)/gm);
  return [...clicks].map(([, ms, target]) => ({
    ms: Number(ms),
    id: html.split(`const ${target} = pageElement('`)[1].split("'")[0],
  }));
}

/** @param {string} name @returns {Promise<import('./judge').Runtime>} */
async function openBrowser(name) {
  const browser = await launch(name);
  const page = await browser.newPage();
  const version = (await browser.version()).split('/')[1];
  /** @type {import('./judge').Runtime} */
  const runtime = {
    id: name,
    setsDefault: name === 'chromium',
    name: `${name === 'firefox' ? 'Firefox' : 'Chromium'} ${version}`,
    host: name,
    isBrowser: true,
    close: () => browser.close(),
    runScript: (file, usual = UNKNOWN) => runtime.run(pageFor(file), usual, clicksFor(file)),
    async run(html, usual, clicks = clicksOf(html)) {
      const places = await page.evaluate(loadScenario, html);
      // A click is the release of the button, which can go down beforehand.
      const press = async (id = '') => {
        await page.mouse.move(...places[id]);
        await page.mouse.down();
      };
      if (clicks.length > 0) await press(clicks[0].id);
      const began = Date.now() + LEAD_MS;
      await page.evaluate(startScenario, began);
      for (const [index, { ms, id }] of clicks.entries()) {
        if (index > 0) await press(id);
        await sleep(Math.max(0, began + ms + 1 - Date.now()));
        await page.mouse.up();
      }
      return page.evaluate(readScenario, usual.ms, html.includes('startWorker') ? 250 : 30);
    },
    readAgain: () => page.evaluate(readScenario, 0, 1000),
  };
  return runtime;
}

module.exports = { openBrowser };
