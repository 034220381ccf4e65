// Prints what each call of `fs` gives in each of its forms, and what it leaves behind.
// It expects the files that files.test.js makes.
'use strict';
const fs = require('node:fs');
const { pathToFileURL } = require('node:url');

const PAGES = 'p'.repeat(10000);
const LARGE = 'l'.repeat(600 << 10);

const calls = [
  ...['old', './old', 'folder/../old', 'folder//inner', 'to-old', 'to-folder/inner', 'to-folder/../old',
    'missing', 'missing/x', 'missing/../old', 'old/', 'old/.', 'old/x', 'old/../old', 'made/x', 'made/',
    'missing/', 'folder', 'folder/', '.', '', 'n'.repeat(300), 'a\0b', Buffer.from('old'),
    pathToFileURL('old'), null, undefined, {}, true,
  ].flatMap((path) => [['readFile', path, 'utf8'], ['stat', path], ['writeFile', path, 'w'], ['appendFile', path, 'a']]),
  ...['r', 'r+', 'rs+', 'w', 'w+', 'wx', 'wx+', 'a', 'a+', 'ax', 'as', 'q', null].flatMap((flag) =>
    ['made', 'missing', 'folder'].flatMap((path) => [
      ['readFile', path, { flag }], ['writeFile', path, 'w', { flag }], ['appendFile', path, 'a', { flag }],
    ])),
  ...['hex', 'base64', 'latin1', 'utf16le', 'ascii', 'UTF8', 'utf9', null, 7, { encoding: 'hex' }].flatMap((encoding) => [
    ['readFile', 'accents', encoding], ['writeFile', 'made', 'e9ff', encoding],
  ]),
  ...['', 'é\ud800\0', PAGES, LARGE, Buffer.from('bytes').subarray(1, 3), new Uint16Array([1, 2]),
    new DataView(new ArrayBuffer(2)), new ArrayBuffer(2), 7, null, undefined, {},
  ].flatMap((data) => [['writeFile', 'made', data], ['appendFile', 'made', data]]),
  ['readFile', 'empty'], ['readFile', 'large', 'utf8'],
  ['writeFile', 'missing', 'w', { flush: true }], ['writeFile', 'missing', 'w', { mode: 0o600 }],
  ...['made', 'missing', 'missing/x', 'made/', 'old/x', '', 7].flatMap((from) =>
    ['made', 'other', 'missing', 'missing/x', 'missing/', 'old/x', 'folder', null].map((to) => ['rename', from, to])),
  ...['made', 'missing', 'missing/x', 'folder', '', 7].flatMap((path) =>
    [{}, { force: true }, { force: 1 }, null].map((options) => ['rm', path, options])),
  ['rm', 'made', { recursive: true }], ['rm', 'made'],
]; // prettier-ignore

function show(value) {
  if (value instanceof Error) {
    const { name, code, errno, syscall, path, dest, message } = value;
    const told = /^E[A-Z]+$/.test(code) ? [errno, syscall, path, dest, message] : [];
    return JSON.stringify([name, code, ...told]);
  }
  if (value?.isFile) return value.isDirectory() ? 'a folder' : `a file of ${value.size}`;
  if (Buffer.isBuffer(value)) return `<${value.subarray(0, 9).toString('hex')} ${value.length}>`;
  if (typeof value === 'string') return `${JSON.stringify(value.slice(0, 20))} ${value.length}`;
  return value?.href ? 'a URL' : ArrayBuffer.isView(value) ? 'a view' : JSON.stringify(value);
}

const FILES = {
  old: 'old text',
  made: 'made text',
  other: 'other text',
  'folder/inner': 'inner text',
};

function reset() {
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(name, text);
  fs.rmSync('missing', { force: true });
}

const disk = () =>
  [...Object.keys(FILES), 'missing'].map(
    (name) => fs.existsSync(name) && show(fs.readFileSync(name)),
  );

const forms = {
  sync: (name, values) => [fs[`${name}Sync`](...values)],
  callback(name, values) {
    const told = {};
    const promise = new Promise((resolve) => (told.resolve = resolve));
    fs[name](...values, (...all) => told.resolve(all));
    return promise;
  },
  promise: (name, values) => fs.promises[name](...values).then((it) => [it], (error) => ['rejects', error]),
}; // prettier-ignore

async function main() {
  // Renaming and removing a real file, before `reset` has written over any.
  fs.renameSync('first', 'second');
  fs.rmSync('doomed');
  console.log(['first', 'second', 'doomed'].map(fs.existsSync), fs.readFileSync('second', 'utf8'));
  console.log(
    fs.statSync('missing', { throwIfNoEntry: false }),
    fs.statSync('old').isSymbolicLink(),
  );
  for (const [name, ...values] of calls) {
    for (const [form, call] of Object.entries(forms)) {
      reset();
      let outcome;
      try {
        outcome = await call(name, values);
      } catch (error) {
        outcome = ['throws', error];
      }
      console.log(form, name, ...values.map(show), '=>', ...outcome.map(show), '|', ...disk());
    }
  }
}
main();
