// What a run starts that the engine does not control. Node announces it as an async resource.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const { frames } = require('./places.js');

/** These never call back, or only within the drain that made them. */
const HARMLESS = /^(PROMISE|TickObject|TTYWRAP|SIGNALWRAP|DNSCHANNEL|\w*HISTOGRAM|BLOBREADER)$/;

/** @type {[RegExp, string][]} */
const KINDS = [
  [/^(Timeout|Immediate)$/, 'a real timer'],
  [/^(TCP|TLS|UDP|HTTP|PIPE|WRITE|SHUTDOWN|GETADDR|GETNAME|QUERY)/, 'a socket or a pipe'],
  [/^(FSEVENT|STATWATCHER)/, 'a watcher of files'],
  [/^(FSREQ|FILEHANDLE|DIRHANDLE)/, 'real work on a file'],
  [/^PROCESSWRAP/, 'a child process'],
  [/^(WORKER|MESSAGEPORT)/, 'a worker or a real message port'],
  [/^ZLIB/, 'work of `zlib` in the thread pool'],
  [/REQUEST$/, 'work of `crypto` in the thread pool'],
];

/** Node makes some resources for calls that finish at once. @param {string} type */
function isOverAtOnce(type) {
  const inNode = frames().filter((frame) => frame.getFileName()?.startsWith('node:'));
  const has = (/** @type {RegExp} */ pattern) =>
    inNode.some((frame) => pattern.test(`${frame.getFileName()} ${frame.getFunctionName()}`));
  if (type === 'ZLIB') return has(/zlib.* (sync|\w+Sync)/);
  if (type === 'MESSAGEPORT') return has(/structured_?clone/i);
  // Whether a job of `crypto` has a callback shows only later.
  return !has(/webcrypto/);
}

/**
 * What a new resource stands for, in words, if that is beyond the engine. A function says whether
 * that is so once the call that made it has returned.
 * @param {string} type
 * @param {any} resource
 * @returns {{ what: string, isSo?: () => boolean } | undefined}
 */
function escapeBy(type, resource) {
  if (HARMLESS.test(type) || resource instanceof AsyncResource) return undefined;
  const what = KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? `asynchronous work (${type})`;
  const isCrypto = what.includes('crypto');
  if (!(isCrypto || type === 'ZLIB' || type === 'MESSAGEPORT') || !isOverAtOnce(type))
    return { what };
  return isCrypto ? { what, isSo: () => resource.ondone !== undefined } : undefined;
}

module.exports = { escapeBy };
