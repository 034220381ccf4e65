// `fs` in scripts: what each call gives, how many trips it makes, and what can come between them.
// real-node-files.sh runs it again with EVSIM_RUNTIME=node.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { interleavings, randomProgram, scriptOf } = require('../files/interleavings');
const { evsim, folderWith, needsQuickJs } = require('../harness/evsim');

const major = Number.parseInt(process.versions.node, 10);
const host = `node${major}`;
const hasHost = evsim(['run', '--host', host, '-']).status === 0;
const isOnRealNode = process.env.EVSIM_RUNTIME === 'node';
const needsGuest = isOnRealNode ? {} : needsQuickJs;
/** A real Node follows only its own rules. */
const rules = isOnRealNode ? [major >= 26 ? 'node26' : 'node'] : ['node', 'node26'];
const needsHost = { skip: needsGuest.skip || (!hasHost && `no host stands for Node ${major}`) };

function projectWith(script) {
  const cwd = folderWith({
    'app.js': script,
    'package.json': '{}',
    'folder/inner': 'inner',
    accents: Buffer.from([0xc3, 0xa9, 0xff]),
    doomed: 'doomed',
    empty: '',
    first: 'first',
    large: 'x'.repeat(700000),
    old: 'old',
  });
  fs.symlinkSync('old', path.join(cwd, 'to-old'));
  fs.symlinkSync('folder', path.join(cwd, 'to-folder'));
  return cwd;
}

const onEvsim = (script, ...args) =>
  evsim([...args, ...(isOnRealNode ? ['--runtime', 'node'] : []), 'app.js'], '', {
    cwd: projectWith(script),
  });

