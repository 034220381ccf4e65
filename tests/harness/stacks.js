// One service behind many kinds of connection. Each stack starts a server that answers with the
// status that `answer` gives, and returns how client 0 or 1 asks it, and how to stop it.
'use strict';
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { tmpdir } = require('node:os');
const path = require('node:path');
const { load } = require('./servers');

const REQUEST = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost';
const pem = execFileSync('openssl', [...REQUEST.split(' '), '-keyout', '-'], { stdio: 'pipe' });
const identity = { key: pem, cert: pem };

const [express, request, fastify, axios, ws, socketIo, socketIoClient] =
  'express supertest fastify axios ws socket.io socket.io-client'.split(' ').map((name) => load(name)); // prettier-ignore

const handlerFor = (answer) => async (_request, response) => {
  response.statusCode = await answer();
  response.end('done');
};

async function listening(server, at = { host: '127.0.0.1', port: 0 }) {
  await once(server.listen(at), 'listening');
  return { port: server.address().port, stop: () => server.close() };
}

const statusOf = (client, options) =>
  new Promise((resolve, reject) => {
    const hear = (response) => response.resume().on('end', () => resolve(response.statusCode));
    client.get(options, hear).on('error', reject);
  });

async function askOverHttp2(url) {
  const session = http2.connect(url, { ca: pem });
  const stream = session.request({ ':path': '/' });
  const [headers] = await once(stream, 'response');
  await once(stream.resume(), 'end');
  session.close();
  return headers[':status'];
}

const STACKS = {
  async net(answer) {
    const serve = (socket) => socket.once('data', async () => socket.end(`${await answer()}`));
    const { port, stop } = await listening(net.createServer(serve));
    async function ask() {
      const socket = net.connect(port, 'localhost');
      socket.write('a seat');
      return Number(await once(socket, 'data'));
    }
    return { ask, stop };
  },
  async 'HTTP with keep-alive'(answer) {
    const { port, stop } = await listening(http.createServer(handlerFor(answer)));
    return { ask: () => statusOf(http, { host: '127.0.0.1', port }), stop };
  },
  async 'a Unix socket'(answer) {
    const socketPath = path.join(tmpdir(), `evsim-${process.pid}.socket`);
    const { stop } = await listening(http.createServer(handlerFor(answer)), socketPath);
    return { ask: () => statusOf(http, { socketPath }), stop };
  },
  async fetch(answer) {
    const { port, stop } = await listening(http.createServer(handlerFor(answer)));
    async function ask() {
      const response = await fetch(`http://localhost:${port}/`, { method: 'POST', body: 'A1' });
      return (await response.text()) && response.status;
    }
    return { ask, stop };
  },
  async HTTPS(answer) {
    const { port, stop } = await listening(https.createServer(identity, handlerFor(answer)));
    return { ask: () => statusOf(https, { host: 'localhost', port, ca: pem }), stop };
  },
  async 'HTTP/2'(answer) {
    const { port, stop } = await listening(http2.createServer(handlerFor(answer)));
    return { ask: () => askOverHttp2(`http://127.0.0.1:${port}`), stop };
  },
  async 'HTTP/2 over TLS'(answer) {
    const { port, stop } = await listening(http2.createSecureServer(identity, handlerFor(answer)));
    return { ask: () => askOverHttp2(`https://localhost:${port}`), stop };
  },
  async supertest(answer) {
    const app = express().use(express.json()).post('/seats', handlerFor(answer));
    const ask = async () => (await request(app).post('/seats').send({ seat: 'A1' })).status;
    return { ask, stop() {} };
  },
  async 'Fastify and axios'(answer) {
    const app = fastify().get('/', async (_request, reply) => reply.code(await answer()).send());
    const url = await app.listen({ host: '127.0.0.1', port: 0 });
    const ask = async () => (await axios.get(url, { proxy: false, validateStatus: null })).status;
    return { ask, stop: () => app.close() };
  },
  async ws(answer) {
    const server = new ws.WebSocketServer({ host: '127.0.0.1', port: 0 });
    server.on('connection', (peer) => peer.on('message', async () => peer.send(await answer())));
    await once(server, 'listening');
    const clients = [0, 1].map(() => new ws.WebSocket(`ws://127.0.0.1:${server.address().port}`));
    await Promise.all(clients.map((client) => once(client, 'open')));
    return {
      ask: async (who) => (clients[who].send('a seat'), Number((await once(clients[who], 'message'))[0])), // prettier-ignore
      stop: () => (clients.forEach((client) => client.close()), server.close()),
    };
  },
  async 'socket.io'(answer) {
    const server = http.createServer();
    const io = new socketIo.Server(server);
    io.on('connection', (peer) => peer.on('book', async (reply) => reply(await answer())));
    const { port } = await listening(server);
    const clients = [0, 1].map(() =>
      socketIoClient(`http://127.0.0.1:${port}`, { forceNew: true }),
    );
    await Promise.all(clients.map((client) => new Promise((go) => client.once('connect', go))));
    return {
      ask: (who) => clients[who].emitWithAck('book'),
      stop: () => (clients.forEach((client) => client.close()), io.close()),
    };
  },
};

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A seat that is sold twice if two requests come within 20 ms, unless `isFixed`. */
class Seat {
  isFixed = false;
  #isTaken = false;

  book = async () => {
    if (this.#isTaken) return 409;
    this.#isTaken = this.isFixed;
    await sleep(20);
    this.#isTaken = true;
    return 201;
  };

  /** The second customer comes late enough for a quiet machine. Gives their statuses. */
  async sellTwice(ask) {
    this.#isTaken = false;
    return (await Promise.all([ask(0), sleep(40).then(() => ask(1))])).sort();
  }
}

module.exports = { STACKS, Seat, listening };
