// A server whose protocol evsim does not know. It is taken to have finished when it falls silent.
'use strict';
const { Exchanges } = require('./http.js');
const { SILENCE, Talk } = require('./talk.js');

/** In real ms: for the first byte of a reply, if nothing is known of the request, and for more. */
const WAIT = { first: 40, rest: 2, least: 5 };
const LIKENESS = 48;
const MOST_REMEMBERED = 10000;

/**
 * How long to wait for the answer to each kind of request. It is learnt, so that a slow request is
 * waited for alike in every run, and one that gets no answer costs little.
 * @type {Map<string, number>}
 */
const waits = new Map();

/** @param {string} likeness @param {number} ms */
function remember(likeness, ms) {
  if (waits.size >= MOST_REMEMBERED) waits.clear();
  waits.set(likeness, ms);
}

const now = () => Number(process.hrtime.bigint()) / 1e6;

class OtherTalk extends Talk {
  /** What its last request was like, until that is answered. A server may greet unasked. */
  likeness = /** @type {string | undefined} */ ('');
  isAwaited = false;
  #exchanges = new Exchanges();
  #sentAt = 0;

  /** @type {Talk['read']} */
  read(bytes, clearText = bytes) {
    const send = () => {
      this.likeness = clearText.toString('latin1', 0, LIKENESS).replace(/[^a-z]+/gi, ' ');
      this.isAwaited = false;
      this.silence = 0;
    };
    return { text: this.#exchanges.describe('client', clearText), send };
  }

  /** @param {Buffer} bytes */
  receive(bytes) {
    if (this.likeness !== undefined && this.isAwaited) {
      const slow = Math.min(2 * (now() - this.#sentAt), SILENCE.each);
      remember(this.likeness, Math.max(waits.get(this.likeness) ?? 0, WAIT.first, slow));
    }
    this.likeness = undefined;
    return this.#exchanges.describe('server', bytes);
  }

  get owes() {
    return Boolean(this.likeness);
  }

  close() {
    this.likeness = undefined;
  }

  /** @param {import('./index.js').Server} server */
  async awaitAnswer(server) {
    const { likeness } = this;
    if (likeness === undefined || this.isAwaited) return;
    this.isAwaited = true;
    this.#sentAt = now();
    const ms = waits.get(likeness) ?? WAIT.first;
    while (this.likeness !== undefined && (await server.wait(ms)));
    if (this.likeness !== undefined && !waits.has(likeness)) remember(likeness, WAIT.least);
  }
}

/** @type {(talks: OtherTalk[], server: import('./index.js').Server) => Promise<void>} */
async function settle(talks, server) {
  server.loosen('evsim could only wait to see when a real server had answered');
  for (const talk of talks) await talk.awaitAnswer(server);
  await silence(server);
}

/** A server that never falls silent is left to go on. @param {import('./index.js').Server} server */
async function silence(server, ms = WAIT.rest) {
  for (const end = now() + SILENCE.each; now() < end && (await server.wait(ms)););
}

/** @type {import('./index.js').Kind & { silence: typeof silence, WAIT: typeof WAIT }} */
module.exports = { Talk: OtherTalk, WAIT, recognises: () => true, settle, silence };
