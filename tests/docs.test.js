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
const { folderWith, program, root } = require('./harness/evsim');

const COMMAND = /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm;
const BLOCK = /(?<=^```console\n)[^]*?(?=^```$)/gm;

function makeFolder() {
  const folder = folderWith();
  for (const name of ['examples', 'bench'])
    fs.cpSync(path.join(root, name), path.join(folder, name), { recursive: true });
  spawnSync('chmod', ['-R', 'u+w', folder]);
  fs.mkdirSync(path.join(folder, 'build'));
  for (const name of ['dev', 'build/evsim']) fs.symlinkSync(program, path.join(folder, name));
  return folder;
}

/** Returns a function that runs one command after another, with `$?` carried over. */
function openShell(folder) {
  const env = { ...process.env, PATH: `${folder}/build:${process.env.PATH}` };
  let status = 0;
  return (command) => {
    const script = `exec 2>&1; (exit ${status}); ${command}`;
    const result = spawnSync('bash', ['-c', script], { cwd: folder, env, encoding: 'utf8' });
    status = result.status ?? 128;
    return result.stdout;
  };
}

const tidy = (text) => text.replace(/[ \t]+$/gm, '').trimEnd();

function fits(shown, printed) {
  const parts = tidy(shown).split(/^ *\.\.\.$\n?|\.\.\./m);
  const literal = (part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`^${parts.map(literal).join('[^]*')}$`).test(tidy(printed));
}

function testPage(page) {
  const file = path.join(root, page);
  const folder = makeFolder();
  const run = openShell(folder);
  const text = fs.readFileSync(file, 'utf8');

  const testCommand = (whole, command, shown) => {
    const created = /^cat ([\w.-]+)$/.exec(command)?.[1];
    if (created && !fs.existsSync(path.join(folder, created)))
      fs.writeFileSync(path.join(folder, created), `${tidy(shown)}\n`);
    const printed = run(command);
    const holds = fits(shown, printed);
    const skip =
      !holds && printed.includes('QuickJS') && require('./harness/evsim').needsQuickJs.skip;
    const update = !holds && !skip && process.env.EVSIM_UPDATE === '1';
    test(`${page}: ${command}`, { skip }, () => {
      if (!holds && !update) assert.equal(tidy(printed), tidy(shown));
    });
    return update ? `$ ${command}\n${printed}` : whole;
  };

  const updated = text.replace(BLOCK, (block) => block.replace(COMMAND, testCommand));
  if (updated !== text) fs.writeFileSync(file, updated);
}

test('an ellipsis stands for any text, and nothing else is loose', () => {
  assert.ok(fits('a\n...\nd\n', 'a\nb\nc\nd\n'));
  assert.ok(fits('took ... s\n', 'took 1.5 s\n'));
  assert.ok(!fits('a\n...\nd\n', 'a\nb\nc\n'));
  assert.ok(!fits('a.c\n', 'abc\n'));
  assert.ok(!fits('', 'a\n'));
});

testPage('README.md');
for (const name of fs.readdirSync(path.join(root, 'docs')))
  if (name.endsWith('.md')) testPage(`docs/${name}`);
