// usage: node tools/libraries/program.js OUTPUT
//
// Bundles npm/program/main.js, which turns a real Node into a run of a program.
'use strict';
const { createRequire } = require('node:module');
const path = require('node:path');
const { installed } = require('./install');

const root = installed(path.resolve('libraries'));
/** @type {import('esbuild')} */
const esbuild = createRequire(path.join(root, 'package.json'))('esbuild');
esbuild.buildSync({
  entryPoints: ['npm/program/main.js'],
  absWorkingDir: path.join(__dirname, '../..'),
  outfile: path.resolve(process.argv[2]),
  nodePaths: [path.join(root, 'node_modules')],
  bundle: true,
  platform: 'node',
  target: 'node18',
  keepNames: true,
  minifyWhitespace: true,
  logLevel: 'error',
});
