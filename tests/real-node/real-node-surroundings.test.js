// What a program on real Node has of the machine: the times of files, memory, and the environment.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { evsim, folderWith } = require('../harness/evsim');
const { nodeOf, ownNode } = require('../harness/nodes');
const { needsWasm, npmCommand } = require('../harness/wasm');

const HOUR = 3600e3;
const PRELUDE = `const assert = require('assert'), fs = require('fs'), fsp = fs.promises;
  const sleep = require('timers/promises').setTimeout;
  const age = (file, time = 'mtime') => Date.now() - fs.statSync(file)[time + 'Ms'];`;

function call(args, source, { node = ownNode, env = {}, files = {}, isNpm = false } = {}) {
  const cwd = folderWith({ 'a.cjs': `${PRELUDE}\n(async () => {${source}})()`, old: '', ...files });
  fs.utimesSync(path.join(cwd, 'old'), new Date(), new Date(Date.now() - HOUR));
  const options = { cwd, env: { ...node.env, ...env }, encoding: 'utf8' };
  const all = [...args, '--runtime', 'node', Object.keys(files)[0] ?? 'a.cjs'];
  const { status, stdout, stderr } = isNpm
    ? spawnSync(node.binary, [npmCommand, ...all], options)
    : evsim(all, '', options);
  return { status, stdout, said: stdout + stderr };
}

describe('the times of files', () => {
  for (const node of [ownNode, nodeOf(26)]) {
    test(`follow the virtual clock on Node ${node.major}`, node.needed, () => {
      const source = `
        const ages = (file) => console.log(file, ['birthtime', 'mtime', 'ctime'].map((it) => Math.round(age(file, it))).join());
        fs.mkdirSync('d/e', { recursive: true });
        await sleep(1000); fs.writeFileSync('d/a', '');
        await sleep(1000); fs.appendFileSync('d/a', 'x');
        await sleep(1000); fs.chmodSync('d/a', 0o600); fs.closeSync(fs.openSync('d/a', 'a'));
        await sleep(1000); fs.cpSync('d', 'copy', { recursive: true, preserveTimestamps: true });
        await sleep(1000);
        ['d', 'd/e', 'd/a', 'copy/a'].forEach(ages);
        const [plain, big] = [false, true].map((bigint) => fs.lstatSync('d/a', { bigint }));
        console.log(plain.mtime.toISOString(), big.mtimeNs, /Getter/.test(require('util').inspect(big)));
        fs.utimesSync('d/a', 5, 7);
        console.log(fs.statSync('d/a').mtimeMs, Math.round(age('old') / ${HOUR}));
        const seen = [1, 2].map(() => (fs.writeFileSync('b', ''), fs.statSync('b').mtimeMs));
        console.log(seen[0] < seen[1]);`;
      assert.deepEqual(call(['run'], source, { node }).said.split('\n'), [
        ...[
          'd 5000,4000,4000',
          'd/e 5000,5000,5000',
          'd/a 4000,3000,2000',
          'copy/a 1000,3000,1000',
        ],
        ...['2025-01-01T00:00:02.000Z 1735689602000000000n false', '7000 1', 'true', ''],
      ]);
    });
  }

  test('a lock goes stale', () => {
    const source =
      "fs.writeFileSync('lock', ''); await sleep(100); assert(age('lock') < 50, 'stale')";
    const { status, said } = call(['check'], source);
    assert.equal(status, 1, said);
    assert.match(said, /stale/);
  });

  test('a search varies when a write was made', () => {
    const source = `const start = Date.now(); await fsp.mkdir('d'); await sleep(500);
      assert.notEqual(fs.statSync('d').mtimeMs - start, 3, 'at that moment')`;
    const { status, said } = call(['check'], source);
    assert.equal(status, 1, said);
    assert.match(said, /at that moment/);
  });

  test('cost a search nothing until one is looked at', () => {
    const source =
      "await fsp.mkdir('d'); console.log((await fsp.stat('d')).isDirectory(), fs.statSync('old').size)";
    const { said } = call(['explore', '--format', 'json', '--max-states', '30'], source);
    assert.equal(JSON.parse(said).complete, true, said);
    assert.doesNotMatch(said, /sampled/);
  });

  test('that were there are the same in each run', () => {
    const source = "fs.renameSync('old', 'new'); console.log(fs.statSync('new').mtimeMs); setTimeout(() => {}); setImmediate(() => {})"; // prettier-ignore
    const { status, said } = call(['check'], source);
    assert.equal(status, 0, said);
  });
});

