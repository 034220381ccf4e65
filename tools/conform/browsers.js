// Real browsers, headless: each runs one exported page at a time, and gets real clicks.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { loadScenario, readScenario, startScenario } = require('./page');

/** @type {Record<string, string[]>} */
const COMMANDS = {
  chromium: ['chromium', 'chromium-browser'],
  firefox: ['firefox-esr', 'firefox'],
};

/** @param {string} name */
function findBrowser(name) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found = COMMANDS[name]
    .flatMap((command) => folders.map((folder) => path.join(folder, command)))
    .find((file) => fs.existsSync(file));
  if (found === undefined) throw new Error(`${COMMANDS[name][0]} is not installed`);
  return found;
}

/** The pages need no network, and the browser gets none. @param {string} name */
function launch(name) {
  const puppeteer = require('puppeteer-core');
  const executablePath = findBrowser(name);
  if (name === 'firefox') {
    const extraPrefsFirefox = {
      'network.dns.disabled': true,
      'network.captive-portal-service.enabled': false,
    };
    return puppeteer.launch({
      browser: 'firefox',
      executablePath,
      extraPrefsFirefox,
      timeout: 120000,
    });
  }
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-gpu'];
  args.push('--host-resolver-rules=MAP * ~NOTFOUND');
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  return puppeteer.launch({ executablePath, args, pipe: true, timeout: 120000 });
}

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
  return {
    id: name,
    setsDefault: name === 'chromium',
    name: `${name === 'firefox' ? 'Firefox' : 'Chromium'} ${version}`,
    host: 'browser',
    isBrowser: true,
    close: () => browser.close(),
    async run(html, usual) {
      const places = await page.evaluate(loadScenario, html);
      const clicks = clicksOf(html);
      // A click is the release of the button, which can go down beforehand.
      const press = async (id = '') => {
        await page.mouse.move(...places[id]);
        await page.mouse.down();
      };
      if (clicks.length > 0) await press(clicks[0].id);
      const began = Number(await page.evaluate(startScenario));
      for (const [index, { ms, id }] of clicks.entries()) {
        if (index > 0) await press(id);
        await sleep(Math.max(0, began + ms + 1 - Date.now()));
        await page.mouse.up();
      }
      return page.evaluate(readScenario, usual.ms, html.includes('startWorker') ? 250 : 30);
    },
    readAgain: () => page.evaluate(readScenario, 0, 1000),
  };
}

module.exports = { BROWSERS: Object.keys(COMMANDS), openBrowser };
