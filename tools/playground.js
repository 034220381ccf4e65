// Bundles src/playground/ as npm/dist/playground.html. That page lacks only the engine, which
// `evsim playground` puts in, so the package holds the engine once.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { buildSync } = require('esbuild');
const { licencesOf, packagesIn } = require('./libraries/licences');

const root = path.join(__dirname, '..');

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');

/** "5-frames" is "Frames", and "1-next-tick.evl" is "Next tick". @param {string} name */
const titleOf = (name) =>
  name
    .replace(/^\d+-|\.evl$/g, '')
    .replaceAll('-', ' ')
    .replace(/^./, (letter) => letter.toUpperCase());

/** The editor wraps lines itself, so a comment of several becomes one. @param {string} code */
const unwrap = (code) => code.replace(/(?<=^#.*)\n# /gm, ' ');

/** The examples in their order, but for those with a script: a page has no guest that runs one. */
function lessons() {
  const names = fs.readdirSync(path.join(root, 'examples'), { recursive: true, encoding: 'utf8' });
  const isLoose = (/** @type {string} */ name) => path.dirname(name) === '.';
  return names
    .filter((name) => name.endsWith('.evl'))
    .sort((a, b) => +isLoose(b) - +isLoose(a) || a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => ({
      chapter: isLoose(name) ? 'Start here' : titleOf(path.dirname(name)),
      title: titleOf(path.basename(name)),
      code: unwrap(read(`examples/${name}`)),
    }))
    .filter(({ code }) => !/^script /m.test(code));
}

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

const given = {
  lessons: lessons(),
  hosts: rowsOf('src/model/hosts.h', /^ *X\(\w+, *\w+, *"(\w+)"/gm)
    .map(([, name]) => name)
    .sort(),
  builtins: rowsOf('src/guest/evl/lang/builtins.h', /^ *X\(\w+, *"(\w[\w.]*)",.*"(.*)"\)/gm).map(
    ([, name, usage]) => ({ name, usage }),
  ),
  worker: bundle('worker.js'),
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
