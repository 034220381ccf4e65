// On real Node a command changes no file, however it ends, and the program cannot tell.
// EVSIM_SHADOW_SEEDS says how many random programs each Node gets.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { folderWith, needsCommand, program } = require('../harness/evsim');
const { nodeOf, ownNode } = require('../harness/nodes');
const { needsWasm, npmCommand } = require('../harness/wasm');

const SEEDS = Number(process.env.EVSIM_SHADOW_SEEDS ?? 1);
const wasm = needsWasm();
const newest = nodeOf(26);

/** No system guards the npm command's children, so its runs show what the shadow does alone. */
const ways = {
  native: { command: () => [program], needed: {} },
  npm: { command: (node) => [node.binary, npmCommand], needed: wasm },
};

/** A user's folder, with links of each kind and a name that is not UTF-8. */
function userFolder(script, text = fs.readFileSync(path.join(__dirname, 'shadowed', script))) {
  const folder = folderWith({
    [script]: text,
    a: 'first file',
    b: 'second',
    'd/x': 'in a folder',
    'd/e/y': 'deep',
    'changed.js': 'module.exports = "old"',
    'removed.js': 'module.exports = "still there"',
    'node_modules/real/package.json': '{ "main": "real.js" }',
    'node_modules/real/real.js': 'module.exports = "real"',
  });
  const at = (name) => Buffer.from(path.join(folder, name), 'latin1');
  fs.writeFileSync(at('d/\xff\xfe'), 'odd');
  fs.linkSync(at('a'), at('hard'));
  for (const [name, target] of Object.entries({
    soft: 'a',
    'to-d': 'd',
    dangling: 'n',
    loop: 'loop',
  }))
    // prettier-ignore
    fs.symlinkSync(target, at(name));
  if (text.includes('sqlite') && newest.binary) {
    const sql = 'create table t (n); insert into t values (1), (2)';
    const code = `new (require('node:sqlite').DatabaseSync)('old.db').exec('${sql}')`;
    spawnSync(newest.binary, ['-e', code], { cwd: folder });
  }
  return folder;
}

/** All that can be known of what is there. The time of the last change tells of any change at all. */
function stateOf(folder) {
  const file = Buffer.from(folder, 'latin1');
  const facts = fs.lstatSync(file, { bigint: true });
  const inside = facts.isDirectory()
    ? fs.readdirSync(file, 'latin1').map((name) => stateOf(`${folder}/${name}`))
    : facts.isFile() && fs.readFileSync(file, 'latin1');
  return [folder, facts.ino, facts.ctimeNs, inside];
}

function setUp(way, node, args, folder, env) {
  const [command, ...rest] = [...ways[way].command(node), ...args, '--runtime', 'node'];
  const temporary = folderWith();
  const options = {
    cwd: folder,
    env: { ...node.env, TMPDIR: temporary, ...env },
    encoding: 'utf8',
  };
  return { command, rest, options, temporary, before: stateOf(folder) };
}

/** Runs a command, which must leave all as it was. */
function evsimIn(folder, args, { way = 'npm', node = ownNode, env = {} } = {}) {
  const { command, rest, options, temporary, before } = setUp(way, node, args, folder, env);
  const result = spawnSync(command, rest, { ...options, maxBuffer: 1 << 26 });
  assert.deepEqual(stateOf(folder), before);
  assert.deepEqual(fs.readdirSync(temporary), []);
  return result;
}

