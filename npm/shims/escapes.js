// What a run starts that no shim has taken. Node announces it as an async resource.
'use strict';
const { AsyncResource } = require('node:async_hooks');
const { adopterOf } = require('./jobs.js');
const sockets = require('./net/index.js');
const { frames } = require('../guest/places.js');
const { adopterOfPeer } = require('./peers/index.js');
const { adopterOfTimer } = require('./real-timers.js');

/** These never call back, or only within the drain that made them. */
const HARMLESS = /^(PROMISE|TickObject|TTYWRAP|SIGNALWRAP|DNSCHANNEL|DIRHANDLE|\w*HISTOGRAM|BLOBREADER|CustomGC)$/; // prettier-ignore

/** @type {[RegExp, string][]} */
const KINDS = [
  [/^(GETADDR|GETNAME|QUERY)/, 'a look-up of a host'],
  [/^(TCP|TLS|UDP|HTTP|PIPE|WRITE|SHUTDOWN)/, 'a socket or a pipe'],
  [/^(FSEVENT|STATWATCHER)/, 'a watcher of files'],
  [/^(FSREQ|FILEHANDLE)/, 'real work on a file'],
  [/^PROCESSWRAP/, 'a child process'],
  [/^(WORKER|MESSAGEPORT)/, 'a worker or a real message port'],
];

/** Older Nodes clone a value by sending it through a port. */
const isCloning = () =>
  frames().some((frame) => /^node:.*structured_?clone/i.test(`${frame.getFileName()} ${frame.getFunctionName()}`)); // prettier-ignore

/**
 * What a new resource stands for, in words, if that is beyond the engine; or else how a run can
 * take it over.
 * @param {string} type
 * @param {any} resource
 * @returns {{ what: string, adopt?: (run: import('../guest/run.js').Run) => void } | undefined}
 */
function escapeBy(type, resource) {
  if (HARMLESS.test(type) || resource instanceof AsyncResource) return undefined;
  if (type === 'MESSAGEPORT' && isCloning()) return undefined;
  const what = KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? `asynchronous work (${type})`;
  const adopt =
    sockets.adopterOf(type, resource) ??
    adopterOfTimer(type, resource) ??
    adopterOfPeer(type, resource) ??
    adopterOf(type, resource);
  return { what, adopt };
}

module.exports = { escapeBy };
