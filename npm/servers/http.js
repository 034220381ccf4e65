// Tells the bytes of a connection in the user's terms, as far as they are HTTP. Headers, bodies and
// the bytes of other protocols are never shown.
'use strict';
const { withoutCredentials } = require('../guest/credentials.js');
const { shorten } = require('./talk.js');

const LONGEST_LINE = 2048;
const REQUEST = /^([A-Z-]+) (\S+) HTTP\/1\.\d\r/;

/** Whether they begin a request, after which the connection is still one of HTTP. @param {Buffer} bytes */
function isRequest(bytes) {
  const start = bytes.toString('latin1', 0, LONGEST_LINE);
  return REQUEST.test(start) && !/^(upgrade:|connect )/im.test(start);
}

class Exchanges {
  /** @type {string[]} Requests that have had no final response. */
  open = [];
  /** What each side began to send last. */
  #last = { client: '', server: '' };
  #isWebSocket = false;

  /** @param {'client' | 'server'} from @param {Buffer} bytes */
  describe(from, bytes) {
    const size = `${bytes.length} byte${bytes.length === 1 ? '' : 's'}`;
    if (this.#isWebSocket) return `a WebSocket message from the ${from} (${size})`;
    const start = bytes.toString('latin1', 0, LONGEST_LINE);
    const request = from === 'client' && REQUEST.exec(start);
    const status = from === 'server' && /^HTTP\/1\.\d (\d{3})/.exec(start)?.[1];
    if (request) {
      this.#last.client = shorten(`${request[1]} ${withoutCredentials(request[2])}`);
      this.open.push(this.#last.client);
    } else if (status) {
      this.#isWebSocket = status === '101' && /^upgrade: *websocket/im.test(start);
      const isFinal = Number(status) > 199 || status === '101';
      this.#last.server = `${(isFinal ? this.open.shift() : this.open[0]) ?? 'a request'} → ${status}`;
    } else {
      return this.#last[from] ? `more of ${this.#last[from]}` : `${size} from the ${from}`;
    }
    return request ? `request ${this.#last.client}` : this.#last.server;
  }
}

module.exports = { Exchanges, isRequest };
