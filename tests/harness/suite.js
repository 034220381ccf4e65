// For the suites of `evsim test`: a project with a runner, and the command run in it.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { folderWith, root } = require('./evsim');
const { ownNode } = require('./nodes');
const { SHELL_ENV } = require('./project');
const { needsWasm, npmCommand } = require('./wasm');

const RUNNERS = 'tests/npm/runners/node_modules';
const missing = ['node_modules/vitest', RUNNERS].find(
  (name) => !fs.existsSync(path.join(root, name)),
);
const needsRunners = {
  skip: needsWasm().skip || (missing && `${missing} is missing; run ./dev setup`),
};

/** A folder with those files, and with links to packages, given by their names there and here. */
function projectWith(files, packages = {}) {
  const folder = folderWith(files);
  fs.mkdirSync(path.join(folder, 'node_modules/.bin'), { recursive: true });
  for (const [name, from] of Object.entries(packages)) {
    const home = path.join(root, from);
    fs.symlinkSync(home, path.join(folder, 'node_modules', name));
    const { bin } = require(`${home}/package.json`);
    fs.symlinkSync(path.join(home, bin[name] ?? bin), path.join(folder, 'node_modules/.bin', name));
  }
  return folder;
}

const envFor = (node) => ({ ...SHELL_ENV, PATH: node.env.PATH, CI: undefined });

function evsimTest(folder, args, node = ownNode) {
  const options = { cwd: folder, env: envFor(node), encoding: 'utf8', timeout: 600000 };
  return spawnSync(node.binary, [npmCommand, 'test', ...args], options);
}

/** The report's tests, and the exit status. */
function verdictsIn(folder, args, node) {
  const { status, stdout, stderr } = evsimTest(folder, ['--format', 'json', ...args], node);
  if (!stdout.startsWith('{')) throw new Error(`exit ${status}\n${stdout}${stderr}`);
  return { status, tests: JSON.parse(stdout).tests };
}

module.exports = { RUNNERS, envFor, evsimTest, needsRunners, projectWith, verdictsIn };
