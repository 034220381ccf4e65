// The servers of this process. One that a run starts has no real socket; one that was started
// before keeps its own, but a run's connections do not use it.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { currentRun, perRun } = require('../../guest/patch.js');
const { isOwnAddress, isThisMachine } = require('./hosts.js');
const { CODE } = require('./internals.js');
const { Connection, Lifeline } = require('./local.js');
const { trafficOf } = require('./traffic.js');

/** @typedef {import('./internals.js').Address} Address */
/** @typedef {import('./internals.js').Plug} Plug */
/** @typedef {import('../../guest/run.js').Run} Run */

/** Above those that Linux gives out. */
const FIRST_PORT = 61001;
const PORTS = 65536 - FIRST_PORT;

/** @type {Set<Listener>} */
const listeners = new Set();

const stateOf = perRun(() => ({
  portsGiven: 0,
  /** @type {Address[]} Where it has closed a server. */
  vacated: [],
}));

/** Whether what is sent to `to` comes to a socket that is bound to `at`. @param {Address} at @param {Address} to */
function covers(at, to) {
  if (at.port !== to.port) return false;
  if (at.port === -1) return path.resolve(at.address) === path.resolve(to.address);
  const address = plainly(to.address);
  const isAny = at.address === '::' || (at.address === '0.0.0.0' && !address.includes(':'));
  return isAny ? isOwnAddress(address) : at.address === address;
}

/** The address that a connection to `address` really goes to. @param {string} address */
const plainly = (address) =>
  ({ '0.0.0.0': '127.0.0.1', '::': '::1' })[address] ?? address.replace(/^::ffff:(?=.*\.)/, '');

/** @param {Run} run */
function freePort(run) {
  for (;;) {
    const port = FIRST_PORT + (stateOf(run).portsGiven++ % PORTS);
    if (![...listeners].some(({ at }) => at.port === port)) return port;
  }
}

class Listener {
  /** @type {Set<Connection>} Those that it has yet to accept. */
  #backlog = new Set();
  #lifeline = new Lifeline();

  /** @param {Plug} plug @param {Address} at */
  constructor(plug, at) {
    this.plug = plug;
    this.at = at;
    plug.attach(this);
    listeners.add(this);
    this.noteChange();
  }

  noteChange() {
    this.#lifeline.set('server', listeners.has(this) && this.plug.isReferenced);
  }

  /** @param {() => void} done */
  close(done) {
    const run = currentRun();
    if (run) stateOf(run).vacated.push(this.at);
    listeners.delete(this);
    this.noteChange();
    for (const connection of this.#backlog) connection.server.close(() => {}, true);
    this.plug.realClose(run ? undefined : done);
  }

  /** @param {Run} run @param {Plug} plug @param {Address} to @param {import('./internals.js').Done} done */
  connect(run, plug, to, done) {
    const connection = new Connection();
    const { client, server } = connection;
    const address = plainly(to.address);
    const port = plug.local?.port || freePort(run);
    const seen = this.at.address === '::' && !address.includes(':') ? `::ffff:${address}` : address;
    plug.isVirtual = true;
    plug.local = { address, port };
    client.attach(plug);
    this.#backlog.add(connection);
    const accept = () => {
      this.#backlog.delete(connection);
      this.plug.accept((accepted) => {
        accepted.isVirtual = true;
        accepted.local = { address: seen, port: to.port };
        accepted.peer = { address: seen, port: to.port === -1 ? -1 : port };
        server.attach(accepted);
      });
    };
    server.inbox.send({ what: accept, name: 'accept', describe: () => 'a new connection' });
    client.inbox.send({
      what: () => plug.inContext(() => done(client.finishConnect())),
      name: 'connect',
      describe: () => 'the answer to a connect',
    });
  }
}

/** Binds a server that a run starts, and gives the status. @param {Run} run @param {Plug} plug @param {Address} at */
function bind(run, plug, at) {
  if (at.port !== -1 && !isOwnAddress(at.address)) return CODE.noAddress;
  const isTaken = [...listeners].some((other) => covers(other.at, at) || covers(at, other.at));
  if (isTaken || (at.port === -1 && at.address[0] !== '\0' && fs.existsSync(at.address)))
    return CODE.inUse;
  plug.isVirtual = true;
  at.port ||= freePort(run);
  trafficOf(run).opened.add(plug);
  return 0;
}

/** @param {Address} to */
const listenerAt = (to) => [...listeners].find(({ at }) => covers(at, to));

/** Whether a server of the run's was there, so that nothing else can be. @param {Run} run @param {Address} to */
const isVacated = (run, to) => stateOf(run).vacated.some((at) => covers(at, to));

/** Whether the run has, or has had, a server for this URL. @param {Run} run @param {string} url */
function isOwnServer(run, url) {
  if (!URL.canParse(url)) return false;
  const { hostname, port, protocol } = new URL(url);
  const number = Number(port || (protocol === 'https:' ? 443 : 80));
  const known = [...[...listeners].map(({ at }) => at), ...stateOf(run).vacated];
  return isThisMachine(hostname) && known.some((at) => at.port === number);
}

module.exports = { Listener, bind, isOwnServer, isVacated, listenerAt };
