// Run in a network namespace of its own, where 192.0.2.0/24 is routed to loopback and nothing leads
// out. A worker there plays a host that is not this machine, and counts what reaches it.
'use strict';
const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const dns = require('node:dns/promises');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');

const HOST = '192.0.2.7';
const PORT = 8080;

function serve(counts) {
  const count = () => Atomics.add(counts, 0, 1);
  dgram.createSocket('udp4').on('message', count).bind(PORT, HOST);
  http
    .createServer((_request, response) => (count(), response.end('far')))
    .on('connection', count)
    .listen(PORT, HOST, () => parentPort.postMessage('ready'));
}

const get = (host) =>
  new Promise((resolve, reject) => {
    const hear = async (response) => resolve(String(await once(response, 'data')));
    http.get({ host, port: PORT, agent: false }, hear).on('error', reject);
  });

async function main() {
  const { everyOrder, refuses, sleep } = require('./every-order');
  const { watchHosts } = require('../../npm/shims/net/hosts');
  const counts = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(__filename, { workerData: counts });
  await once(worker, 'message');
  const open = net.connect(PORT, HOST).on('error', () => {});
  const udp = dgram.createSocket('udp4').bind(0);
  while (Atomics.load(counts, 0) === 0) await sleep(5);

  const forbidden = [
    [HOST, () => get(HOST)],
    ['db.invalid', () => get('db.invalid')],
    ['db.invalid', () => dns.lookup('db.invalid')],
    ['db.invalid', () => dns.resolve4('db.invalid')],
    [HOST, () => void open.write('GET / HTTP/1.1\r\nHost: far\r\n\r\n')],
    [HOST, () => udp.send('a', PORT, HOST, () => {})],
  ];
  for (const [host, body] of forbidden)
    await refuses(body, [new RegExp(`reach ${host}.*not allowed`), /allow: \[/]);

  // What is let through afterwards shows that nothing was still on its way.
  const stop = watchHosts([]);
  assert.equal(await get(HOST), 'far');
  assert.deepEqual(stop(), [HOST]);
  assert.equal(Atomics.load(counts, 0), 3);

  const options = { runs: 2, faults: 0 };
  await everyOrder(async () => assert.equal(await get(HOST), 'far'), { ...options, allow: [HOST] });
  await everyOrder(async (io) => assert.equal(await io.wrap(get)(HOST), 'far'), options);
  udp.close();
  open.destroy();
  await worker.terminate();
  console.log('guarded');
}

if (isMainThread) main();
else serve(workerData);
