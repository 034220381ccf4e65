// What evsim knows of the protocols of real servers. Each has a file, whose Talk follows the bytes
// of one connection, and whose `settle` waits until the server has answered or is blocked.
'use strict';
const other = require('./other.js');

/**
 * @typedef {import('./talk.js').Talk} Talk
 *
 * @typedef {object} Server
 * @property {import('../shims/net/internals.js').Address} to
 * @property {boolean} isPlain It is reached without TLS.
 * @property {(ms: number) => Promise<boolean>} wait Whether anything comes within so many real ms.
 * @property {(cause: string) => void} loosen Rules out a proof.
 *
 * @typedef {object} Kind
 * @property {(bytes: Buffer) => boolean} recognises The first bytes that evsim sees a client write.
 * @property {new (kind: Kind) => Talk} Talk
 * @property {(talks: any[], server: Server) => Promise<void>} settle
 */

/** @type {Kind[]} */
const KINDS = [require('./postgres.js'), require('./redis.js')];

/** @param {Buffer} bytes */
const isKnown = (bytes) => KINDS.some((kind) => kind.recognises(bytes));

/** @param {Buffer | undefined} bytes The client's first, if it has written any. */
function talkFor(bytes) {
  const kind = (bytes && KINDS.find((each) => each.recognises(bytes))) ?? other;
  return new kind.Talk(kind);
}

module.exports = { isKnown, talkFor };
