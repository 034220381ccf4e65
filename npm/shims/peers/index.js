// Child processes and workers, in tests. A whole program is refused them, since they could write past
// the shadow of its files.
'use strict';
const { OWNER, mendPatches } = require('../../guest/patch.js');
const { frames } = require('../../guest/places.js');

let isInstalled = false;

function install() {
  isInstalled = true;
  require('./children.js').install();
  require('./workers.js').install();
  mendPatches();
}

const isMakingWorker = () =>
  frames().some((frame) => frame.getFileName() === 'node:internal/worker');

/**
 * A peer's handles belong to no run.
 * @type {(type: string, resource: any) => (() => void) | undefined}
 */
function adopterOfPeer(type, resource) {
  const isPeers =
    type === 'PROCESSWRAP' || (/^(WORKER|MESSAGEPORT)$/.test(type) && isMakingWorker());
  return isInstalled && isPeers ? () => void (resource[OWNER] = null) : undefined;
}

module.exports = { adopterOfPeer, install };
