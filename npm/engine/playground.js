// The playground as one file: the page that tools/playground.js bundled, with the engine put in.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(__dirname, '../dist', name));

function playgroundPage() {
  const engine = zlib.gzipSync(read('evsim.wasm'), { level: 9 }).toString('base64');
  return read('playground.html')
    .toString()
    .replace('/* licences of the engine */', () => String(read('evsim.wasm.LICENSE.txt')))
    .replace('/* engine */', engine);
}

module.exports = { playgroundPage };
