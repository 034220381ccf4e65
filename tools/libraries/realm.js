// usage: node tools/libraries/realm.js OUTPUT
//
// Bundles src/guest/realm/driver/ for Node and for a page. It holds, as text to be evaluated in the
// script's realm, the kernel and each unit of src/runtime/. The licences of packages follow its code.
'use strict';
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { UNITS, bundle } = require('./bundle');
const { installed } = require('./install');
const { licencesOf, packagesIn } = require('./licences');

const checkout = path.join(__dirname, '../..');
const root = installed(path.resolve('libraries'));
/** @type {import('esbuild')} */
const esbuild = createRequire(path.join(root, 'package.json'))('esbuild');

/** Only QuickJS's guest loads the first two. The last is too large for what it is needed for. */
const UNUSED = ['lib-acorn', 'lib-lexer', 'lib-tr46'];

/** A script may give these names to things of its own, and a page's worker loses the last two. */
const KEPT =
  'Array,Boolean,DataView,Error,Function,JSON,Map,Math,Number,Object,Promise,Proxy,RangeError,Reflect,' +
  'RegExp,Set,String,Symbol,SyntaxError,Uint8Array,WeakMap,WeakSet,TextDecoder,TextEncoder';

/** @type {Set<string>} */
const packages = new Set();

/** @param {string} entry @param {import('esbuild').BuildOptions} options */
function build(entry, options) {
  const { outputFiles, metafile } = esbuild.buildSync({
    entryPoints: [`src/guest/realm/${entry}`],
    absWorkingDir: checkout,
    nodePaths: [path.join(root, 'node_modules')],
    bundle: true,
    format: 'cjs',
    target: 'es2022',
    minifyWhitespace: true,
    logLevel: 'error',
    ...options,
    metafile: true,
    write: false,
  });
  for (const folder of packagesIn(metafile, checkout)) packages.add(folder);
  return `'use strict';const{${KEPT}}=globalThis;${outputFiles[0].text}`;
}

async function units() {
  const runtime = path.join(checkout, 'src/runtime');
  const files = fs.readdirSync(runtime, { recursive: true, encoding: 'utf8' });
  const texts = files
    .filter((file) => file.endsWith('.js'))
    .sort()
    .map((file) => {
      const text = fs.readFileSync(path.join(runtime, file), 'utf8');
      return [
        path.basename(file, '.js'),
        esbuild.transformSync(text, { minifyWhitespace: true }).code,
      ];
    });
  for (const [name, unit] of Object.entries(UNITS).filter(([name]) => !UNUSED.includes(name))) {
    const [text, used] = await bundle(root, unit);
    texts.push([name, text]);
    for (const folder of used) packages.add(folder);
  }
  return texts.map(([name, text]) => `"${name}"(module,require,host,Promise){${text}\n}`);
}

/** @param {string} output */
async function main(output) {
  const kernel = `((module)=>{${build('kernel/kernel.js', {})}\nreturn module.exports.Kernel})({})`;
  const KERNEL = JSON.stringify(`new (${kernel})({${await units()}})`);
  const driver = build('driver/driver.js', { define: { KERNEL }, minify: true });
  fs.writeFileSync(output, `${driver}${licencesOf(packages).replace(/^/gm, '// ')}\n`);
}

main(process.argv[2]).catch((error) => {
  console.error(`cannot bundle the realm: ${error.message}`);
  process.exitCode = 1;
});
