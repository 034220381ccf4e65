// Child processes and workers really run, and what they say is ordered.
'use strict';
const assert = require('node:assert/strict');
const { execFile, fork, spawn } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');
const { everyOrder, failure, placesIn, refuses, sleep, test } = require('../harness/every-order');
const { fileWith } = require('../harness/evsim');
const { MessageChannel, Worker } = require('node:worker_threads');

const at = placesIn(__filename);
const run = promisify(execFile);
const FEW = { runs: 8 };
const ECHO = `const { parentPort } = require('worker_threads');
  parentPort.on('message', (value) => parentPort.postMessage(value));`;

const outputAt = (event) => async () => {
  const child = spawn('echo', ['tea']); // echo
  let output = '';
  child.stdout.on('data', (piece) => (output += piece));
  const [code] = await once(child, event);
  assert.deepEqual([output, code], ['tea\n', 0]);
};

test("a child's exit may come before its output, and its close may not", async () => {
  const { message } = await failure(outputAt('exit'));
  assert.match(message, new RegExp(`output of child process echo ${at('echo')} arrived after`));
  const { complete, assumes } = await everyOrder(outputAt('close'), { runs: 25 });
  assert.equal(complete, false);
  assert.match(assumes.find(({ kind }) => kind === 'unordered').text, /runs in real time/);
});

test('nothing with a child is proved', () =>
  refuses(outputAt('close'), [/nothing can be proved/, new RegExp(at('echo'))], { prove: true }));

test('two children end in either order', () =>
  failure(async () => {
    const ended = [];
    const say = async (word, wait) =>
      ended.push((await sleep(wait), await run('echo', [word])).stdout);
    await Promise.all([say('a', 0), say('b', 20)]);
    assert.deepEqual(ended, ['a\n', 'b\n']);
  }));

test('no time is skipped while a child lives, and it is once it has gone', () =>
  everyOrder(
    async () => {
      const start = Date.now();
      await run('sleep', ['0.1'], { timeout: 60e3 });
      assert.ok(Date.now() - start < 60e3);
      await sleep(3600e3);
    },
    { runs: 3 },
  ));

test('input, much output, errors, signals and a missing program work as ever', () =>
  everyOrder(
    async () => {
      const cat = spawn('cat');
      const input = 'tea'.repeat(100e3);
      cat.stdin.end(input);
      assert.equal(await text(cat.stdout), input);
      await assert.rejects(run('sh', ['-c', 'echo no >&2; exit 3']), { code: 3, stderr: 'no\n' });
      await assert.rejects(run('./no-such-program'), { code: 'ENOENT' });
      await assert.rejects(run('sleep', ['60'], { timeout: 20 }), { signal: 'SIGTERM' });
    },
    { runs: 3 },
  ));

test("a forked child's messages keep their order, and come before its close", () => {
  const script = fileWith(
    'child.js',
    "process.once('message', (n) => { process.send(n); process.send(n + 1); })",
  );
  return everyOrder(
    async () => {
      const child = fork(script, { execArgv: [] });
      const heard = [];
      child.on('message', (value) => heard.push(value)).send(1);
      await once(child, 'close');
      assert.deepEqual(heard, [1, 2]);
    },
    { runs: 3 },
  );
});

test('a child that a run leaves behind is stopped', async () => {
  const children = [];
  await everyOrder(() => void children.push(spawn('sleep', ['60'])), { runs: 2 });
  for (const { pid } of children) assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
});

test('a worker of the run answers, fails and ends', () =>
  everyOrder(
    async () => {
      const worker = new Worker(ECHO, { eval: true });
      worker.postMessage('tea');
      assert.deepEqual(await once(worker, 'message'), ['tea']);
      assert.equal(await worker.terminate(), 1);
      await assert.rejects(once(new Worker('throw Error("no")', { eval: true }), 'exit'), /no/);
    },
    { runs: 2 },
  ));

test('workers from before the run answer in either order, and live on', async (t) => {
  const workers = [1, 2].map(() => new Worker(ECHO, { eval: true }));
  t.after(() => Promise.all(workers.map((worker) => worker.terminate())));
  const ask = (worker, value) => (worker.postMessage(value), once(worker, 'message'));
  const both = () => workers.map(ask);
  await Promise.all(both());
  const { message } = await failure(async () => {
    const answers = both();
    const first = await Promise.race(answers);
    await Promise.all(answers);
    assert.deepEqual(first, [0]);
  });
  assert.match(message, /message of a worker/);
  await everyOrder(async () => assert.deepEqual(await Promise.all(both()), [[0], [1]]), FEW);
  assert.deepEqual(await ask(workers[0], 'still'), ['still']);
});

test('a port cannot be sent to a worker', async (t) => {
  const worker = new Worker(ECHO, { eval: true });
  t.after(() => worker.terminate());
  const send = () => {
    const { port1 } = new MessageChannel();
    worker.postMessage(port1, [port1]); // port
  };
  await refuses(send, [new RegExp(`a MessageChannel to a worker ${at('port')}`)]);
});
