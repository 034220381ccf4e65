// The npm package, installed into other projects as its users install it.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { before, describe, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { folderWith, needsCommand, printed, root } = require('../harness/evsim');
const { needsPlayground } = require('../harness/wasm');

const MOST_PACKED = 1500000;

const PROJECT = {
  'package.json': '{ "name": "shop", "private": true }',
  'race.evl': `host node
    setTimeout(0) { log "timeout" }
    setImmediate { log "immediate" }
    expect "timeout" before "immediate"`,
  'race.js': `setTimeout(() => console.log('timeout'), 5);
    require('node:stream').Readable.from(['chunk']).on('data', console.log);`,
  'counter.cjs': `module.exports = (isRepaired) => async (io) => {
      let count = 0;
      const db = io.wrap({ get: async () => count, put: async (value) => { count = value; } });
      const add = async () => db.put((await db.get()) + 1);
      await (isRepaired ? add().then(add) : Promise.all([add(), add()]));
      require('node:assert').strictEqual(count, 2);
    };`,
  'repaired.test.cjs': `const { everyOrder } = require('evsim');
    require('node:test')('both count', () => everyOrder(require('./counter.cjs')(true)));`,
  'racy.test.mjs': `import test from 'node:test';
    import { everyOrder } from 'evsim';
    import counter from './counter.cjs';
    test('both count', () => everyOrder(counter(false)));`,
  'default.mjs': `import evsim, { everyOrder } from 'evsim';
    console.log(evsim.everyOrder === everyOrder);`,
  'typed.mts': `import evsim, { everyOrder } from 'evsim';
    const same: typeof everyOrder = evsim.everyOrder;
    const { complete }: { complete: boolean } = await everyOrder(async (io) => {
      const db = io.wrap({ get: async () => 1 });
      // @ts-expect-error The wrapped object keeps its type.
      const text: string = await db.get();
    });`,
};

/** What a command prints, which must exit with `status`. */
function run(folder, [command, ...args], status = 0) {
  // Without these, a test runner or an npm that started this suite would steer the command.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_TEST_CONTEXT|EVSIM_BUILD|GIT_.*|npm_config_local_prefix)$/.test(name),
  );
  const options = { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 24 };
  const result = spawnSync(command, args, { ...options, env: Object.fromEntries(inherited) });
  assert.equal(
    result.status,
    status,
    `${command} ${args.join(' ')}\n${result.stdout}${result.stderr}`,
  );
  return result.stdout;
}

function pack() {
  const folder = folderWith();
  const [{ filename }] = JSON.parse(
    run(root, ['npm', 'pack', '--json', '--pack-destination', folder]),
  );
  return path.join(folder, filename);
}

/** A repository of the sources as they are now, with nothing that was generated. */
function commit() {
  const folder = folderWith();
  const skipped = ['.git', 'build', 'node_modules', 'autom4te.cache'].map((name) =>
    path.join(root, name),
  );
  fs.cpSync(root, folder, { recursive: true, filter: (file) => !skipped.includes(file) });
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=', '-c', 'commit.gpgsign=false'];
  for (const words of ['init -q', 'add -A', 'commit -qm sources'])
    run(folder, [...git, ...words.split(' ')]);
  assert.equal(run(folder, ['git', 'ls-files', 'npm/dist']), '');
  return `git+${pathToFileURL(folder)}`;
}

const skip = needsPlayground().skip || needsCommand('npm').skip || needsCommand('git').skip;

test('with nothing to fetch a compiler, the build stops and says what to do', () => {
  const bin = folderWith();
  for (const name of ['cat', 'dirname', 'mkdir'])
    fs.symlinkSync(run(root, ['sh', '-c', `command -v ${name}`]).trim(), path.join(bin, name));
  const bash = run(root, ['sh', '-c', 'command -v bash']).trim();
  const options = { env: { PATH: bin, HOME: folderWith() }, encoding: 'utf8' };
  const { status, stderr } = spawnSync(bash, [path.join(root, 'tools/dev/wasm.sh')], options);
  assert.equal(status, 77, stderr);
  assert.match(stderr, /no micromamba, mamba or conda on PATH[^]*from a tarball/);
});

for (const [name, makeSource, flags] of [
  ['from its tarball', pack, ['--offline', '--ignore-scripts']],
  ['from a git URL', commit, ['--prefer-offline']],
]) {
  describe(name, { skip }, () => {
    const project = folderWith(PROJECT);
    const evsim = (args, status) =>
      run(project, ['npx', '--offline', '--no', '--', 'evsim', ...args], status);
    let source;
    before(() => {
      source = makeSource();
      run(project, ['npm', 'install', '--no-audit', '--no-fund', ...flags, source]);
    });

    test('it comes alone, with no install script, as the same version', () => {
      const { packages } = JSON.parse(fs.readFileSync(path.join(project, 'package-lock.json')));
      assert.deepEqual(Object.keys(packages), ['', 'node_modules/evsim']);
      const { hasInstallScript, version } = packages['node_modules/evsim'];
      assert.equal(hasInstallScript, undefined);
      for (const said of [evsim(['--version']), printed(['--version'])])
        assert.equal(said.split('\n')[0], `evsim ${version}`);
    });

    test('it checks a scenario', () => {
      assert.match(evsim(['check', 'race.evl'], 1), /--schedule v1-node-/);
    });

    test('it runs a script on real Node', () => {
      assert.equal(evsim(['run', 'race.js']), 'chunk\ntimeout\n');
    });

    test('everyOrder finds a race, and passes its repair', () => {
      assert.match(run(project, [process.execPath, '--test', 'racy.test.mjs'], 1), /schedule/);
      assert.match(run(project, [process.execPath, '--test', 'repaired.test.cjs']), /pass 1/);
    });

    test('it has the default export that its types allow', () => {
      assert.equal(run(project, [process.execPath, 'default.mjs']), 'true\n');
    });

    test('it writes the playground, with the licences of all that is in it', () => {
      evsim(['playground', '-o', 'page.html']);
      const page = fs.readFileSync(path.join(project, 'page.html'), 'utf8');
      assert.match(page, /<script id="engine".*>\nH4sI/);
      for (const name of ['@codemirror/view', 'Emscripten', 'musl', 'xxHash'])
        assert.match(page, new RegExp(`==== ${name}[ \\d.]* ====\\n[^=]*(==+[^=]*)?Copyright`));
    });

    if (makeSource !== pack) return;

    test('it is small', () => {
      assert.ok(fs.statSync(source).size < MOST_PACKED, `${fs.statSync(source).size} bytes`);
    });

    test('its types are found', () => {
      const tsc = path.join(root, 'node_modules/.bin/tsc');
      run(project, [
        tsc,
        '--noEmit',
        '--strict',
        '--module',
        'node16',
        '--target',
        'es2022',
        'typed.mts',
      ]);
    });
  });
}
