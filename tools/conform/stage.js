// The page that a browser's script runs on, as HTML for a real browser and as a scenario for evsim.
// A script that says `// user-click` gets a click on #button, which `// checkbox` makes an <input>.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

/** @param {string} script */
const sourceOf = (script) => fs.readFileSync(script, 'utf8');

/** @param {string} script @returns {import('./judge').Click[]} */
const clicksFor = (script) =>
  sourceOf(script).includes('// user-click') ? [{ ms: 30, id: 'button' }] : [];

/** @param {string} script */
function pageFor(script) {
  const source = sourceOf(script);
  const button = source.includes('// checkbox')
    ? '<input id="button" type="checkbox">'
    : '<div id="button"></div>';
  return `<!doctype html><style>[id] { margin: 0; padding: 12px }</style>
    <div id="outer">${button}</div><div id="label"></div><script>${source}</script>`;
}

/** The files of a folder in which page.evl runs the script. @param {string} script */
function filesFor(script) {
  const name = path.basename(script);
  const clicks = clicksFor(script).map(({ ms, id }) => `at ${ms}ms click ${id}\n`);
  const page = `element outer; element button in outer; element label; script "${name}"\n`;
  return { [name]: sourceOf(script), 'page.evl': page + clicks.join('') };
}

module.exports = { clicksFor, filesFor, pageFor };
