// The playground as one file: the page that tools/playground.js bundled, with the engine put in.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(__dirname, '../dist', name));

/** @param {Buffer | string} content */
const packed = (content) => zlib.gzipSync(content, { level: 9 }).toString('base64');

function playgroundPage() {
  const [realm, licences] = String(read('realm.js')).split(/^(?=\/\/ ====)([^]*)/m);
  return read('playground.html')
    .toString()
    .replace('/* licences of the engine */', () => String(read('evsim.wasm.LICENSE.txt')))
    .replace('/* licences of the realm */', () =>
      licences.replace(/^\/\/ /gm, '').replaceAll('</', '< /'),
    )
    .replace('/* engine */', packed(read('evsim.wasm')))
    .replace('/* realm */', packed(realm));
}

module.exports = { playgroundPage };
