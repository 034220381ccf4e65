// What `check --runtime node` says of programs that a simulation could wrongly pass.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { evsim, folderWith } = require('../harness/evsim');
const { ownNode } = require('../harness/nodes');

const PRELUDE = "const assert = require('assert'), fs = require('fs'), crypto = require('crypto');";

/** The source is line 2 of a.cjs. */
function check(source, { options = [], files = {}, entry = 'a.cjs' } = {}) {
  const cwd = folderWith({ 'a.cjs': `${PRELUDE}\n${source}\n`, ...files });
  const args = ['check', '--runtime', 'node', ...options, entry];
  const { status, stdout, stderr } = evsim(args, '', { cwd, env: ownNode.env });
  return { status, said: stdout + stderr, cwd };
}

function each(status, cases) {
  for (const [name, [source, pattern, setting]] of Object.entries(cases)) {
    test(name, () => {
      const result = check(source, setting);
      assert.equal(result.status, status, result.said);
      assert.match(result.said, pattern);
    });
  }
}

const scenario = (lines) => ({ entry: 'a.evl', files: { 'a.evl': `script "a.cjs"\n${lines}\n` } });
const race = (start) => `let isDone; ${start}; setTimeout(() => assert(isDone, 'late'), 50)`;

describe('it fails', () =>
  each(1, {
    'process.abort': ["process.on('exit', () => (process.exitCode = 0)); process.abort()", /134/],
    'a signal to itself': ['process.kill(process.pid)', /143/],
    'an assertion that is caught': ["Promise.resolve().then(() => assert.equal(1, 2)).catch(() => {})", /a\.cjs:2:.*1 == 2/],
    'console.assert': ["console.assert(false, 'no')", /a\.cjs:2:.*no/],
    'an error of the pool, at the line that asked': ["fs.promises.readFile('none')", /a\.cjs:2:.*ENOENT/],
    'a test that never ends': ["require('node:test')('stuck', () => new Promise(() => {}))", /a\.cjs:2:.*the test "stuck" fails/],
    'a relative URL': ["fetch('/items')", /Failed to parse URL/],
    'a relative URL that no line answers': ["fetch('/b')", /Failed to parse/, scenario('network "/a" ""')],
    'a timer that may fire before its time by performance.now': [
      "const start = performance.now(); setTimeout(() => assert(performance.now() - start >= 10, 'early'), 10)",
      /early[^]*performance\.now/,
    ],
    'a slow zlib': [race("require('zlib').gzip('a', () => (isDone = true))"), /late[^]*zlib/],
    'a slow digest': [
      race("crypto.webcrypto.subtle.digest('SHA-1', Buffer.alloc(1)).then(() => (isDone = true))"),
      /late[^]*crypto/,
    ],
    'a key that takes over a second': [
      "let key; crypto.pbkdf2('a', 'b', 1, 1, 'sha1', (_, k) => (key = k)); setTimeout(() => assert(key), 1000)",
      /pbkdf2/,
    ],
    'a read before a stream has written': [
      "fs.createWriteStream('x').end('a'); setTimeout(() => assert.equal(fs.readFileSync('x', 'utf8'), 'a'), 50)",
      /a\.cjs:2/,
    ],
    'a write before its folder is made, though an earlier run made it': [
      "fs.mkdir('d', { recursive: true }, () => {}); fs.writeFile('d/x', '', assert.ifError)",
      /ENOENT/,
    ],
    'a read of a file that a write has emptied': [
      "fs.writeFile('x', '[]', () => {}); JSON.parse(fs.readFileSync('x', 'utf8'))",
      /JSON/,
      { files: { x: '{}' } },
    ],
    'the same through a link': [
      "fs.symlinkSync('x', 'y'); fs.writeFile('x', '[]', () => {}); JSON.parse(fs.readFileSync('y', 'utf8'))",
      /JSON/,
      { files: { x: '{}' } },
    ],
    'a buffer that changes while it is written': [
      "const bytes = Buffer.from('a'); fs.write(fs.openSync('x', 'w'), bytes, () => assert.equal(fs.readFileSync('x', 'utf8'), 'b')); bytes.fill('b')",
      /'a' == 'b'/,
    ],
    'a write into a folder that is being removed': [
      "fs.rm('d', { recursive: true }, assert.ifError); fs.open('d/y', 'w', () => {})",
      /ENOTEMPTY/,
      { files: { 'd/x': '' } },
    ],
    'a random byte': ["assert(crypto.randomBytes(1)[0] % 2 === 1 || crypto.randomInt(2), 'unlucky')", /unlucky/],
    'a line that is written to /dev/stdout': [
      "fs.writeFileSync('/dev/stdout', 'oops\\n')",
      /oops/,
      scenario('expect never "oops"'),
    ],
    'a test of node:test that fails in one order': [
      "require('node:test')('ready', (_, done) => { let isSet; setTimeout(() => (isSet = true)); setImmediate(() => done(isSet ? new Error('set') : undefined)) })",
      /the test "ready" fails/,
    ],
  })); // prettier-ignore