function onNode(script) {
  const env = { ...process.env, UV_USE_IO_URING: '0' };
  const options = { cwd: projectWith(script), encoding: 'utf8', env, maxBuffer: 1 << 26 };
  const { stdout, stderr, status } = spawnSync(process.execPath, ['app.js'], options);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** The output of each outcome, as one line. */
function outcomesOf(script, on = 'node') {
  const { stdout, stderr } = onEvsim(script, 'explore', '--host', on, '--format', 'json');
  assert.equal(stderr, '');
  const { complete, outcomes } = JSON.parse(stdout);
  assert.ok(complete);
  return outcomes.map(({ output }) => output.join(' ')).sort();
}

test('each call gives and leaves what it does on Node', needsHost, () => {
  const script = fs.readFileSync(path.join(__dirname, '../files/calls.js'), 'utf8');
  // Before 22, some errors leave out a path that is empty.
  const lines = (text) => text.split('\n').filter((it) => major >= 22 || !/^sync \w+ "" /.test(it));
  const { stdout, stderr } = onEvsim(script, 'run', '--host', host, '--max-steps', '100000000');
  assert.equal(stderr, '');
  assert.deepEqual(lines(stdout), lines(onNode(script)));
});

test('each call makes as many trips to the pool as on Node', needsHost, () => {
  const calls = [
    ...['old', 'empty', 'large', 'missing', 'folder'].map((name) => `readFile('${name}'`),
    ...[`''`, `'x'`, `'x'.repeat(600000)`].map((data) => `writeFile('old', ${data}`),
    `writeFile('old', 'x', { flush: true }`,
    `writeFile('missing/x', 'x'`,
    `appendFile('old', 'x'`,
    `stat('old'`,
    `rename('first', 'second'`,
    `rm('missing'`,
    `rm('missing', { force: true }`,
    `rm('folder'`,
  ];
  const starts = [
    ...[...calls, `rm('doomed'`].map((call) => `new Promise((done) => fs.${call}, done))`),
    ...[...calls, `rm('second'`].map((call) => `fs.promises.${call}).catch(() => {})`),
  ];
  const script = `const fs = require('node:fs');
    (async () => { ${starts.map((it, i) => `await ${it}; console.log(${i});`).join('\n')} })();`;
  const counted = onNode(`require('node:async_hooks').createHook({
    init: (id, type) => /REQ|JOB/.test(type) && require('node:fs').writeSync(1, 'trip '),
  }).enable();${script}`);
  const { stdout } = onEvsim(script, 'trace', '--host', host, '--format', 'jsonl');
  const traced = stdout.trim().split('\n').map(JSON.parse).map(({ kind, name, text }) =>
    kind === 'logged' ? `${text}\n` : kind === 'queued' && /^fs\./.test(name) ? 'trip ' : ''); // prettier-ignore
  const named = (text) => text.replace(/\d+/g, (i) => starts[i]).split('\n');
  assert.deepEqual(named(traced.join('')), named(counted));
});

for (const on of rules) {
  test(`${on}: a search finds just what the orders of real system calls give`, needsGuest, () => {
    const seeds = Number(process.env.EVSIM_FILE_PROGRAMS ?? 25);
    for (let seed = 1; seed <= seeds; seed++) {
      const program = randomProgram(seed);
      // A real Node merges no states, and starts a process for each order.
      if (isOnRealNode) for (const operation of program.slice(1)) operation.isSync = true;
      const script = scriptOf(program);
      const real = interleavings(program, folderWith(), on === 'node26');
      assert.deepEqual(outcomesOf(script, on), real, script);
    }
  });
}

const PRELUDE = `const fs = require('node:fs'), read = (name) => fs.readFileSync(name, 'utf8');\n`;

const outcomeCases = {
  'a descriptor follows its file through two renames': [
    `fs.writeFile('a', 'new', () => {});
     fs.stat('.', () => {
       if (!fs.existsSync('a') || read('a') !== '') return;
       fs.renameSync('a', 'b');
       fs.renameSync('b', 'c');
       console.log(read('c') || 'empty');
     });`,
    { node: ['', 'empty', 'new'] },
  ],
  'a string is read at once, and a buffer when it is written': [
    `const buffer = Buffer.from('old');
     fs.writeFile('a', buffer, () => console.log(read('a')));
     buffer.write('new');`,
    { node: ['new'], node26: ['new', 'old'] },
  ],
  'a write may see what a buffer holds between two tasks': [
    `const buffer = Buffer.from('0');
     fs.writeFile('a', buffer, () => console.log(read('a')));
     setImmediate(() => buffer.write('1'));
     setImmediate(() => buffer.write('0'));`,
    { node: ['0', '1'] },
  ],
  'a reader may see the first page of a write': [
    `fs.writeFileSync('a', '');
     fs.appendFile('a', 'x'.repeat(5000), () => {});
     setImmediate(() => console.log(fs.statSync('a').size));`,
    { node: ['0', '4096', '5000'] },
  ],
  'long appends do not mix': [
    `for (const letter of 'xy') fs.appendFile('a', letter.repeat(5000), () => {});
     process.on('exit', () => console.log(read('a').replace(/(.)\\1*/g, (run, it) => it + run.length)));`,
    { node: ['x5000y5000', 'y5000x5000'] },
  ],
  'the pool works on while the process exits': [
    `fs.writeFile('old', 'new', () => console.log('never'));
     process.on('exit', () => console.log(\`[\${read('old').slice(0, 1)}]\`));
     process.exit();`,
    { node: ['[]', '[o]'], node26: ['[]', '[n]', '[o]'] },
  ],
  '`require` loads what the run wrote, and races with the pool': [
    `fs.writeFileSync('a.js', 'exports.value = 1');
     fs.rename('a.js', 'b.js', () => {});
     try { console.log(require('./b.js').value) } catch (error) { console.log(error.code) }`,
    { node: ['1', 'MODULE_NOT_FOUND'] },
  ],
};

for (const [name, [script, expected]] of Object.entries(outcomeCases)) {
  // Two writes of several calls each have too many orders to start a process for each.
  if (!rules.some((on) => on in expected) || (isOnRealNode && name.startsWith('long'))) continue;
  test(name, needsGuest, () => {
    for (const [on, outcomes] of Object.entries(expected).filter(([it]) => rules.includes(it)))
      assert.deepEqual(outcomesOf(PRELUDE + script, on), outcomes, on);
  });
}

test('a counterexample says what took effect first, and replays', needsGuest, () => {
  const script = `${PRELUDE}fs.writeFile('old', 'new', () => {});\nif (!read('old')) throw 'empty';`;
  const { status, stdout } = onEvsim(script, 'check');
  assert.equal(status, 1);
  assert.match(stdout, /fs\.writeFile at line 2 took effect before the fs\.readFileSync at line 1/);
  assert.equal(onEvsim(script, 'run').status, 0);
  const [, schedule] = /--schedule (\S+)/.exec(stdout);
  assert.match(onEvsim(script, 'run', '--schedule', schedule).stderr, /empty/);
});

const refusedByQuickJs = [
  `renameSync('folder', 'other')`,
  `renameSync('to-old', 'other')`,
  `rmSync('folder', { recursive: true })`,
  `rmSync('to-old')`,
  `readFileSync(0)`,
  `readFileSync('old', { flag: 2 })`,
  `writeFileSync('a', 'x', { mode: 0o400 })`,
  `promises.writeFile('a', ['x'])`,
  `statSync('old', { bigint: true })`,
  `statSync('old').mtimeMs`,
];

for (const call of isOnRealNode ? [] : refusedByQuickJs) {
  test(`fs.${call} is refused`, needsQuickJs, () => {
    const { status, stderr } = onEvsim(`${PRELUDE}try { fs.${call} } catch {}`, 'run');
    assert.match(stderr, /app\.js:2:\d+: error: .* is not modelled/);
    assert.equal(status, 2);
  });
}
