// usage: node tools/libraries/program.js OUTPUT
//
// Bundles npm/program/main.js, which turns a real Node into a run of a program. The licences of any
// packages in it follow its code.
'use strict';
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { installed } = require('./install');
const { licencesOf, packagesIn } = require('./licences');

const root = installed(path.resolve('libraries'));
/** @type {import('esbuild')} */
const esbuild = createRequire(path.join(root, 'package.json'))('esbuild');
const checkout = path.join(__dirname, '../..');
const { metafile } = esbuild.buildSync({
  entryPoints: ['npm/program/main.js'],
  absWorkingDir: checkout,
  outfile: path.resolve(process.argv[2]),
  nodePaths: [path.join(root, 'node_modules')],
  bundle: true,
  platform: 'node',
  target: 'node18',
  keepNames: true,
  minifyWhitespace: true,
  logLevel: 'error',
  metafile: true,
});
const licences = licencesOf(packagesIn(metafile, checkout));
if (licences !== '') fs.appendFileSync(process.argv[2], `${licences.replace(/^/gm, '// ')}\n`);
