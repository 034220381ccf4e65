// Which hosts a run may reach: this machine, and those that `allow` names.
'use strict';
const { AsyncLocalStorage } = require('node:async_hooks');
const os = require('node:os');
const { aside, perRun } = require('../../guest/patch.js');
const { here, inBrackets } = require('../../guest/places.js');
const { CODE } = require('./internals.js');
const { post, trafficOf } = require('./traffic.js');

/** @typedef {import('../../guest/run.js').Run} Run */

const LOOPBACK = /^((::ffff:)?127(\.\d+){3}|::1|::|0\.0\.0\.0)$/;

/** @type {Map<string, [status: number, found?: string[]]>} A real look-up is made once. */
const answers = new Map();
/** @type {Set<Set<string>>} */
const watches = new Set();

/** The addresses that the run has found for hosts that it may reach. @type {(run: Run) => Set<string>} */
const foundBy = perRun(() => new Set());

/** As in a URL, or not. @param {string} host */
const plainly = (host) => host.toLowerCase().replace(/^\[(.*)\]$|\.$/, '$1');

/** @param {string} address */
const isOwnAddress = (address) =>
  LOOPBACK.test(address) ||
  Object.values(os.networkInterfaces()).some((list) => list?.some((own) => own.address === address)); // prettier-ignore

/** @param {string} host A name or an address. */
function isThisMachine(host) {
  const plain = plainly(host);
  return /(^|\.)localhost$/.test(plain) || isOwnAddress(plain) || plain === plainly(os.hostname());
}

/** @type {(run: Run) => AsyncLocalStorage<boolean>} */
const licenceOf = perRun((run) => {
  const licence = new AsyncLocalStorage();
  run.atEnd(() => licence.disable());
  return licence;
});

/** Calls the target of `io.wrap`, which may reach any host. @type {<T>(run: Run, work: () => T) => T} */
const withAnyHost = (run, work) => licenceOf(run).run(true, work);

/** @param {Run} run @param {string} host A name or an address. */
const isReachable = (run, host) =>
  isThisMachine(host) ||
  foundBy(run).has(host) ||
  (Boolean(licenceOf(run).getStore()) && Boolean(foundBy(run).add(host))) ||
  run.options.allow.some((allowed) => plainly(allowed) === plainly(host));

/** Ends the run, which has tried to reach `host`. @param {Run} run @param {string} host */
function refuseHost(run, host) {
  const advice = !run.isTest
    ? 'a whole program may connect only to its own servers'
    : run.options.isSuite
      ? `Mock it, or give --allow ${host}.`
      : `Mock it, or give \`allow: ['${host}']\`.`;
  run.stop(`it tried to reach ${host}${inBrackets(here())}, which is not allowed.\n${advice}`);
}

/** @type {(run: Run, ...values: Parameters<import('./internals.js').Network['lookUp']>) => number} */
function lookUp(run, name, key, ask, done) {
  if (run.isOver) return 0;
  if (!isReachable(run, name)) return (refuseHost(run, name), CODE.noSuchHost);
  const traffic = trafficOf(run);
  const answer = () => {
    const [status, found] = /** @type {[number, string[]?]} */ (answers.get(key));
    for (const address of found ?? []) foundBy(run).add(address);
    done(status, found);
  };
  if (!answers.has(key)) {
    traffic.waitFor(
      aside(
        () =>
          new Promise((resolve) => {
            const status = ask((status, found) => resolve(answers.set(key, [status, found])));
            if (status !== 0) resolve(answers.set(key, [status]));
          }),
      ),
    );
  }
  if (traffic.visit?.hasPool) traffic.soon(answer);
  else post(() => ({ name: 'look-up', describe: () => `the address of ${name}` }), answer);
  return 0;
}

/** Notes that code outside any run has reached a host. @param {string} host */
function noteReached(host) {
  for (const hosts of watches) hosts.add(host);
}

/**
 * Begins to watch which hosts real code reaches. The result ends that, and gives those that are
 * neither this machine nor in `allow`.
 * @param {string[]} allow
 */
function watchHosts(allow) {
  /** @type {Set<string>} */
  const hosts = new Set();
  watches.add(hosts);
  return () => {
    watches.delete(hosts);
    const allowed = allow.map(plainly);
    return [...hosts].filter((host) => !isThisMachine(host) && !allowed.includes(plainly(host)));
  };
}

module.exports = {
  isOwnAddress,
  isThisMachine,
  isReachable,
  lookUp,
  noteReached,
  refuseHost,
  watchHosts,
  withAnyHost,
};
