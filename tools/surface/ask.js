// Asks a real Node or Chromium what it has.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { walker } = require('./walk');

/** @typedef {Record<string, Record<string, string>>} Surface */

/**
 * @template T
 * @param {string} name
 * @param {string} contents
 * @param {(file: string) => T | Promise<T>} use
 */
async function withFile(name, contents, use) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-surface-'));
  try {
    fs.writeFileSync(path.join(folder, name), contents);
    return await use(path.join(folder, name));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * It runs a file, since `node -e` has more globals.
 * @type {(binary: string) => Promise<Surface>}
 */
const askNode = (binary) =>
  withFile('walk.cjs', `console.log(JSON.stringify(${walker('node')}))`, (file) =>
    JSON.parse(execFileSync(binary, [file], { encoding: 'utf8', stdio: 'pipe' })),
  );

/**
 * The page is a file, since a blank one is no secure context and has less.
 * @type {(browser: import('puppeteer-core').Browser) => Promise<Surface>}
 */
const askChromium = (browser) =>
  withFile('page.html', '<!doctype html>', async (file) => {
    const page = await browser.newPage();
    await page.goto(`file://${file}`);
    return JSON.parse(String(await page.evaluate(`JSON.stringify(${walker('browser')})`)));
  });

module.exports = { askChromium, askNode };
