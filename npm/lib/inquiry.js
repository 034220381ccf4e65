// One call of the engine (src/library/inquiry.h), on this thread. The engine runs whenever the wire is
// asked for an order that has not come.
'use strict';
const { closeSync, openSync, readSync, statSync } = require('node:fs');
const { Link } = require('../engine/link.js');
const { aside, originalOf, realProcess } = require('../guest/patch.js');
const { CALL, Wire } = require('../guest/wire.js');
const { withCodecs } = require('./sandbox.js');

const { Engine } = withCodecs(() => require('../engine/engine.js'));
const { loadEngine } = require('../engine/node.js');

/**
 * @typedef {object} Request
 * @property {Record<string, string | undefined>} texts
 * @property {Record<string, number | boolean | undefined>} numbers
 *
 * @typedef {object} Findings What src/library/verdict.c writes.
 * @property {string} [error] If it has this, it has nothing else.
 * @property {boolean} fits Whether a schedule that was given does.
 * @property {boolean} hasFailed
 * @property {boolean} isUsual The run that is told is the usual one.
 * @property {boolean} isSteady That is the only order.
 * @property {number} replays How often the failure was run again.
 * @property {number} failedReplays
 * @property {number} runs
 * @property {number} steps Of the usual run.
 * @property {'none' | 'sampled' | 'budget' | 'endless' | 'run' | 'refused'} cut Why not every order was covered.
 * @property {string} reason The same, in the engine's words.
 * @property {import('../guest/places.js').Place} [place]
 * @property {string} looseness Why nothing can be proved, if so.
 * @property {string} inconstancy How two runs differed that should not have, if any did.
 * @property {import('./index.js').Assumption[]} assumes
 * @property {string} [profile] For a request of one sample.
 * @property {string} schedule
 * @property {string[]} departures
 * @property {number} lateness How many ms of the allowance the failure needs, once it is trimmed.
 * @property {string} [page] The viewer's, as HTML.
 * @property {boolean} [pageIsInput] The file that it was to be written to is one of the test's.
 */

const MAJOR = parseInt(realProcess.versions.node);
const STACK_SIZE = 256 << 10;
/** An instance that has grown past this is not kept for the next call. */
const LARGEST_KEPT = 64 << 20;
const MOST_KEPT = 4;

const hrtime = originalOf(realProcess.hrtime);

/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {Instance[]} */
const idle = [];

/** An engine, on a system where it can only read the files that a run names. */
class Instance {
  /** What it has written, which it does only as it dies. */
  complaint = '';
  /** @type {import('../engine/engine.js').System} */
  system = {
    args: [],
    env: {},
    stackSize: STACK_SIZE,
    now: () => hrtime().reduce((seconds, nanoseconds) => seconds * 1e3 + nanoseconds / 1e6),
    deferInterrupts() {},
    isInterrupted: () => false,
    isTerminal: () => false,
    open: (path) => openSync(path, 'r'),
    close: closeSync,
    read: (descriptor, bytes) => readSync(descriptor, bytes),
    write: (_descriptor, bytes) => ((this.complaint += Buffer.from(bytes)), bytes.length),
    examine: (path) => statSync(path),
  };
  engine = new Engine((compiled ??= loadEngine()), this.system);
}

class Inquiry {
  /** @type {Findings | undefined} Once the engine has ended. */
  findings;
  wire = new Wire({
    write: (bytes) => this.#link.write(bytes),
    read: (ms) => this.#guarded(() => this.#link.read(ms)),
  });

  #instance = idle.pop() ?? new Instance();
  #link = new Link(this.#instance.engine);

  /** @param {Request} request */
  constructor({ texts, numbers }) {
    const { engine, system } = this.#instance;
    Object.assign(system, { env: texts, numbers, channels: { start: () => this.#link.channel } });
    this.wire.putLast(CALL.hello, { a: MAJOR });
    this.wire.flush();
    this.#guarded(() => (engine.start('inquire'), engine.isSuspended ? 'silent' : 'closed'));
  }

  /**
   * Lets the engine run, outside any run. The user's code may have left it too little stack.
   * @param {() => Uint8Array | 'silent' | 'closed'} work
   */
  #guarded(work) {
    if (this.findings) return 'closed';
    try {
      const news = aside(work);
      if (news === 'closed') this.#conclude();
      return typeof news === 'string' ? news : Buffer.from(news.buffer, news.byteOffset, news.length); // prettier-ignore
    } catch (/** @type {any} */ error) {
      this.findings = /** @type {Findings} */ ({ error: `the engine stopped: ${error.message}` });
      return 'closed';
    }
  }

  #conclude() {
    const { engine, complaint } = this.#instance;
    if (typeof engine.result !== 'bigint' || engine.result === 0n)
      throw new Error(complaint.trim() || 'out of memory');
    this.findings = JSON.parse(engine.takeText(engine.result));
    if (engine.size <= LARGEST_KEPT && idle.length < MOST_KEPT) idle.push(this.#instance);
  }
}

module.exports = { Inquiry };
