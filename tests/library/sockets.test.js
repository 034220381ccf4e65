// Sockets with both ends in this process, and nothing wrapped.
'use strict';
const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const net = require('node:net');
const { everyOrder, failure, refuses, sleep, test } = require('../harness/every-order');
const { lacksPackages, load, skipAll } = require('../harness/servers');

if (lacksPackages) skipAll(lacksPackages);
const { STACKS, Seat, listening } = require('../harness/stacks');

const SOLD_ONCE = [201, 409];
const KEEPS_CONNECTIONS = /keep-alive|fetch|HTTPS|ws|socket\.io/;
const isThorough = Boolean(process.env.EVSIM_EVERY_NODE);

/** The race is found and replayed, and its repair passes. */
async function findsRace(seat, sell) {
  const body = async () => assert.deepEqual(await sell(), SOLD_ONCE);
  seat.isFixed = true;
  await everyOrder(body, { runs: 8, faults: 0 });
  seat.isFixed = false;
  const { schedule, cause, message } = await failure(body, { faults: 0 });
  assert.deepEqual(cause.actual, [201, 201]);
  assert.doesNotMatch(message, /usual order/);
  assert.deepEqual((await failure(body, { schedule, faults: 0 })).cause.actual, [201, 201]);
}

for (const [name, start] of Object.entries(STACKS)) {
  test(`${name}, with the server started in the body`, () => {
    const seat = new Seat();
    return findsRace(seat, async () => {
      const { ask, stop } = await start(seat.book);
      return seat.sellTwice(ask).finally(stop);
    });
  });

  if (!isThorough && !KEEPS_CONNECTIONS.test(name)) continue;

  test(`${name}, with a server that has been used before`, async (t) => {
    const seat = new Seat();
    const { ask, stop } = await start(seat.book);
    t.after(stop);
    await seat.sellTwice(ask);
    await findsRace(seat, () => seat.sellTwice(ask));
  });
}

test("Fastify's inject", async () => {
  const seat = new Seat();
  const app = load('fastify')().get('/', async (_, reply) => reply.code(await seat.book()).send());
  await app.ready();
  const ask = async (who) => (await sleep(who ? 0 : 30), (await app.inject('/')).statusCode);
  const { cause } = await failure(async () =>
    assert.deepEqual(await seat.sellTwice(ask), SOLD_ONCE),
  );
  assert.deepEqual(cause.actual, [201, 201]);
});

