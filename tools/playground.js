// Bundles src/playground/ as npm/dist/playground.html. That page lacks only the engine and the
// realm, which `evsim playground` puts in, so the package holds them once.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { buildSync } = require('esbuild');
const { licencesOf, packagesIn } = require('./libraries/licences');

const { lessons } = require('./playground/lessons');
const { reference } = require('./playground/reference');

const root = path.join(__dirname, '..');

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');

/** The matches in one of the C tables. @param {string} name @param {RegExp} row */
function rowsOf(name, row) {
  const rows = [...read(name).matchAll(row)];
  if (rows.length === 0) throw new Error(`${name} has no row that matches ${row}`);
  return rows;
}

/** The folders of those that have been bundled. @type {string[]} */
const packages = [];

/** @param {string} name @param {import('esbuild').BuildOptions} [options] */
function bundle(name, options) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [path.join(root, 'src/playground', name)],
    bundle: true,
    minify: true,
    target: 'es2022',
    ...options,
    absWorkingDir: root,
    metafile: true,
    write: false,
  });
  packages.push(...packagesIn(metafile, root));
  return outputFiles[0].text;
}

/** The worker's own globals, which it loses when a script first runs, or which a script may replace. */
const KEPT =
  'BigInt,BigUint64Array,Error,Float64Array,Map,Math,Number,Object,Promise,RangeError,RegExp,String,' +
  'TextDecoder,TextEncoder,Uint32Array,Uint8Array,WebAssembly,performance';

const given = {
  lessons: lessons(),
  hosts: rowsOf('src/model/hosts.h', /^ *X\(\w+, *\w+, *"(\w+)"/gm)
    .map(([, name]) => name)
    .sort(),
  builtins: rowsOf('src/guest/evl/lang/builtins.h', /^ *X\(\w+, *"(\w[\w.]*)",.*"(.*)"\)/gm).map(
    ([, name, usage]) => ({ name, usage }),
  ),
  reference: reference(read('man/evl.5')),
  worker: `'use strict';{const {${KEPT}} = self;${bundle('worker.js')}}`,
};

/** @type {Record<string, string>} */
const slots = {
  style: bundle('page.css'),
  scripts: bundle('main.js', {
    define: { GIVEN: JSON.stringify(given) },
    banner: { js: read('src/viewer/dom.js') },
  }),
  licences: licencesOf(packages).replaceAll('</', '< /'),
};
const page = read('src/playground/page.html').replace(
  /\/\* (style|scripts|licences) \*\//g,
  (_, slot) => slots[slot],
);

// Whoever is reading the old one never sees half of the new.
const target = path.join(root, 'npm/dist/playground.html');
fs.mkdirSync(path.dirname(target), { recursive: true });
fs.writeFileSync(`${target}.${process.pid}`, page);
fs.renameSync(`${target}.${process.pid}`, target);
