// ./dev picture: redraws the README's picture of the viewer.
'use strict';
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { launch } = require('./browser');

const root = path.join(__dirname, '..');

async function main() {
  const args = ['trace', '--format', 'html', 'examples/3-node/3-immediate-first-inside-io.evl'];
  const html = execFileSync(process.env.EVSIM ?? 'build/evsim', args, {
    cwd: root,
    encoding: 'utf8',
  });
  const browser = await launch();
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 680 });
  await page.setContent(html);
  for (let steps = 0; steps < 10; steps++) await page.keyboard.press('ArrowRight');
  await page.screenshot({ path: `${root}/docs/viewer.png` });
  await browser.close();
}

main();
