// A broadcast yields to the loop after each client. One that leaves between two immediates makes it skip another.
// Fix: walk a copy.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const net = io.wrap({ async message() {}, async ping() {}, async goodbye() {} }, { name: 'net' });
  const clients = ['a', 'b', 'c', 'd'], told = [];
  async function broadcast() {
    await net.message();
    await new Promise((go) => setImmediate(go));
    for (const client of fixed ? [...clients] : clients) {
      told.push(client);
      await new Promise((go) => setImmediate(go));
    }
  }
  await Promise.all([broadcast(), net.ping().then(() => net.goodbye('a')).then(() => clients.shift())]);
  assert.deepEqual(told.filter((client) => client !== 'a'), ['b', 'c', 'd']);
};
