// A connection of evsim's own to a real server, on which it asks how things stand. It does not keep
// the process alive, and is closed with any of the client's, so as never to be the last.
'use strict';
const net = require('node:net');
const timers = require('node:timers');
const { aside, originalOf } = require('../guest/patch.js');

const [realTimeout, realClear] = [originalOf(timers.setTimeout), originalOf(timers.clearTimeout)];

/** In real ms. */
const PATIENCE = 5000;

/** @type {WeakSet<object>} */
const sideSockets = new WeakSet();

class Side {
  isOpen = true;
  #socket = new net.Socket();
  #bytes = Buffer.alloc(0);
  #hear = () => {};

  /** @param {import('../shims/net/internals.js').Address} to */
  constructor({ address, port }) {
    const socket = this.#socket;
    sideSockets.add(socket);
    socket.on(
      'data',
      (bytes) => ((this.#bytes = Buffer.concat([this.#bytes, bytes])), this.#hear()),
    );
    socket.on('error', () => {}).on('close', () => this.close());
    socket.connect(port === -1 ? { path: address } : { host: address, port });
    socket.setNoDelay().unref();
  }

  /**
   * Gives the answer once `isWhole` says so, or nothing if the server does not.
   * @param {Buffer | string} request
   * @param {(bytes: Buffer) => boolean} isWhole
   * @returns {Promise<Buffer | undefined>}
   */
  ask(request, isWhole) {
    return new Promise((resolve) => {
      if (!this.isOpen) return resolve(undefined);
      const timer = realTimeout(() => this.close(), PATIENCE);
      this.#bytes = Buffer.alloc(0);
      this.#hear = () => {
        if (this.isOpen && !isWhole(this.#bytes)) return;
        realClear(timer);
        resolve(this.isOpen ? this.#bytes : undefined);
      };
      this.#socket.write(request);
    });
  }

  /** @param {Buffer} [farewell] */
  close(farewell) {
    if (!this.isOpen) return;
    this.isOpen = false;
    aside(() => {
      if (farewell) this.#socket.write(farewell);
      this.#socket.destroy();
    });
    this.#hear();
  }
}

/** @param {object} socket */
const isSide = (socket) => sideSockets.has(socket);

module.exports = { Side, isSide };
