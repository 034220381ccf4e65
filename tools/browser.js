// Starts a headless browser, for the tests, the benchmarks and the comparison with real runtimes.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

/** @type {Record<string, string[]>} */
const COMMANDS = {
  chromium: ['chromium', 'chromium-browser'],
  firefox: ['firefox-esr', 'firefox'],
};
const START_MS = 120000;

/** @param {string} name */
function findBrowser(name) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return COMMANDS[name]
    .flatMap((command) => folders.map((folder) => path.join(folder, command)))
    .find((file) => fs.existsSync(file));
}

/** The pages need no network, and the browser gets none. @param {string} name */
function launch(name = 'chromium') {
  const puppeteer = require('puppeteer-core');
  const program = findBrowser(name);
  if (program === undefined) throw new Error(`${COMMANDS[name][0]} is not installed`);
  if (name === 'firefox') {
    const extraPrefsFirefox = {
      'network.dns.disabled': true,
      'network.captive-portal-service.enabled': false,
    };
    return puppeteer.launch({
      browser: 'firefox',
      executablePath: program,
      extraPrefsFirefox,
      timeout: START_MS,
    });
  }
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-gpu'];
  args.push('--host-resolver-rules=MAP * ~NOTFOUND');
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  return puppeteer.launch({
    executablePath: path.join(__dirname, 'offline.sh'),
    env: { ...process.env, OFFLINE_PROGRAM: program },
    args,
    pipe: true,
    timeout: START_MS,
  });
}

module.exports = { BROWSERS: Object.keys(COMMANDS), findBrowser, launch };
