// Finds or installs the packages that bundle.js needs. They are a small part of the lock file, so a
// first build does not wait for the test runners and linters.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const WANTED =
  'acorn acorn-walk buffer cjs-module-lexer esbuild magic-string path-browserify whatwg-url @exodus/bytes'.split(
    ' ',
  );
const checkout = path.join(__dirname, '../..');

/** @param {string} file */
const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** The lock file's entries for what is wanted, and for all that it needs in turn. */
function lockedPackages() {
  const { packages } = readJson(path.join(checkout, 'package-lock.json'));
  /** @type {Record<string, any>} */
  const found = {};
  /** @type {(name: string, from: string) => void} */
  function add(name, from) {
    const place = path.posix.join(from, 'node_modules', name);
    if (!packages[place]) return from === '.' ? undefined : add(name, path.posix.dirname(from));
    if (found[place]) return;
    const { dependencies, optionalDependencies } = (found[place] = packages[place]);
    for (const inner of Object.keys({ ...dependencies, ...optionalDependencies }))
      add(inner, place);
  }
  for (const name of WANTED) add(name, '.');
  return found;
}

/** @type {(root: string, packages: Record<string, any>) => boolean} */
const holds = (root, packages) =>
  Object.entries(packages).every(([place, { version, optional }]) => {
    const manifest = path.join(root, place, 'package.json');
    return fs.existsSync(manifest) ? readJson(manifest).version === version : optional;
  });

/**
 * A folder whose node_modules has the locked versions: the checkout if it does, else `spare`.
 * @param {string} spare
 */
function installed(spare) {
  const packages = lockedPackages();
  const ready = [checkout, spare].find((root) => holds(root, packages));
  if (ready) return ready;
  const versions = WANTED.map((name) => [name, packages[`node_modules/${name}`].version]);
  const manifest = { private: true, devDependencies: Object.fromEntries(versions) };
  const lock = { lockfileVersion: 3, packages: { '': manifest, ...packages } };
  fs.mkdirSync(spare, { recursive: true });
  fs.writeFileSync(path.join(spare, 'package.json'), JSON.stringify(manifest));
  fs.writeFileSync(path.join(spare, 'package-lock.json'), JSON.stringify(lock));
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', args, { cwd: spare, stdio: 'pipe' });
  return spare;
}

module.exports = { installed };
