// One connection to a real server, as its protocol sees it. Each kind of server has its own.
'use strict';

/**
 * @typedef {object} Request
 * @property {string} text In the user's terms.
 * @property {() => void} send Called as it reaches the server.
 */

/** In ms: how often a run's time stops for a server that is silent, and for how long in all. */
const SILENCE = { each: 1000, most: 10000 };
const LONGEST_TEXT = 100;

class Talk {
  /** The client has yet to be let in. */
  isOpening = false;
  /** The server waits for the client to prove who it is. */
  isChallenged = false;
  /** The server will close the connection. */
  isEnding = false;
  /** Clients keep several such connections, and open more as they need them. */
  isPooled = false;
  /** In real ms: how long its reply has been waited for in vain. */
  silence = 0;

  /** @param {import('./index.js').Kind} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /** Takes what the client writes. @param {Buffer} _bytes @param {Buffer} [_clearText] @returns {Request} */
  read(_bytes, _clearText) {
    return { text: '', send() {} };
  }

  /** Takes what the server writes, and gives that in the user's terms. @param {Buffer} _bytes */
  receive(_bytes) {
    return '';
  }

  /** Whether the server has yet to answer. */
  get owes() {
    return false;
  }

  /** After how many ms of the run's time the server's own clock may make it answer; or 0. */
  get patience() {
    return this.owes && this.silence < SILENCE.most ? SILENCE.each : 0;
  }

  /** How long to wait for that, in real ms. */
  get realPatience() {
    return this.patience;
  }

  /** @param {number} ms */
  noteSilence(ms) {
    this.silence += ms;
  }

  /** A run begins to use the server. */
  begin() {}

  /** What to send, once a run is over, to free the locks that it has left. @returns {Buffer | undefined} */
  undo() {
    return undefined;
  }

  close() {}
}

/** On one line. @param {string} text */
function shorten(text) {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT - 1)}…` : line;
}

/** What is near one of these words is not shown. */
const SECRET = /pass|pwd|secret|token|auth|credential|api.?key|private|signature|sess|cookie/i;

module.exports = { SECRET, SILENCE, Talk, shorten };
