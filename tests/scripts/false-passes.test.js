// No program that fails on Node passes `check` in silence. The programs are in false-passes/, and each
// must fail `check` unless its heading says, after `//`:
//   refused        it may be refused, or left undecided, instead
//   assumes KIND   it may even pass, if the verdict has an assumption of that kind
//   sometimes      it fails on Node in some runs only, so Node is not asked
'use strict';
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { folderWith, needsQuickJs, program } = require('../harness/evsim');
const { nodeOf } = require('../harness/nodes');

const HOLDS = 42;
const FOR_CONDITIONS = `const caught = (f) => { try { f() } catch (error) { return error } };
const message = (f) => caught(f)?.message;\n`;
const FOR_FILES = `const fs = require('node:fs'), fsp = fs.promises, assert = require('node:assert');
const read = (name) => fs.readFileSync(name, 'utf8');\n`;

const textOf = (name) => fs.readFileSync(path.join(__dirname, '../false-passes', name), 'utf8');

function programsIn(file, prelude = '') {
  const sections = textOf(file).split(/^--- /m).slice(1);
  return sections.map((section) => {
    const [, name, marks = '', body] = /^(\S+)(?: \/\/ (.*))?\n([^]*)/.exec(section);
    return { title: name, name, marks, script: prelude + body };
  });
}

const conditions = textOf('conditions.txt')
  .match(/^[^#\n].*/gm)
  .map((line) => {
    const [title, marks = ''] = line.split(' // ');
    const script = `${FOR_CONDITIONS}if (${title}) process.exit(${HOLDS});`;
    return { title, name: 'app.js', marks, script, exitCode: HOLDS };
  });

const node = nodeOf(24);
const all = [...programsIn('files.txt', FOR_FILES), ...programsIn('programs.txt'), ...conditions];

const run = (file, args, cwd) =>
  new Promise((resolve) => {
    const child = execFile(file, args, { cwd, env: node.env }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
    child.stdin.end();
  });

async function judge(t, { name, marks, script, exitCode }) {
  const cwd = folderWith({ [name]: script, 'package.json': '{ "name": "x" }', old: 'old' });
  const search = (...args) => run(program, [...args, '--host', 'node', name], cwd);
  const { status, stdout, stderr } = await search('check');
  const kind = /assumes (\w+)/.exec(marks)?.[1];
  if (status === 0 && kind) {
    const { assumes } = JSON.parse((await search('explore', '--format', 'json')).stdout);
    assert.ok(assumes.map((it) => it.kind).includes(kind), stdout);
  } else {
    const allowed = kind || marks.includes('refused') ? [1, 2, 3] : [1];
    assert.ok(allowed.includes(status), `exit ${status}\n${stdout}${stderr}`);
    // A condition must hold, and not merely throw.
    if (status === 1 && exitCode) assert.match(stdout, new RegExp(`\\b${exitCode}\\b`));
  }

  if (marks.includes('sometimes')) return;
  if (!node.binary) return t.skip(node.needed.skip);
  const real = await run(node.binary, [name], cwd);
  if (exitCode) assert.equal(real.status, exitCode, real.stderr);
  else assert.notEqual(real.status, 0);
}

test("a script's own error is not taken for V8's wording", needsQuickJs, async () => {
  const cwd = folderWith({ 'app.js': `() => new TypeError(name + ' is not iterable');` });
  const { stdout } = await run(program, ['check', '--host', 'node', 'app.js'], cwd);
  assert.match(stdout, /^ok /);
  assert.doesNotMatch(stdout, /QuickJS/);
});

describe('what fails on Node', { ...needsQuickJs, concurrency: 4 }, () => {
  for (const each of all) test(each.title, (t) => judge(t, each));
});
