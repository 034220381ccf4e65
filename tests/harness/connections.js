// Small conversations over one connection, made up from a seed, and the order of what both ends see.
'use strict';
const net = require('node:net');
const { once } = require('node:events');

const ACTIONS = {
  write: (socket) => socket.write('a'),
  'write twice': (socket) => (socket.write('b'), socket.write('c')),
  'write and hear': (socket, log) =>
    socket.write('d', (error) => log(`wrote ${error?.code ?? ''}`)),
  'write a lot': (socket, log) => socket.write(Buffer.alloc(70000, 'e'), () => log('wrote a lot')),
  end: (socket) => socket.end(),
  'write and end': (socket) => socket.end('f'),
  destroy: (socket) => socket.destroy(),
  'write and destroy': (socket) => (socket.write('g'), socket.destroy()),
  reset: (socket) => (socket.remotePort ? socket.resetAndDestroy() : socket.destroy()),
  pause: (socket) => socket.pause(),
  'mark the check phase': (_socket, log) => setImmediate(log, 'immediate'),
  'write later': (socket) => setImmediate(() => socket.write('h')),
  'end later': (socket) => setImmediate(() => socket.end()),
  'destroy later': (socket) => setImmediate(() => socket.destroy()),
};
const MOMENTS = { client: ['start', 'connect', 'data', 'end'], server: ['start', 'data', 'end'] };

/** What each end does, and when. */
function conversation(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const pick = (list) => list[((state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 1) >>> 8) % list.length]; // prettier-ignore
  const steps = Array.from({ length: pick([2, 3, 3, 4]) }, () => {
    const side = pick(['client', 'server']);
    return [side, pick(['start', ...MOMENTS[side]]), pick(Object.keys(ACTIONS))];
  });
  return { steps, allowHalfOpen: pick([false, false, true]), isUnix: pick([false, false, true]) };
}

/**
 * Has the conversation, and gives the order of its events. `quiet` waits until nothing more can
 * come, and `path` is for a Unix socket.
 */
async function converse({ steps, allowHalfOpen, isUnix }, quiet, path) {
  const events = [];
  const sockets = [];
  function take(side, socket) {
    const log = (text) => events.push(`${side} ${text}`);
    sockets.push(socket);
    socket.on('data', (bytes) => log(`data ${bytes.length > 9 ? bytes.length : bytes}`));
    socket.on('error', (error) => log(`error ${error.code} ${error.syscall}`));
    for (const name of ['connect', 'end', 'finish', 'close']) socket.on(name, () => log(name));
    for (const [, moment, action] of steps.filter(([who]) => who === side)) {
      const act = () => ACTIONS[action](socket, log);
      if (moment === 'start') act();
      else socket.once(moment, act);
    }
  }
  const server = net.createServer({ allowHalfOpen }, (socket) => {
    events.push('server connection');
    take('server', socket);
  });
  await once(isUnix ? server.listen(path) : server.listen(0, '127.0.0.1'), 'listening');
  const to = isUnix ? { path } : { host: '127.0.0.1', port: server.address().port };
  take('client', net.connect({ ...to, allowHalfOpen }));
  await quiet();
  const order = events.join(', ');
  for (const socket of sockets) socket.destroy();
  server.close();
  return order;
}

module.exports = { conversation, converse };
