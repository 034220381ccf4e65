// A user's project, with evsim installed in it from this checkout.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { folderWith, root } = require('./evsim');

/** As in a shell, and not in a test. */
const SHELL_ENV = { ...process.env, NO_COLOR: '1', NODE_TEST_CONTEXT: undefined };

/** A copy of a folder of the source tree, whose other packages are links to those in `owner`. */
function projectFrom(source, packages, owner = '.') {
  const folder = folderWith();
  const copy = (from, to) =>
    fs.cpSync(path.join(root, from), path.join(folder, to), { recursive: true });
  copy(source, '.');
  // Runners treat a linked package as the project's own source.
  for (const name of ['package.json', 'npm', 'src/runtime'])
    copy(name, `node_modules/evsim/${name}`);
  for (const name of packages)
    fs.symlinkSync(
      path.join(root, owner, 'node_modules', name),
      path.join(folder, 'node_modules', name),
    );
  return folder;
}

/** Runs Node, which must end by itself. */
function runIn(folder, args, node = process.execPath) {
  const result = spawnSync(node, args, {
    cwd: folder,
    env: SHELL_ENV,
    encoding: 'utf8',
    timeout: 300000,
  });
  if (result.error) throw new Error(`${result.error}\n${result.stdout}${result.stderr}`);
  return result;
}

module.exports = { SHELL_ENV, projectFrom, runIn };
