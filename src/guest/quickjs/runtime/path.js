// Node's `path`, for POSIX.
'use strict';

const { withhold } = require('./unmodelled');

/** @param {string} path */
const isAbsolute = (path) => path.startsWith('/');

/** @param {string} path */
function partsOf(path) {
  const parts = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.' && (part !== '..' || !isAbsolute(path))) parts.push(part);
  }
  return parts;
}

/** @param {string} path */
function normalize(path) {
  const plain = (isAbsolute(path) ? '/' : '') + partsOf(path).join('/') || '.';
  return path.endsWith('/') && plain !== '/' ? `${plain}/` : plain;
}

/** @param {string[]} paths */
const join = (...paths) => normalize(paths.filter(Boolean).join('/'));

/** @param {string[]} paths */
function resolve(...paths) {
  const { project, working = project } = host.paths();
  const whole = paths.reduce(
    (base, path) => (isAbsolute(path) ? path : `${base}/${path}`),
    working,
  );
  return `/${partsOf(whole).join('/')}`;
}

/** @type {(from: string, to: string) => string} */
function relative(from, to) {
  const [left, right] = [from, to].map((path) => partsOf(resolve(path)));
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  return [...left.slice(shared).fill('..'), ...right.slice(shared)].join('/');
}

/** @param {string} path */
const dirname = (path) => path.replace(/\/*[^/]*\/*$/, '') || (isAbsolute(path) ? '/' : '.');

/** @param {string} path */
function basename(path, suffix = '') {
  const name = path.split('/').findLast(Boolean) ?? '';
  return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

/** @param {string} path */
const extname = (path) => /(?<=[^.].*)\.[^.]*$/.exec(basename(path))?.[0] ?? '';

module.exports = withhold(
  {
    basename,
    dirname,
    extname,
    isAbsolute,
    join,
    normalize,
    relative,
    resolve,
    sep: '/',
    delimiter: ':',
  },
  'path.',
  'format() parse() posix{} win32{}',
);