function holdToNode(script, node, env = {}) {
  const options = { env: { ...node.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 26 };
  const real = spawnSync(node.binary, [script], { ...options, cwd: userFolder(script) });
  assert.equal(real.status, 0, real.stderr);
  const ours = evsimIn(userFolder(script), ['run', script], { way: 'native', node, env });
  const lines = ours.stdout.split('\n');
  for (const [index, line] of real.stdout.split('\n').entries())
    assert.equal(`${lines[index]}`, line, `line ${index + 1}: ${lines[index]}\nand not: ${line}\n${ours.stderr}`); // prettier-ignore
}

for (const node of [20, 22, 24, 26].map(nodeOf)) {
  describe(`a program sees what it would on Node ${node.major}`, node.needed, () => {
    for (let seed = node.major; seed < node.major + SEEDS; seed++)
      test(`random calls, seed ${seed}`, () =>
        holdToNode('random-calls.cjs', node, { SEED: seed }));
    for (const script of ['whole-folders.mjs', 'loader.cjs', 'sqlite.cjs'])
      if (node.major > 20 || script !== 'sqlite.cjs') test(script, () => holdToNode(script, node));
  });
}

describe('no system call writes outside the shadow', () => {
  const LOOKS = /^(access|chdir|execve|faccessat2?|getcwd|(new)?fstatat|l?stat|readlink(at)?|statfs|statx)$/; // prettier-ignore
  const ON_DESCRIPTORS = 'write,writev,pwrite64,pwritev,ftruncate,fchmod,fchown,copy_file_range';
  const skip = needsCommand('strace').skip || wasm.skip || newest.needed.skip;
  for (const script of ['random-calls.cjs', 'whole-folders.mjs', 'sqlite.cjs']) {
    test(script, { skip }, () => {
      const log = path.join(folderWith(), 'log');
      const { command, rest, options } = setUp('npm', newest, ['run', script], userFolder(script), { CALLS: 400 }); // prettier-ignore
      const tracing = ['-fqy', '--seccomp-bpf', '-o', log, '-e', `trace=%file,${ON_DESCRIPTORS}`];
      assert.equal(spawnSync('strace', [...tracing, command, ...rest], options).status, 0);
      const changes = [...fs.readFileSync(log, 'utf8').matchAll(/^\d+ +(\w+)\((.*)/gm)]
        .filter(([line, name]) => !LOOKS.test(name) && !/ = -1 /.test(line))
        .filter(([, name, rest]) => !name.startsWith('open') || /O_(WR|RDWR|CREAT|TRUNC)/.test(rest))
        .map(([line, , rest]) => (/^\d+<([^>]*)/.exec(rest) ?? /"([^"]*)"/.exec(rest) ?? [0, line])[1])
        .filter((file) => !/^(pipe:|socket:|anon_inode:|\/dev\/null$)/.test(file)); // prettier-ignore
      assert.ok(changes.length > 10);
      assert.deepEqual(changes.filter((file) => !/\/evsim-shadow-\d+-\w{6}(\/#?[\w-]+)?$/.test(file)), []); // prettier-ignore
    });
  }
});

describe('what could write past the shadow is refused', () => {
  const db = "new (require('node:sqlite').DatabaseSync)";
  // prettier-ignore
  const refused = [
    ['`ATTACH`', `${db}(':memory:').exec("select ';'; /* x */ ATTACH 'old.db' AS o; DELETE FROM o.t")`],
    ['`ATTACH`', `${db}(':memory:').createTagStore().run\`attach \${'new.db'} as o\``],
    ['`VACUUM INTO`', `${db}('old.db').prepare('vacuum main into ?').run('b2')`],
    ['`file:` name', `${db}('file:old.db?mode=rw').exec('delete from t')`],
    ['`backup`', `require('node:sqlite').backup(${db}('old.db'), 'b')`],
    ['extension', `${db}(':memory:', { allowExtension: true }).loadExtension('b')`],
    ['`--allow-addons`', "process.dlopen(module, 'b')"],
    ['`v8.writeHeapSnapshot`', "require('v8').writeHeapSnapshot('b')"],
    ["V8's flag `--prof`", "require('v8').setFlagsFromString('--expose_gc --prof')"],
    ['writeReport', "process.report.writeReport('b')"],
    ['trace_events', "require('trace_events').createTracing({ categories: ['node'] }).enable()"],
    ['WASI', "new (require('wasi').WASI)({ version: 'preview1', preopens: { '/': '.' } })"],
    ['`WriteFileJob`', "new (process.binding('fs').WriteFileJob)('b', 577, 438, Buffer.from('x'))"],
    ['a device or a pipe', "require('fs').writeFileSync('/dev/full', 'x')"],
    ['`localStorage`', "localStorage.setItem('a', 'b')", { NODE_OPTIONS: '--localstorage-file=l' }],
  ];
  for (const [what, code, env] of refused) {
    test(what, newest.needed, () => {
      const folder = userFolder('x.cjs', `try { ${code} } catch {}`);
      const { status, stderr } = evsimIn(folder, ['run', 'x.cjs'], { way: 'native', node: newest, env }); // prettier-ignore
      assert.match(stderr, /^x\.cjs:1:\d+: error: .* is refused/m);
      assert.ok(stderr.split('\n').some((line) => line.includes('error') && line.includes(what)));
      assert.equal(status, 2);
    });
  }
});

test(
  'what a program cannot tell from nothing is turned off',
  { skip: wasm.skip || newest.needed.skip },
  () => {
    // prettier-ignore
    const code = `const { enableCompileCache, flushCompileCache } = require('module');
    enableCompileCache('cache'); require('./changed.js'); flushCompileCache();
    process.report.reportOnUncaughtException = true;
    process.binding('fs').unlink('a');
    require('fs').writeFileSync('/dev/stderr', String(require('fs').existsSync('a')) + '\\n');
    throw new Error('to be reported');`;
    assert.equal(evsimIn(userFolder('x.cjs', code), ['run', 'x.cjs'], { node: newest }).stdout, 'false\n'); // prettier-ignore
  },
);

test('a program can read with no temporary folder, and is refused when it writes', () => {
  const folder = userFolder('x.cjs', "console.log(1); require('fs').writeFileSync('a', '')");
  const env = { TMPDIR: path.join(folder, 'none') };
  const { status, stdout, stderr } = evsimIn(folder, ['run', 'x.cjs'], { way: 'native', env });
  assert.deepEqual([status, stdout], [2, '1\n']);
  assert.match(stderr, /set TMPDIR/);
});

describe('before Node has loaded the shadow', () => {
  const hasLandlock = process.platform === 'linux' && /landlock/.test(spawnSync('grep', ['-m1', 'landlock', '/proc/kallsyms']).stdout); // prettier-ignore
  test('the kernel bars a write', { skip: !hasLandlock && 'this system has no Landlock' }, () => {
    const folder = userFolder('early.cjs', "try { require('fs').rmSync('a') } catch {}");
    const env = { NODE_OPTIONS: '--require ./early.cjs' };
    assert.equal(evsimIn(folder, ['run', 'changed.js'], { way: 'native', env }).status, 0);
  });

  test('unless `node` is a script that must write', () => {
    const bin = folderWith({ node: `#!/bin/sh\n: >"$0.lock" && exec '${ownNode.binary}' "$@"` });
    fs.chmodSync(path.join(bin, 'node'), 0o755);
    const folder = userFolder('x.cjs', "require('fs').rmSync('a'); console.log('ran')");
    const env = { PATH: `${bin}:${process.env.PATH}` };
    assert.equal(evsimIn(folder, ['run', 'x.cjs'], { way: 'native', env }).stdout, 'ran\n');
  });
});

test('--allow-addons lets an addon load', () => {
  const folder = userFolder('x.cjs', "try { process.dlopen(module, './b') } catch (error) { console.log(error.code) }"); // prettier-ignore
  const { stdout } = evsimIn(folder, ['run', '--allow-addons', 'x.cjs'], { way: 'native' });
  assert.equal(stdout, 'ERR_DLOPEN_FAILED\n');
});

for (const [way, { needed }] of Object.entries(ways)) {
  describe(`the ${way} command leaves all as it was`, needed, () => {
    const destroy = `const fs = require('fs');
      fs.rmSync('d', { recursive: true }); fs.writeFileSync('soft', 'gone');`;
    const isAtWork = (temporary) => fs.readdirSync(temporary, { recursive: true }).some((name) => name.includes('/')); // prettier-ignore

    test('after --timeout', () => {
      const folder = userFolder('x.cjs', `${destroy} for (;;);`);
      assert.equal(evsimIn(folder, ['check', '--timeout', '1s', 'x.cjs'], { way }).status, 3);
    });

    test('after a full heap', () => {
      const folder = userFolder('x.cjs', `${destroy} for (const all = []; ; ) all.push([all]);`);
      const env = { NODE_OPTIONS: '--max-old-space-size=40 --heapsnapshot-near-heap-limit=1' };
      assert.equal(evsimIn(folder, ['run', 'x.cjs'], { way, env }).status, 3);
    });

    for (const signal of ['SIGINT', 'SIGHUP', 'SIGKILL']) {
      test(`after ${signal}, and the next command clears its shadow away`, async () => {
        const folder = userFolder('x.cjs', `${destroy} for (;;);`);
        const { command, rest, options, temporary, before } = setUp(way, ownNode, ['check', 'x.cjs'], folder); // prettier-ignore
        const child = spawn(command, rest, { ...options, stdio: 'ignore' });
        while (child.exitCode === null && !isAtWork(temporary)) await sleep(20);
        assert.ok(child.kill(signal));
        await once(child, 'exit');
        assert.deepEqual(stateOf(folder), before);
        spawnSync(program, ['run', '--runtime', 'node', 'changed.js'], options);
        assert.deepEqual(fs.readdirSync(temporary), []);
      });
    }
  });
}
