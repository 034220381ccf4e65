// What the suites written in JavaScript share.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '../..');
const program = path.resolve(process.env.EVSIM ?? path.join(root, 'build/evsim'));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

const evsim = (args, input = '', options = {}) =>
  spawnSync(program, args, { input, encoding: 'utf8', maxBuffer: 1 << 28, ...options });

/** What a command prints, which must exit with `status`. */
function printed(args, input, status = 0) {
  const result = evsim(args, input);
  if (result.status === status) return result.stdout;
  throw new Error(
    `evsim ${args.join(' ')}: exit ${result.status}\n${result.stdout}${result.stderr}`,
  );
}

/** A new folder that holds the files, given as names and contents. */
function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, 'files-'));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

const fileWith = (name, contents) => path.join(folderWith({ [name]: contents }), name);

/** The .evl files in a folder of the source tree and below it. */
function scenariosIn(folder) {
  return fs.readdirSync(path.resolve(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = path.resolve(root, folder, entry.name);
    return entry.isDirectory() ? scenariosIn(name) : name.endsWith('.evl') ? [name] : [];
  });
}

const lines = (list) => list.map((line) => `${line}\n`).join('');

// Options for `test`, which skip it if something is missing.
const needsQuickJs = {
  skip: /without QuickJS/.test(evsim(['--version']).stdout) && 'built without QuickJS',
};
const needsPackage = (name) => ({
  skip:
    !fs.existsSync(path.join(root, 'node_modules', name)) &&
    `${name} is not installed; run ./dev setup`,
});
const needsCommand = (name) => ({
  skip:
    spawnSync('sh', ['-c', `command -v ${name}`]).status !== 0 &&
    `${name} is not installed; run ./dev setup`,
});

module.exports = {
  evsim,
  fileWith,
  folderWith,
  lines,
  needsCommand,
  needsPackage,
  needsQuickJs,
  printed,
  program,
  root,
  scenariosIn,
};
