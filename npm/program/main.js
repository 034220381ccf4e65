// Turns this process into one run of a program, for `--runtime node`. The engine ends it.
'use strict';
const { createHook } = require('node:async_hooks');
const { readSync, writeSync } = require('node:fs');
const { isModule, prepareEntry } = require('./entry.js');
const { escapeBy } = require('../shims/escapes.js');
const { installInContexts, installRefusals, surround } = require('./outside.js');
const { currentRun, mendPatches } = require('../guest/patch.js');
const { bequeath, here, placeOfSyntaxError } = require('../guest/places.js');
const { ProgramRun } = require('./program.js');
const shadow = require('./shadow/index.js');
const { Stepper } = require('../guest/stepper.js');
const { CALL, ORDER, Wire } = require('../guest/wire.js');

const { _kill, pid } = /** @type {any} */ (process);
const SIGKILL = 9;
/** Once the engine has gone, none of the program's code may run, nor may Node write a profile. */
const die = () => /** @type {never} */ (_kill(pid, SIGKILL));

/** @param {number} fd @returns {import('../guest/wire.js').Transport} */
function blocking(fd) {
  const room = Buffer.allocUnsafe(1 << 16);
  /** @type {<T>(transfer: () => T) => T} */
  const orDie = (transfer) => {
    try {
      return transfer();
    } catch {
      return die();
    }
  };
  return {
    write(bytes) {
      for (let at = 0; at < bytes.length;) at += orDie(() => writeSync(fd, bytes, at));
    },
    read: () => Buffer.from(room.subarray(0, orDie(() => readSync(fd, room)) || die())),
  };
}

/** @param {ProgramRun} run */
function watch(run) {
  createHook({
    /** @param {any} resource */
    init(_id, type, _trigger, resource) {
      if (type === 'PROMISE') {
        if (run.firstPromise === null) run.firstPromise = resource;
        // Node marks each promise for a hook, and the marks would be printed with it.
        for (const mark of Object.getOwnPropertySymbols(resource))
          Object.defineProperty(resource, mark, { enumerable: false });
      } else if (type === 'TickObject') {
        bequeath(resource, here());
      } else if (type === 'Test') {
        run.tests.add(resource);
      } else if (currentRun()) {
        run.notice(escapeBy(type, resource));
      }
    },
    before() {
      if (++run.callbacksInStep > run.mostSteps) run.ask(CALL.starve, {});
    },
  }).enable();
}

/** @param {Wire} wire @param {string} file */
function examine(wire, file) {
  try {
    wire.putLast(CALL.hello, { a: Number(isModule(file)) });
  } catch (/** @type {any} */ error) {
    const place = wire.site('', placeOfSyntaxError(error));
    wire.putLast(CALL.refuse, { place, text: error.message });
  }
}

/**
 * @param {number} fd
 * @param {string} folder For the shadow.
 * @param {string} certificates What NODE_EXTRA_CA_CERTS was.
 */
function serve(fd, folder, certificates) {
  const wire = new Wire(blocking(fd));
  // Node's own listener would print the process's id.
  process.removeAllListeners('warning');
  shadow.install(folder);
  if (certificates) require('./certificates.js').install(certificates);
  require('../shims/index.js');
  require('./assertions.js').install();
  installRefusals();
  installInContexts();
  mendPatches();
  new Stepper(wire, {
    begin(order) {
      if (order.kind === ORDER.examine) return void examine(wire, order.text);
      const run = new ProgramRun(wire, order);
      shadow.serve(run);
      prepareEntry(run);
      surround(run);
      watch(run);
      return run;
    },
  }).go();
}

module.exports = { serve };
