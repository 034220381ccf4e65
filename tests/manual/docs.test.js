// Runs the commands in the ```console blocks of README.md and docs/*.md, and compares what they
// print, standard error included, with what the page shows. `./dev test --update docs` rewrites
// the output that differs.
//
// A page's commands run in order, in a folder with a copy of examples/ and bench/. In the output,
// `...` stands for any text, whole lines too. `$ cat FILE` of a file that does not exist creates
// it from the lines shown. Commands whose output is not to be tested belong in ```sh blocks.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { folderWith, program, root } = require('../harness/evsim');
const { fits, testPage } = require('../harness/pages');

function makeFolder() {
  const folder = folderWith();
  for (const name of ['examples', 'bench'])
    fs.cpSync(path.join(root, name), path.join(folder, name), { recursive: true });
  spawnSync('chmod', ['-R', 'u+w', folder]);
  fs.mkdirSync(path.join(folder, 'build'));
  for (const name of ['dev', 'build/evsim']) fs.symlinkSync(program, path.join(folder, name));
  return folder;
}

test('an ellipsis stands for any text, and nothing else is loose', () => {
  assert.ok(fits('a\n...\nd\n', 'a\nb\nc\nd\n'));
  assert.ok(fits('took ... s\n', 'took 1.5 s\n'));
  assert.ok(!fits('a\n...\nd\n', 'a\nb\nc\n'));
  assert.ok(!fits('a.c\n', 'abc\n'));
  assert.ok(!fits('', 'a\n'));
});

test("the README's run of a suite is a part of the one that docs/suites.md makes", () => {
  const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');
  const [, shown] = /```text\n(\$ npx evsim test\n[^`]*)```/.exec(read('README.md'));
  assert.ok(fits(`...\n${shown.replaceAll('\n', '\n...')}`, read('docs/suites.md')));
});

testPage('README.md', makeFolder());
// The pages that need the npm package have suites of their own.
for (const name of fs.readdirSync(path.join(root, 'docs')))
  if (name.endsWith('.md') && !['suites.md', 'testing.md'].includes(name))
    testPage(`docs/${name}`, makeFolder());
