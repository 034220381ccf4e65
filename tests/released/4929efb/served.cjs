// Bodies that use a server of this process, or a stub of fetch. Each fails in some order.
const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');

const server = http.createServer((request, reply) => reply.end(request.url)).unref();
const listening = once(server.listen(0, '127.0.0.1'), 'listening');
const at = (path) => `http://127.0.0.1:${server.address().port}${path}`;

async function race(ask, log) {
  await Promise.all(['/a', '/b'].map(async (path) => log.push(await ask(path))));
  assert.deepEqual(log, ['/a', '/b']);
}

const bodies = {
  localFetch: (io, log) => race(async (path) => (await fetch(at(path))).text(), log),
  wrappedSocket(io, log) {
    const get = async (path) => {
      const [reply] = await once(http.get(at(path), { agent: false }), 'response');
      return String(await once(reply, 'data'));
    };
    return race(io.wrap(get), log);
  },
  async stub(io, log) {
    const real = fetch;
    const save = io.wrap(async (text) => text);
    globalThis.fetch = async (path) => ({ path });
    await race(async (path) => save((await fetch(path)).path), log).finally(() => (globalThis.fetch = real));
  },
};

module.exports = { bodies, listening };