test("Node's own functions of `fs` meet a script's replacements", () => {
  const source = `fs.writeFile = () => console.log('writeFile'); fs.appendFile('x', '', () => {});
    fs.writeSync = () => (console.log('writeSync'), 1); fsp.stat('y').catch(() => {}); fs.writeFileSync('y', Buffer.from('y'))`;
  assert.equal(call(['run'], source).said, 'writeFile\nwriteSync\n');
});

describe('--max-memory', () => {
  const limit = ['run', '--max-memory', '40M'];
  const hoards = {
    buffers: 'for (const all = []; all.length < 9; await sleep(1)) all.push(new ArrayBuffer(1e7))',
    'the heap':
      'for (const all = []; all.length < 9; await sleep(1)) all.push(Array(1e6).fill(0.5))',
    'a callback that exits': 'globalThis.all = new ArrayBuffer(9e7); process.exit(0)',
    'a callback that never returns': 'for (const all = []; ; ) if (all.length < 40) all.push(Buffer.alloc(1e7, 1))', // prettier-ignore
  };
  for (const [name, source] of Object.entries(hoards)) {
    for (const isNpm of name.includes('never') ? [false, true] : [false]) {
      test(`bounds ${name}${isNpm ? ', from npm' : ''}`, isNpm ? needsWasm() : {}, () => {
        const { status, said } = call(limit, source, { isNpm });
        assert.equal(status, 3, said);
        assert.match(said, /--max-memory/);
      });
    }
  }

  test('does not count garbage', () => {
    const source = 'for (let i = 0; i < 20; i++, await sleep(1)) new ArrayBuffer(3e7)';
    assert.deepEqual(call(limit, source).status, 0);
  });
});

describe('secrets', () => {
  const secret = 'sk/live+4f9a1c77e2b0d35a';
  const env = { SHOP_API_TOKEN: secret, DATABASE_URL: 'postgres://me:pw9q@db/x', KEY_FILE: 'keys.txt' }; // prettier-ignore
  const source = `const { SHOP_API_TOKEN: token, DATABASE_URL: url, KEY_FILE: file } = process.env;
    process.env.lateSecret = ['from', 'dotenv'].join('-');
    console.log(token, url, file, process.env.lateSecret, btoa(token));
    console.log(require('util').inspect(token, { maxStringLength: 15 }));
    await fetch('https://shop.test/?key=' + encodeURIComponent(token));
    assert.equal(token, 'other')`;

  for (const args of ['trace', 'trace --format html', 'explore --format json', 'check']) {
    test(`are masked by ${args}`, () => {
      const { said } = call(args.split(' '), source, { env });
      assert.doesNotMatch(said, /4f9a1c7|pw9q|from-dotenv|c2svbGl2ZS/);
      assert.match(said, /\[masked SHOP_API_TOKEN\]/);
      if (args !== 'check') assert.match(said, /me:\[masked DATABASE_URL\]@db\/x keys\.txt/);
    });
  }

  test('are printed by run', () => {
    assert.ok(call(['run'], source, { env }).stdout.startsWith(secret));
  });

  test('are not hidden from a claim that names one', () => {
    const files = { 'a.evl': `script "a.cjs"\nexpect never "${secret}"\n` };
    const { status, said } = call(['check'], 'console.log(process.env.SHOP_API_TOKEN)', { env, files }); // prettier-ignore
    assert.equal(status, 1, said);
  });
});
