// Tests a page of the docs: runs the commands of its ```console blocks in a folder, and applies its
// ```diff blocks to the files there. docs.test.js says how output is compared.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { needsQuickJs, root } = require('./evsim');
const { SHELL_ENV } = require('./project');

const COMMAND = /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm;
const BLOCK = /(?<=^```(console|diff)\n)[^]*?(?=^```$)/gm;

/** Returns a function that runs one command after another, with `$?` carried over. */
function openShell(folder) {
  const env = { ...SHELL_ENV, PATH: `${folder}/build:${process.env.PATH}` };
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

/** Its first line names the file, and `@@` parts its hunks. */
function applyDiff(folder, diff) {
  const [heading, ...hunks] = diff.split(/^@@\n/m);
  const file = path.join(folder, heading.replace('--- ', '').trim());
  let text = fs.readFileSync(file, 'utf8');
  for (const hunk of hunks) {
    const [before, after] = [/^\+.*\n|^./gm, /^-.*\n|^./gm].map((cut) => hunk.replace(cut, ''));
    assert.equal(text.split(before).length, 2, `${file} must have these lines once:\n${before}`);
    text = text.replace(before, () => after);
  }
  fs.writeFileSync(file, text);
  return diff;
}

function testPage(page, folder) {
  const file = path.join(root, page);
  const run = openShell(folder);
  const text = fs.readFileSync(file, 'utf8');

  const testCommand = (whole, command, shown) => {
    const created = /^cat ([\w.-]+)$/.exec(command)?.[1];
    if (created && !fs.existsSync(path.join(folder, created)))
      fs.writeFileSync(path.join(folder, created), `${tidy(shown)}\n`);
    const printed = run(command);
    const holds = fits(shown, printed);
    const skip = !holds && printed.includes('QuickJS') && needsQuickJs.skip;
    const update = !holds && !skip && process.env.EVSIM_UPDATE === '1';
    test(`${page}: ${command}`, { skip }, () => {
      if (!holds && !update) assert.equal(tidy(printed), tidy(shown));
    });
    return update ? `$ ${command}\n${printed}` : whole;
  };

  const updated = text.replace(BLOCK, (block, kind) =>
    kind === 'diff' ? applyDiff(folder, block) : block.replace(COMMAND, testCommand),
  );
  if (updated !== text) fs.writeFileSync(file, updated);
}

module.exports = { fits, testPage };
