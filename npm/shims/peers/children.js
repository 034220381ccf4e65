// Child processes. Each pipe is a lane, and so are the messages, so an exit may come before any of them.
'use strict';
const { ChildProcess } = require('node:child_process');
const path = require('node:path');
const { Writable } = require('node:stream');
const { aside, replace } = require('../../guest/patch.js');
const { Peer, emitted, override } = require('./peer.js');

/** @param {any} child One that has just been spawned. */
function follow(child) {
  const handle = child._handle;
  // Its arguments may hold credentials.
  const name = `child process ${path.basename(String(child.spawnfile))}`;
  const peer = new Peer(name, child, () => child.kill('SIGKILL'));
  for (const [index, stream] of child.stdio?.entries() ?? []) {
    peer.holdStream(stream, ['input', 'output', 'error output'][index] ?? `pipe ${index}`);
    // Any other socket that a run did not open refuses its writes.
    if (stream) override(stream, 'write', Writable.prototype.write);
  }
  for (const key of ['send', 'disconnect', '_disconnect']) peer.keepOutside(child, key, 'input');
  peer.around(child, 'kill', (call) => (peer.join(), call()));

  peer.holdCalls(handle, 'onexit', 'exit', () => 'exit');
  peer.expect(handle, 'onexit', () => true);
  peer.around(handle, 'onexit', (call) => {
    // Its id may be another process's by the time that the run hears of this.
    override(handle, 'kill', () => 0);
    return call();
  });

  peer.around(child, 'emit', (call, [event]) => {
    if (event !== 'close') return call();
    const close = () => ((peer.isAlive = false), call());
    return peer.isHolding('messages') ? peer.hold('messages', '', close) : close();
  });
  peer.holdCalls(child, 'emit', 'messages', emitted);
  // Node announces this in a tick of the step in progress.
  peer.around(child, 'emit', (call, [event]) => (event === 'spawn' ? peer.inRun(call) : call()));
  peer.join(true);
}

function install() {
  replace(ChildProcess.prototype, 'spawn', {
    apply(spawn, child, values) {
      const result = aside(() => Reflect.apply(spawn, child, values));
      follow(child);
      return result;
    },
  });
}

module.exports = { install };
