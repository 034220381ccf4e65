// The command `evsim test`: how it finds a runner, what it writes, and how it ends.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test: anyTest } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { root } = require('../harness/evsim');
const { ownNode } = require('../harness/nodes');
const {
  RUNNERS,
  envFor,
  evsimTest,
  needsRunners,
  projectWith,
  verdictsIn,
} = require('../harness/suite');
const { npmCommand } = require('../harness/wasm');

const test = (name, body) => anyTest(name, needsRunners, body);

const HEAD = "const assert = require('node:assert'), { test } = require('node:test');\n";
/** The body of a test that fails if its second request is answered first. */
const RACE = `async () => {
  globalThis.fetch = async () => new Response('');
  const order = [];
  await Promise.all(['a', 'b'].map((name) => fetch('http://api.test/' + name).then(() => order.push(name))));
  require('node:assert').equal(order[0], 'a');
}`;
const PATIENT_JEST = '{ "jest": { "testTimeout": 120000 } }';
const scripts = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });
const pairs = ({ tests }) => tests.map(({ name, verdict }) => `${name}: ${verdict}`);
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

test("the project's script runs as it is, once, with its variables, wrappers and chain", () => {
  const folder = projectWith({
    ...scripts({
      test: 'echo x >>log && npm run unit && echo y >>log',
      unit: 'WORD="a b" node wrap.js node --test',
    }),
    'wrap.js':
      "require('child_process').spawnSync(process.argv[2], process.argv.slice(3), { stdio: 'inherit' });",
    'a.test.js': `${HEAD}test(process.env.WORD, ${RACE});`,
  });
  assert.deepEqual(pairs(verdictsIn(folder, [])), ['a b: flaky']);
  assert.equal(read(folder, 'log'), 'x\ny\n');
});

test('a command that fails is no pass, though its tests do', () => {
  const folder = projectWith({ 'a.test.js': `${HEAD}test('a', () => {});` });
  const { tests, status } = verdictsIn(folder, [
    '--',
    'sh',
    '-c',
    'node --test && echo lint && false',
  ]);
  assert.deepEqual([tests.map(({ verdict }) => verdict), status], [['steady', 'failed'], 1]);
  assert.match(tests[1].error, /lint$/);
});

test('a file that does not load has failed', () => {
  const folder = projectWith({ 'a.test.js': "throw new Error('no such thing');" });
  const { tests, status } = verdictsIn(folder, ['--', 'node', '--test']);
  assert.deepEqual(
    [tests.length, tests[0].file, tests[0].verdict, status],
    [1, 'a.test.js', 'failed', 1],
  );
  assert.match(tests[0].error, /no such thing/);
});