/** Calls `use` with a client of a new server, and the server's end. */
async function withPair(use) {
  const server = net.createServer();
  const { port, stop } = await listening(server);
  const client = net.connect(port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  stop();
  return use(client, peer).finally(() => (client.destroy(), peer.destroy()));
}

/** All that the body returns in a complete search, sorted. */
async function outcomes(body, options) {
  const seen = new Set();
  const { complete } = await everyOrder(async () => seen.add(await body()), { prove: true, ...options }); // prettier-ignore
  assert.ok(complete);
  return [...seen].sort();
}

const readsOf = async (socket) => {
  const reads = [];
  await once(socket.on('data', (bytes) => reads.push(bytes)), 'end'); // prettier-ignore
  return reads.join('|');
};

test('writes keep their order, and are read together or apart', async () => {
  const body = () =>
    withPair((client, peer) => (client.write('a'), client.write('b'), client.end('c'), readsOf(peer))); // prettier-ignore
  assert.deepEqual(await outcomes(body), ['abc', 'ab|c', 'a|bc', 'a|b|c']);
});

test('a connection is reset only if `faults` is given', async () => {
  const body = () =>
    withPair((client, peer) => {
      client.on('error', () => {}).end('a');
      return readsOf(peer).catch((error) => error.code);
    });
  assert.deepEqual(await outcomes(body), ['a']);
  assert.deepEqual(await outcomes(body, { faults: 1 }), ['ECONNRESET', 'a']);
});

test('a write that is too long for the buffers waits for its reader', () =>
  everyOrder(
    () =>
      withPair(async (client, peer) => {
        assert.equal(client.write(Buffer.alloc(5e6)), false);
        await sleep(1000);
        assert.ok(client.writableNeedDrain);
        client.end();
        let size = 0;
        for await (const bytes of peer) size += bytes.length;
        assert.deepEqual([size, client.bytesWritten], [5e6, 5e6]);
      }),
    { runs: 3 },
  ));

test("a socket's timeout runs in the time of the run", () =>
  everyOrder(() =>
    withPair(async (client) => {
      const start = Date.now();
      await once(client.setTimeout(60000), 'timeout');
      assert.equal(Math.round((Date.now() - start) / 1000), 60);
    }),
  ));

test('a port that is taken, and one that has been given up', () =>
  everyOrder(async () => {
    const { port, stop } = await listening(net.createServer());
    await assert.rejects(listening(net.createServer(), { port }), { code: 'EADDRINUSE' });
    stop();
    await assert.rejects(once(net.connect(port, '127.0.0.1'), 'connect'), { code: 'ECONNREFUSED' });
  }));

test("a handler does not see its client's async context", async (t) => {
  const storage = new AsyncLocalStorage();
  t.after(() => storage.disable());
  const { ask, stop } = await STACKS['HTTP with keep-alive'](() => storage.getStore() ?? 200);
  t.after(stop);
  await everyOrder(async () => assert.equal(await storage.run(500, ask), 200));
});

test("a server's handler may make a wrapped call", async (t) => {
  let count;
  const { ask, stop } = await STACKS.fetch(async () => count());
  t.after(stop);
  const body = async (io) => {
    count = io.wrap(async () => 202, { takes: [0, 10] });
    assert.equal(await ask(), 202);
  };
  await everyOrder(body, { runs: 5, faults: 0 });
});

test('a wrapped client reaches a server that the body has started', async () => {
  const seat = new Seat();
  const body = async (io) => {
    const { ask, stop } = await STACKS['HTTP with keep-alive'](seat.book);
    assert.deepEqual(await seat.sellTwice(io.wrap(ask)).finally(stop), SOLD_ONCE);
  };
  const { cause, schedule } = await failure(body);
  assert.deepEqual(cause.actual, [201, 201]);
  assert.deepEqual((await failure(body, { schedule })).cause.actual, [201, 201]);
});

test('the story has the requests, and none of their credentials', async (t) => {
  const seat = new Seat();
  const serve = async (_request, response) => response.writeHead(await seat.book()).end('hunter2');
  const { port, stop } = await listening(http.createServer(serve));
  t.after(stop);
  const options = { method: 'PUT', headers: { authorization: 'hunter2' }, body: 'hunter2' };
  const ask = async () =>
    (await fetch(`http://127.0.0.1:${port}/seat?row=A&token=hunter2`, options)).status;
  const body = async () => assert.deepEqual(await seat.sellTwice(ask), SOLD_ONCE);
  const { message } = await failure(body, { faults: 0 });
  assert.match(message, /PUT \/seat\?row=A&token=\*\*\* → 201/);
  assert.doesNotMatch(message, /hunter2/);
});

test('a server that a run leaves open is closed with it', async () => {
  const server = net.createServer();
  await failure(async () => {
    const { port } = await listening(server);
    await once(net.connect(port, '127.0.0.1'), 'connect');
    assert.fail();
  });
  assert.equal(server.listening, false);
});

test('a session of HTTP/2 that is older than the run is refused', async (t) => {
  const { port, stop } = await listening(http2.createServer((_, response) => response.end()));
  const session = http2.connect(`http://127.0.0.1:${port}`);
  t.after(() => (session.destroy(), stop()));
  await once(session, 'connect');
  await refuses(() => once(session.request(), 'response'), [/HTTP\/2.*before the run/]);
});
