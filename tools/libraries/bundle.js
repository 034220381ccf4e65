// usage: node tools/libraries/bundle.js ROWS LICENCES
//
// Bundles the npm packages that scripts get under QuickJS. ROWS is C for src/guest/quickjs/loader/units.c, and
// LICENCES holds the licence of each package that went into it.
'use strict';
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { installed } = require('./install');
const { licencesOf, packagesIn } = require('./licences');

/**
 * Each becomes a unit, which the files of runtime/ load by that name. `given` stands in for globals.
 * @type {Record<string, {entry: string, given?: string}>}
 */
const UNITS = {
  'lib-acorn': {
    entry: `export { Parser } from 'acorn'; export { full } from 'acorn-walk'`,
  },
  'lib-buffer': { entry: `module.exports = require('buffer/')` },
  'lib-lexer': { entry: `module.exports = require('cjs-module-lexer')` },
  'lib-path': {
    entry: `module.exports = require('path-browserify')`,
    given: `const process = { cwd: () => require('./disk').working };`,
  },
  'lib-text': {
    entry: `export { TextDecoder, TextEncoder } from '@exodus/bytes/encoding-lite.js'`,
  },
  'lib-tr46': { entry: `module.exports = require('tr46/')` },
  'lib-url': {
    entry: `module.exports = require('whatwg-url')`,
    given: `const { TextDecoder, TextEncoder } = require('./lib-text');`,
  },
};

/** What whatwg-url gets in place of two large tables, which few addresses need. */
const SPARED = new Map([
  ['tr46', './domains'],
  ['@exodus/bytes/encoding.js', './lib-text'],
]);

/** @type {import('esbuild').Plugin} */
const spare = {
  name: 'spare',
  setup(build) {
    build.onResolve({ filter: /./ }, ({ path: name }) =>
      SPARED.has(name) ? { path: SPARED.get(name), external: true } : undefined,
    );
  },
};

/** @type {(root: string, unit: {entry: string, given?: string}) => Promise<[string, string[]]>} */
async function bundle(root, { entry, given = '' }) {
  /** @type {import('esbuild')} */
  const esbuild = createRequire(path.join(root, 'package.json'))('esbuild');
  const { outputFiles, metafile } = await esbuild.build({
    stdin: { contents: entry, resolveDir: root },
    absWorkingDir: root,
    bundle: true,
    format: 'cjs',
    platform: 'neutral',
    mainFields: ['main'],
    target: 'es2023',
    // They look for a host's own codecs, and would find themselves.
    define: { globalThis: '{}' },
    banner: { js: `'use strict';${given}` },
    minifyWhitespace: true,
    legalComments: 'none',
    plugins: [spare],
    metafile: true,
    write: false,
  });
  return [outputFiles[0].text, packagesIn(metafile, root)];
}

/** @param {string} text */
function inC(text) {
  const escaped = Buffer.from(text)
    .toString('latin1')
    .replace(/[^ -~]|["?\\]/g, (it) => `\\${it.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}

/** @type {(rowsFile: string, licencesFile: string) => Promise<void>} */
async function main(rowsFile, licencesFile) {
  const root = installed(path.resolve('libraries'));
  const rows = [];
  const folders = new Set();
  for (const [name, unit] of Object.entries(UNITS)) {
    const [text, used] = await bundle(root, unit);
    rows.push(`{"${name}", ${inC(text)}},\n`);
    for (const folder of used) folders.add(folder);
  }
  const licences = licencesOf(folders);
  fs.writeFileSync(
    licencesFile,
    `The evsim program holds copies of these packages.\n\n${licences}`,
  );
  fs.writeFileSync(rowsFile, rows.join(''));
}

if (require.main === module) {
  main(process.argv[2], process.argv[3]).catch((error) => {
    console.error(`cannot bundle the libraries for scripts: ${error.message}`);
    process.exitCode = 1;
  });
}

module.exports = { UNITS, bundle };