describe('it passes, and says what it assumed', () =>
  each(0, {
    'assertions that are expected to fail': [
      'assert.throws(() => assert.fail()); assert.strict.rejects(async () => { await null; assert.fail() })',
      /^ok/,
    ],
    'two long writes, which do not mix': [
      "const fd = fs.openSync('x', 'a'); for (const c of 'ab') fs.appendFile(fd, c.repeat(5000), () => {}); process.on('exit', () => assert.match(fs.readFileSync('x', 'utf8'), /^(a+b+|b+a+)$/))",
      /^ok[^]*at most 100 ms/,
    ],
    'a heavy loop': [
      "let first; setTimeout(() => (first ??= 'a'), 20); for (let i = 0; i < 1e7; i++); setTimeout(() => assert(!first), 1)",
      /code takes no time/,
    ],
    "today's date": ['assert(new Date().getFullYear() < 2030)', /fixed date/],
    'a UUID that is printed': ['console.log(crypto.randomUUID())', /assumes:.*\(line 2\)/, { options: ['--runs', '3'] }],
    'a relative URL that a line answers': [
      "fetch('/a').then((r) => r.text()).then(console.log)",
      /^ok/,
      scenario('network "/a" "yes"\nexpect "yes"'),
    ],
  })); // prettier-ignore

describe('it refuses, and names the line', () =>
  each(2, {
    'a server in another process': ["require('net').connect(9, '127.0.0.1')", /only to its own servers/],
    'a child process': ["require('child_process').exec('true')", /a\.cjs:2:.*a child process/],
    'one that is waited for': ["require('child_process').execSync('true')", /a\.cjs:2:.*a child process/],
    'a worker': ["new (require('worker_threads').Worker)('', { eval: true })", /a\.cjs:2:.*a worker/],
    'a watcher': ["fs.watch('.')", /a\.cjs:2:.*a watcher/],
    'a signal that is listened for': ["process.on('SIGHUP', () => {}); process.kill(process.pid, 'SIGHUP')", /a\.cjs:2:.*process\.emit/],
    'a wait with no end': ['Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', /a\.cjs:2:.*Atomics\.wait/],
    "an event's time": ["new Event('a').timeStamp", /a\.cjs:2:.*timeStamp/],
    'output that differs from run to run': ['setTimeout(() => {}); setImmediate(() => {}); console.log(process.pid)', /a\.cjs:2:.*differ/],
    "a page's script": ['document.title', /a\.evl:1:.*no elements/, scenario('element box')],
    'a file for Jest': ["describe('a', () => {})", /a\.cjs:2:.*everyOrder/],
    'a file for Vitest': ["const { test } = require('vitest')", /everyOrder/],
    everyOrder: ["require('evsim').everyOrder(async () => {})", /a\.cjs:2:.*start this file with node/],
  })); // prettier-ignore

describe('the files of the program', () => {
  const files = { kept: 'old', gone: 'gone', 'tree/inner/leaf': 'leaf', 'moved/x': 'x' };
  const source = `
    assert.equal(fs.readFileSync('kept', 'utf8'), 'old');
    fs.writeFileSync('kept', 'new');
    fs.chmodSync('kept', 0o400);
    fs.unlinkSync('gone');
    fs.rmSync('tree', { recursive: true });
    fs.renameSync('moved', 'tree');
    fs.appendFileSync('tree/x', 'more');
    fs.mkdirSync('a/b', { recursive: true });
    fs.symlinkSync('../../target', 'a/b/link');
    fs.writeFileSync('a/b/link', 'through');
    fs.writeFileSync(fs.mkdtempSync('tmp-') + '/x', '');
    setTimeout(() => console.log('timer'));
    setImmediate(() => console.log('immediate'));`;

  test('are as they were after a search', () => {
    const { status, said, cwd } = check(source, { files });
    assert.equal(status, 0, said);
    assert.deepEqual(fs.readdirSync(cwd, { recursive: true }).sort(), [
      ...['a.cjs', 'gone', 'kept', 'moved', 'moved/x', 'tree', 'tree/inner', 'tree/inner/leaf'],
    ]);
    for (const [name, text] of Object.entries(files))
      assert.equal(fs.readFileSync(path.join(cwd, name), 'utf8'), text);
    const modeOf = (name) => fs.statSync(path.join(cwd, name)).mode;
    assert.equal(modeOf('kept'), modeOf('a.cjs'));
  });
});
