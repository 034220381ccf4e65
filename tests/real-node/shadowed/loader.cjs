// Loads what it has written, and fails to load what it has removed.
const fs = require('node:fs');
const path = require('node:path');

function write(files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(name), { recursive: true });
    fs.writeFileSync(name, typeof text === 'string' ? text : JSON.stringify(text));
  }
}

async function attempt(load) {
  try {
    console.log(JSON.stringify(await load()));
  } catch (error) {
    console.log(error.code);
  }
}

write({
  'made/one.js': 'module.exports = [require("./two"), require("./data.json"), __filename.slice(-11)]', // prettier-ignore
  'made/two/index.js': 'module.exports = 2',
  'made/data.json': { three: 3 },
  'esm/package.json': { type: 'module', imports: { '#dep': './dep.js' } },
  'esm/main.js': 'export { dep } from "#dep"; export const url = import.meta.url.slice(-11)',
  'esm/dep.js': 'export const dep = typeof require',
  'node_modules/by-main/package.json': { main: 'lib/start' },
  'node_modules/by-main/lib/start.js': 'exports.name = "by main"',
  'node_modules/by-exports/package.json': { exports: { import: './m.mjs', require: './c.cjs' } },
  'node_modules/by-exports/m.mjs': 'export default "imported"',
  'node_modules/by-exports/c.cjs': 'module.exports = "required"',
  'changed.js': 'module.exports = "new"',
});
fs.symlinkSync('made/two', 'linked');
fs.rmSync('removed.js');
fs.renameSync('node_modules/real', 'node_modules/renamed');

(async () => {
  const both = ['by-main', 'by-exports', 'real', 'renamed', './changed.js', './removed.js'];
  for (const name of [...both, './made/one', './linked']) await attempt(() => require(name));
  for (const name of both) await attempt(async () => (await import(name)).default);
  await attempt(() => import('./esm/main.js'));
})();
