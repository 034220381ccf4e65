// Sockets. This file says whose each one is: local.js has those with both ends in this process,
// remote.js those to a real server, and any other is left real or refused.
'use strict';
const fs = require('node:fs');
const { currentRun, perRun } = require('../../guest/patch.js');
const { here, inBrackets } = require('../../guest/places.js');
const { isRequest } = require('../../servers/http.js');
const { isKnown } = require('../../servers/index.js');
const { isSide } = require('../../servers/side.js');
const chores = require('./chores.js');
const hosts = require('./hosts.js');
const internals = require('./internals.js');
const { Listener, bind, isVacated, listenerAt } = require('./listeners.js');
const { adopt } = require('./local.js');
const { Remote } = require('./remote.js');
const { post, realTurn, tellOwner, trafficOf } = require('./traffic.js');
const { Visit } = require('./visit.js');

/** @typedef {import('./internals.js').Plug} Plug */
/** @typedef {import('./internals.js').Address} Address */
/** @typedef {import('../../guest/run.js').Run} Run */

const { CODE } = internals;
/** Of the real loop: for one end to close, the other to read that, and it to close too. */
const TURNS_TO_CLOSE = 5;

/** Real connections that no run has taken over: those that this process made, and those that it accepted. */
const real = { /** @type {Set<Plug>} */ made: new Set(), /** @type {Set<Plug>} */ accepted: new Set() }; // prettier-ignore
/** @type {Set<Remote>} */
const remotes = new Set();
/** @type {WeakSet<Plug>} Those that have been written to. */
const spoken = new WeakSet();
/** @type {Set<Plug>} The real ones that have made requests. */
const httpClients = new Set();

/** @param {Plug} plug */
function remoteOf(plug) {
  if (plug.model instanceof Remote) return plug.model;
  const remote = new Remote(plug, () => void remotes.delete(remote));
  remotes.add(remote);
  chores.noteServer();
  return remote;
}

/** @param {Plug} plug */
function listen(plug) {
  const at = plug.isVirtual || plug.local?.port === -1 ? plug.local : plug.addressBy('getsockname');
  if (!at || plug.model) return;
  new Listener(plug, at);
  plug.watchAccepts((accepted) => {
    accepted.local = at;
    real.accepted.add(accepted);
  });
}

/** The other end of a real connection, if this process has it. @param {Plug} client */
function otherEndOf(client) {
  const to = /** @type {Address} */ (client.peer);
  const port = client.addressBy('getsockname')?.port;
  // Those of a Unix socket have no names, but are accepted in the order that they were made.
  return [...real.accepted].find((server) =>
    to.port === -1
      ? server.local === listenerAt(to)?.at
      : server.addressBy('getpeername')?.port === port &&
        server.addressBy('getsockname')?.port === to.port,
  );
}

/** Takes in what was opened before the run, when the run first uses a socket. */
const enter = perRun((run) => {
  const traffic = trafficOf(run);
  // Some were opened before evsim was loaded.
  for (const { plug, isServer, isAccepted } of internals.activePlugs()) {
    if (isServer) listen(plug);
    else if (
      !plug.model &&
      !real.accepted.has(plug) &&
      (plug.peer ??= plug.addressBy('getpeername'))
    )
      (isAccepted ? real.accepted : real.made).add(plug);
  }
  for (const client of real.made) {
    if (client.owner?.connecting) continue;
    const server = otherEndOf(client);
    if (server) {
      if (client.model instanceof Remote) client.model.forget();
      real.accepted.delete(server);
      adopt(client, server);
    } else if (isAllowed(run, client)) {
      remoteOf(client);
    } else {
      continue;
    }
    real.made.delete(client);
  }
  if (remotes.size > 0) traffic.visit = new Visit(traffic, remotes);
  return traffic;
});

/** @param {Run} run @param {Plug} plug */
function isAllowed(run, { peer, host }) {
  if (!peer || peer.port === -1 || hosts.isReachable(run, peer.address)) return true;
  return !hosts.isThisMachine(host) && hosts.isReachable(run, host);
}

/** @param {number} status @param {import('./internals.js').Done} done */
function fail(status, done) {
  const describe = () => 'the refusal of a connect';
  post(() => ({ name: 'connect', describe }), () => done(status)); // prettier-ignore
  return 0;
}

/** @type {import('./internals.js').Network['connect']} */
function connect(plug, to, done) {
  const run = currentRun();
  if (!run) {
    if (to.port !== -1 && !hosts.isOwnAddress(to.address)) hosts.noteReached(plug.host);
    // Something else may really have that port.
    if (listenerAt(to)?.plug.isVirtual) return CODE.refused;
    if (!isSide(plug.owner)) real.made.add(plug);
    return plug.realConnect(done);
  }
  // Its client may try again for as long as it is told of a failure.
  if (run.isOver) return 0;
  const traffic = enter(run);
  const listener = listenerAt(to);
  if (listener) return (listener.connect(run, plug, to, done), 0);
  if (to.port === -1 && to.address[0] !== '\0' && !fs.existsSync(to.address))
    return fail(CODE.noFile, done);
  if (isVacated(run, to)) return fail(CODE.refused, done);
  if (!run.isTest || !isAllowed(run, plug)) {
    hosts.refuseHost(run, plug.host);
    return fail(CODE.refused, done);
  }
  const visit = (traffic.visit ??= new Visit(traffic, remotes));
  const remote = remoteOf(plug);
  visit.open(remote);
  remote.connect(done);
  return 0;
}

