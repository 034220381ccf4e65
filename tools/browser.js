// Starts a headless browser, for the tests, the benchmarks and the comparison with real runtimes.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** @type {Record<string, string[]>} */
const COMMANDS = {
  chromium: ['chromium', 'chromium-browser'],
  firefox: ['firefox-esr', 'firefox'],
};
const START_MS = 120000;
const OFFLINE = path.join(__dirname, 'offline.sh');

/** @param {string} name */
function findBrowser(name) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return COMMANDS[name]
    .flatMap((command) => folders.map((folder) => path.join(folder, command)))
    .find((file) => fs.existsSync(file));
}

function hasNetworkToLeave() {
  const addresses = Object.values(os.networkInterfaces()).flat();
  return addresses.some((it) => !it?.internal) && spawnSync(OFFLINE, ['true']).status === 0;
}

/**
 * Starts this program afresh with only loopback, and does not return; or returns if it is there
 * already or the system does not allow it. Firefox is driven through a socket, so its driver
 * must move with it: call this before any other work.
 */
function goOffline() {
  if (!hasNetworkToLeave()) return;
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync(OFFLINE, command, { stdio: 'inherit' }).status ?? 1);
}

/** The pages need no network, and the browser gets none. @param {string} name */
function launch(name = 'chromium') {
  const puppeteer = require('puppeteer-core');
  const program = findBrowser(name);
  if (program === undefined) throw new Error(`${COMMANDS[name][0]} is not installed`);
  if (name === 'firefox') {
    if (hasNetworkToLeave()) throw new Error('call goOffline() before starting Firefox');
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
    executablePath: hasNetworkToLeave() ? OFFLINE : program,
    env: { ...process.env, OFFLINE_PROGRAM: program },
    args,
    pipe: true,
    timeout: START_MS,
  });
}

module.exports = { BROWSERS: Object.keys(COMMANDS), findBrowser, goOffline, launch };
