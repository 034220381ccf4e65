// usage: node tools/libraries/licences.js EMSCRIPTEN XXHASH
//
// The licences of what a bundle holds. As a command it prints those of the WebAssembly engine, given
// Emscripten's folder and xxHash's header.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

/** @param {string[]} parts */
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

/** @type {(title: string, text: string) => string} */
const section = (title, text) => `==== ${title} ====\n\n${text.trim()}\n\n`;

/**
 * The folders of the packages that went into a bundle.
 * @param {import('esbuild').Metafile} metafile
 * @param {string} root Where esbuild worked.
 */
const packagesIn = (metafile, root) =>
  Object.keys(metafile.inputs)
    .flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [])
    .map((folder) => path.resolve(root, folder));

/** @param {string} folder */
function licenceOf(folder) {
  const { name, version } = JSON.parse(read(folder, 'package.json'));
  const file = fs.readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
  if (file === undefined) throw new Error(`${name} comes with no licence file`);
  return section(`${name} ${version}`, read(folder, file));
}

/** @param {Iterable<string>} folders Of packages. */
const licencesOf = (folders) => [...new Set(folders)].sort().map(licenceOf).join('');

/** @param {string} emscripten @param {string} xxhash */
function licencesOfEngine(emscripten, xxhash) {
  const [notice] = read(xxhash).split('*/');
  return [
    section('Emscripten', read(emscripten, 'LICENSE')),
    section('musl', read(emscripten, 'system/lib/libc/musl/COPYRIGHT')),
    section('compiler-rt', read(emscripten, 'system/lib/compiler-rt/LICENSE.TXT')),
    section('xxHash', notice.replace(/^[ /]\* ?/gm, '')),
  ].join('');
}

if (require.main === module)
  process.stdout.write(licencesOfEngine(process.argv[2], process.argv[3]));

module.exports = { licencesOf, packagesIn };