/** @type {import('./internals.js').Network['beforeWrite']} */
function beforeWrite(plug, bytes) {
  const run = currentRun();
  const isFirst = !spoken.has(plug);
  spoken.add(plug);
  if (plug.peer && !plug.isVirtual && isRequest(plug.clearText ?? bytes)) httpClients.add(plug);
  if (!run) {
    if (plug.peer && plug.peer.port !== -1 && !plug.isVirtual) hosts.noteReached(plug.host);
    // A protocol is followed from its start, since a run may find it in any state.
    if (isFirst && real.made.has(plug) && isKnown(bytes)) remoteOf(plug);
    return true;
  }
  if (!plug.model && !real.accepted.has(plug)) {
    plug.peer ??= plug.addressBy('getpeername');
    if (plug.peer) real.made.add(plug);
  }
  const traffic = enter(run);
  traffic.hasNativeWork ||= Boolean(plug.twin);
  if (plug.isVirtual) return true;
  if (!isAllowed(run, plug)) return (hosts.refuseHost(run, plug.host), false);
  if (plug.model || !plug.peer) return true;
  // Its other end is another process's, or was hidden when the run first looked.
  real.made.delete(plug);
  const visit = (traffic.visit ??= new Visit(traffic, remotes));
  remoteOf(plug).visit = visit;
  return true;
}

/** @type {import('./internals.js').Network} */
const network = {
  connect,
  listen,
  beforeWrite,
  bind(plug, at) {
    const run = currentRun();
    return run && (enter(run), bind(run, plug, at));
  },
  beforeClose(plug) {
    const run = currentRun();
    if (run) enter(run).opened.delete(plug);
    for (const set of [real.made, real.accepted, httpClients]) set.delete(plug);
    if (!run || plug.model) return;
    plug.attach({
      close: (done) => (plug.realClose(), tellOwner(plug, 'close', 'close of a socket', done)),
    });
  },
  lookUp(...values) {
    const run = /** @type {Run} */ (currentRun());
    enter(run);
    return hosts.lookUp(run, ...values);
  },
  mayAsk(host, what) {
    const run = currentRun();
    if (!run) hosts.noteReached(host);
    else if (hosts.isReachable(run, host)) run.refuse(what);
    else hosts.refuseHost(run, host);
    return !run;
  },
};

/** @type {(run: Run, stream: object, place: import('../../guest/places.js').Place | undefined) => void} */
function checkStream(run, stream, place) {
  if (internals.isOnAdoptedSession(stream)) return;
  const what = `it used a session of HTTP/2${inBrackets(place)} that was opened before the run`;
  run.stop(`${what}.\nConnect within the test. The server may be started before it.`);
}

const RESOURCES = /^((TCP|PIPE)(SERVER)?WRAP|TLSWRAP|JSSTREAM|HTTP\w+|WRITEWRAP|SHUTDOWNWRAP)$/;

/** What takes over a new resource, if it is one of a socket's. @type {(type: string, resource: any) => ((run: Run) => void) | undefined} */
function adopterOf(type, resource) {
  if (type === 'Timeout') return chores.adopterOf(resource);
  if (!internals.isSupported || !RESOURCES.test(type)) return undefined;
  return (run) => {
    if (type === 'HTTPINCOMINGMESSAGE') chores.dateResponses();
    if (type === 'HTTP2SESSION') internals.adoptSession(resource, network);
    if (type === 'HTTP2STREAM') process.nextTick(checkStream, run, resource, here());
    if (/^(TLS|HTTP2)/.test(type)) trafficOf(run).hasNativeWork = true;
  };
}

/** Whether what a run writes to this socket is ordered. @param {any} socket */
const isOrdered = (socket) => internals.isSupported && internals.hasPlug(socket);

/**
 * Comes before each run. An idle connection of an HTTP client's is closed, since a run would differ
 * if it found one. Returns a promise if that has to be waited for.
 */
function prepare() {
  const idle = [...httpClients].filter((plug) => !plug.isReferenced);
  if (idle.length === 0) return void chores.tidy();
  for (const plug of idle) {
    httpClients.delete(plug);
    plug.owner?.destroy();
  }
  return (async () => {
    for (let turn = 0; turn < TURNS_TO_CLOSE; turn++) await realTurn();
  })();
}

function install() {
  internals.install(network);
  chores.install();
}

module.exports = { adopterOf, install, isOrdered, prepare };