test('what cannot be run is refused, with a remedy', () => {
  const folder = projectWith({
    ...scripts({}),
    'node_modules/jest/package.json': '{ "name": "jest", "version": "27.5.1" }',
    'node_modules/jest/bin/jest.js': 'throw 1',
  });
  for (const [args, message] of [
    [[], /has no `test` script. Name the runner/],
    [['src/cart'], /go after --/],
    [['--runs', '0'], /--runs takes a whole number from 1/],
    [['--late', '0.5ms'], /whole number of milliseconds/],
    [['--format', 'tap'], /text, json or junit/],
    [['-o', 'package.json'], /a file of the project/],
    [['-o', 'no/such/report.xml', '--', 'true'], /cannot write there/],
    [['--', 'no-such-runner'], /no such command/],
    [['--', 'true'], /did not start the command of Vitest/],
    [['--', 'sh', '-c', 'echo oops; exit 4'], /status 4 before any test ran[^]*oops/],
    [
      ['--', 'node', 'node_modules/jest/bin/jest.js'],
      /Jest 27.5.1, and evsim knows versions 29 to 30/,
    ],
    [['--', 'node', npmCommand, 'test'], /runs `evsim test` itself/],
  ]) {
    const { status, stdout, stderr } = evsimTest(folder, args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
});

test("a test's name stays text in each report, and the replay command can be pasted", () => {
  const name = `<b> & "it's" $(touch made) \x1b[2J`;
  const file = "it's $(touch made).test.js";
  const folder = projectWith({ [file]: `${HEAD}test(${JSON.stringify(name)}, ${RACE});` });
  const { stdout } = evsimTest(folder, [
    '-o',
    'report.xml',
    '--pages',
    'pages',
    '--late',
    '1s',
    '--',
    'node',
    '--test',
    file,
  ]);
  assert.ok(!stdout.includes('\x1b'));
  assert.match(
    read(folder, 'report.xml'),
    /name="&#60;b&#62; &#38; &#34;it's&#34; \$\(touch made\) \uFFFD\[2J"><failure type="flaky"/,
  );
  assert.match(read(folder, /open (pages\/[\w-]+\.html)/.exec(stdout)[1]), /^<!doctype html>/i);

  const [, line] = /To replay that run: npx evsim (.*--late 1s.*)/.exec(stdout);
  const options = { cwd: folder, env: envFor(ownNode), encoding: 'utf8' };
  const replay = spawnSync('sh', ['-c', `node "$0" ${line}`, npmCommand], options);
  assert.match(replay.stdout, /1 test: 1 flaky/);
  assert.ok(!fs.existsSync(path.join(folder, 'made')));
});

test('the same seed gives the same report, and shards split it', () => {
  const folder = projectWith(
    {
      'package.json': '{}',
      'a.test.js': `test('a', ${RACE});`,
      'b.test.js': `test('b', ${RACE});`,
    },
    { jest: `${RUNNERS}/jest` },
  );
  const found = (...args) =>
    verdictsIn(folder, ['--seed', '7', '--', 'jest', '-i', ...args]).tests.map(
      ({ name, schedule }) => `${name} ${schedule}`,
    );
  const whole = found();
  assert.match(whole.join(), /^a v1-.*,b v1-/);
  assert.deepEqual([...found('--shard=1/2'), ...found('--shard', '2/2')].sort(), whole);
});

test('snapshots and coverage are those of one plain run', () => {
  const files = {
    'package.json': PATIENT_JEST,
    'next.js': 'let n = 0;\nmodule.exports = () => ++n;',
    'a.test.js': `const next = require('./next');
      test('a', () => void next());
      test('b', () => expect(next()).toMatchSnapshot());`,
  };
  for (const [args, written] of [
    [[], '__snapshots__/a.test.js.snap'],
    [['--coverage', '--coverageReporters=lcovonly'], 'coverage/lcov.info'],
  ]) {
    const [plain, explored] = [1, 2].map(() => projectWith(files, { jest: `${RUNNERS}/jest` }));
    spawnSync('node_modules/.bin/jest', args, { cwd: plain, env: envFor(ownNode) });
    assert.deepEqual(pairs(verdictsIn(explored, ['--', 'jest', ...args])), [
      'a: steady',
      'b: steady',
    ]);
    assert.equal(read(explored, written), read(plain, written));
  }
});

test('globals that cannot be configured, as in an edge runtime, do no harm', () => {
  const folder = projectWith(
    {
      'package.json': '{ "jest": { "testTimeout": 120000, "testEnvironment": "./edge.js" } }',
      'edge.js': `module.exports = class extends require('${path.join(root, RUNNERS)}/jest-environment-node').default {
        async setup() {
          for (const name of ['setTimeout', 'fetch'])
            Object.defineProperty(this.global, name, { value: this.global[name], writable: true, configurable: false });
        }
      };`,
      'a.test.js': `test('a', () => new Promise((resolve) => setTimeout(resolve, 1))); test('b', ${RACE});`,
    },
    { jest: `${RUNNERS}/jest` },
  );
  assert.deepEqual(pairs(verdictsIn(folder, ['--', 'jest'])), ['a: steady', 'b: unexplored']);
});

test('a run that ends the process costs no other test its verdict', () => {
  const folder = projectWith({
    'a.test.js': `${HEAD}let n = 0;
      test('a', () => { if (n++) process.kill(process.pid, 'SIGKILL'); });
      test('b', ${RACE});`,
  });
  assert.deepEqual(pairs(verdictsIn(folder, ['--', 'node', '--test'])), [
    'a: unexplored',
    'b: flaky',
  ]);
});

test('a test may listen for its own errors, and leave one behind that a plain run never sees', () => {
  const folder = projectWith(
    {
      'a.js': `it('listens', (done) => {
          const others = process.listeners('uncaughtException');
          process.removeAllListeners('uncaughtException').once('uncaughtException', () => {
            for (const other of others) process.on('uncaughtException', other);
            done();
          });
          setImmediate(() => { throw new Error('expected'); });
        });
        let runs = 0;
        it('leaves', () => {
          const isReal = runs++ === 0;
          setTimeout(() => { if (!isReal) throw new Error('late'); }, 500);
        });`,
    },
    { mocha: `${RUNNERS}/mocha` },
  );
  const { tests } = verdictsIn(folder, ['--', 'mocha', '--timeout', '0', 'a.js']);
  assert.deepEqual(
    tests.map(({ verdict, runs }) => /steady|tried/.test(verdict) && runs > 1),
    [true, true],
  );
});

const FOR_EVER = `${HEAD}test('a', ${RACE});
  test('b', () => { process.on('SIGINT', () => {}); require('fs').writeFileSync('pid', '' + process.pid); for (;;); });`;

/** A killed process may wait a while for whoever inherits it. */
const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);

test('Ctrl-C gives what is known, and leaves no process', async () => {
  const folder = projectWith({ 'a.test.js': FOR_EVER });
  const args = [npmCommand, 'test', '-o', 'report.json', '--', 'node', '--test'];
  const child = spawn(process.execPath, args, {
    cwd: folder,
    env: envFor(ownNode),
    stdio: 'ignore',
  });
  while (!fs.existsSync(path.join(folder, 'pid')) && child.exitCode === null) await sleep(50);
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [1, null]);
  const report = JSON.parse(read(folder, 'report.json'));
  assert.deepEqual([pairs(report), report.stopped], [['a: flaky'], true]);
  assert.ok(!isRunning(read(folder, 'pid')));
});

test('--timeout with nothing found is no pass', () => {
  const { status, stdout } = evsimTest(projectWith({}), ['--timeout', '0.1', '--', 'sleep', '600']);
  assert.equal(status, 3);
  assert.match(stdout, /^The time was up/);
});
