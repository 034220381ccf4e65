// Programs with sockets under `--runtime node`, and the library's sockets on other Nodes, whose
// internals differ.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, folderWith } = require('../harness/evsim');
const { comparedNodes } = require('../harness/nodes');

const TALKS = `
const { once } = require('events'), http = require('http'), http2 = require('http2'), net = require('net');
(async () => {
  const server = http.createServer((request, response) => request.pipe(response)).listen(0, 'localhost');
  await once(server, 'listening');
  const url = 'http://localhost:' + server.address().port;
  for (const body of ['one', 'two']) console.log(await (await fetch(url, { method: 'POST', body })).text());
  await once(server.close(), 'close');
  await once(http.get(url), 'response').catch((error) => console.log(error.code));

  const second = http2.createServer((_, response) => response.end('h2')).listen(0, '127.0.0.1');
  await once(second, 'listening');
  const session = http2.connect('http://127.0.0.1:' + second.address().port);
  console.log(String(await once(session.request(), 'data')));
  session.close(), second.close();

  const third = net.createServer((socket) => socket.end('unix')).listen('a.socket');
  const onread = { buffer: Buffer.alloc(3), callback: (size, bytes) => console.log(String(bytes.subarray(0, size))) };
  await once(net.connect({ path: 'a.socket', onread }), 'close');
  third.close();
})();
process.on('exit', () => console.log('exit'));`;

const RACE = `
const assert = require('assert'), net = require('net');
const heard = [];
const server = net.createServer((socket) => socket.on('data', (text) => heard.push(text))).listen(0, () => {
  const send = (text) => net.connect(server.address().port, '127.0.0.1').end(text).on('error', () => {});
  send('a');
  setTimeout(() => send('b').on('close', () => (server.close(), assert.equal(heard.join(), 'a,b'))), 20);
});`;

for (const node of comparedNodes(26)) {
  const options = (source) => ({ cwd: folderWith({ 'a.cjs': source }), env: node.env });
  const under = (command, source) =>
    evsim([command, '--runtime', 'node', 'a.cjs'], '', options(source));

  test(`Node ${node.major}: a program prints what it really does`, node.needed, () => {
    const real = spawnSync(node.binary, ['a.cjs'], { ...options(TALKS), encoding: 'utf8' });
    assert.equal(real.stdout, 'one\ntwo\nECONNREFUSED\nh2\nuni\nx\nexit\n');
    const { status, stdout, stderr } = under('run', TALKS);
    assert.deepEqual([status, stdout], [0, real.stdout], stderr);
  });

  test(`Node ${node.major}: check finds that one connection may pass another`, node.needed, () => {
    assert.equal(under('run', RACE).status, 0);
    const { status, stdout } = under('check', RACE);
    assert.equal(status, 1);
    assert.match(stdout, /== 'a,b'/);
  });

  test(`Node ${node.major}: a server that is left open keeps Node alive`, node.needed, () => {
    const { stdout, stderr } = under('run', "require('http').createServer().listen(0)");
    assert.match(stdout + stderr, /server is still open/);
  });

  test(`Node ${node.major}: TLS, keep-alive and long writes in a test`, node.needed, () => {
    const names = process.env.EVSIM_EVERY_NODE ? '.' : '^HTTPS.*before|too long|timeout';
    const file = path.join(__dirname, '../library/sockets.test.js');
    const { status, stdout } = spawnSync(node.binary, [`--test-name-pattern=${names}`, file], {
      env: node.env,
      encoding: 'utf8',
    });
    assert.equal(status, 0, stdout);
  });
}
