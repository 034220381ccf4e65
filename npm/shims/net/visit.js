// One run's dealings with real servers. A step in which a request has reached one lasts until it
// has answered or is blocked, so that which replies are on their way does not depend on real time.
'use strict';
const timers = require('node:timers');
const { aside, originalOf } = require('../../guest/patch.js');
const { startTimer } = require('../timers.js');

/** @typedef {import('./remote.js').Remote} Remote */

const [realTimeout, realClear] = [originalOf(timers.setTimeout), originalOf(timers.clearTimeout)];
const realImmediate = originalOf(timers.setImmediate);

/** In real ms: for a connection to be made, and for a server to close one. */
const PATIENCE = { connect: 10000, end: 200 };
/** How many connections that runs have opened are kept. A run that fails may leak its own. */
const MOST_KEPT = 32;

const CAUSES = {
  clock: 'a real server has a clock of its own, which does not keep step with the time of a run',
  pool: 'a pool opened another connection to a real server, which was not ordered',
};

class Visit {
  /** @type {Set<Remote>} Those that the run has used, by first use. */
  #used = new Set();
  /** @type {Set<Remote>} Those that have sent something since the servers were last at rest. */
  #stirred = new Set();
  /** @type {Set<Remote>} */
  #all;
  #hasNews = false;
  #wake = () => {};
  /** @type {{ close(): unknown } | undefined} */
  #alarm;
  /** The servers to which a pool had a connection when it began. @type {Set<string>} */
  #pools = new Set();

  /** @param {import('./traffic.js').Traffic} traffic @param {Set<Remote>} all Every open one. */
  constructor(traffic, all) {
    this.traffic = traffic;
    this.run = traffic.run;
    this.#all = all;
    for (const remote of all) {
      remote.visit = this;
      remote.listen();
      remote.talk.begin();
      if (remote.talk.isPooled && !remote.isGone) this.#pools.add(remote.key);
    }
  }

  get hasPool() {
    return this.#pools.size > 0;
  }

  /**
   * Whether a pool has a connection to spare depends on earlier runs. So that the run is the same
   * either way, one more connection is opened with no events.
   * @param {Remote} remote
   */
  open(remote) {
    remote.visit = this;
    remote.isQuick = this.#pools.has(remote.key);
    if (remote.isQuick) this.run.loosen(CAUSES.pool);
  }

  /** @param {Remote} remote */
  noteSent(remote) {
    if (!remote.isQuick) this.#used.add(remote);
    this.#stirred.add(remote);
    // The last to be used is the last to be closed.
    if (this.#all.delete(remote)) this.#all.add(remote);
  }

  noteNews() {
    this.#hasNews = true;
    this.#wake();
  }

  /** Whether any server says something within so many real ms. @type {(ms: number) => Promise<boolean>} */
  wait = (ms) =>
    new Promise((resolve) => {
      // What came while the process was not running is read before a silence is believed.
      const timer = realTimeout(() => realImmediate(resolve, false), ms);
      const wake = () => (realClear(timer), resolve(true));
      this.#wake = wake;
    });

  /** After each drain. @returns {Promise<unknown> | undefined} */
  check() {
    if (this.#stirred.size > 0) return aside(() => this.#settle());
    if (!this.#hasNews) return undefined;
    const remotes = [...new Set([...this.#used, ...this.#all])];
    const quick = remotes.find((remote) => remote.isQuick && remote.news.length > 0);
    if (quick) return this.traffic.step(() => quick.forward(true));
    this.#hasNews = false;
    this.run.within(() => {
      for (const remote of remotes) remote.forward(false);
      this.#setAlarm();
    });
    return undefined;
  }

  async #settle() {
    const stirred = [...this.#stirred];
    this.#stirred.clear();
    await this.#until(() => !stirred.some((remote) => remote.isConnecting), PATIENCE.connect);
    for (const key of new Set(stirred.map((remote) => remote.key))) {
      const remotes = [...new Set([...stirred, ...this.#all])].filter((each) => each.key === key);
      const talks = remotes.map((remote) => remote.talk);
      const { to, plug } = remotes[0];
      const isPlain = !plug.twin && plug.stream === plug.handle;
      const loosen = (/** @type {string} */ cause) => this.run.loosen(cause);
      const server = { to, isPlain, wait: this.wait, loosen };
      for (const kind of new Set(talks.map((talk) => talk.kind)))
        await kind.settle(talks.filter((talk) => talk.kind === kind), server); // prettier-ignore
    }
    const isEnding = (/** @type {Remote} */ remote) =>
      !remote.isGone && (remote.awaitsEnd || remote.talk.isEnding) && !remote.talk.owes;
    await this.#until(() => !stirred.some(isEnding), PATIENCE.end);
    await this.#until(() => !stirred.some((remote) => remote.isLoggingIn), PATIENCE.connect);
    for (const remote of stirred) remote.insistOnReset();
    this.#hasNews = true;
  }

  /** @param {() => boolean} isDone @param {number} ms Of silence. */
  async #until(isDone, ms) {
    while (!isDone() && (await this.wait(ms)));
  }

  /** A server that is blocked may answer by its own clock. So the run's time may not leave that behind. */
  #setAlarm() {
    this.#alarm?.close();
    const waiting = [...this.#used].filter((remote) => !remote.isGone && remote.talk.patience > 0);
    const ms = Math.min(...waiting.map((remote) => remote.talk.patience));
    if (waiting.length === 0 || this.run.isOver) return;
    const catchUp = () => {
      this.run.loosen(CAUSES.clock);
      const work = async () => {
        const first = /** @type {Remote} */ (waiting.find(({ talk }) => talk.patience === ms) ?? waiting[0]); // prettier-ignore
        const isHeard = await this.wait(first.talk.realPatience);
        for (const remote of waiting) {
          if (isHeard) this.#stirred.add(remote);
          else remote.talk.noteSilence(ms);
        }
        this.#hasNews = true;
      };
      this.traffic.waitFor(aside(work));
    };
    this.#alarm = startTimer(this.run, "a real server's time", catchUp, ms).unref();
  }

  /** Once the run is over. Returns whether a server has been asked to let go of anything. */
  undo() {
    return [...this.#used].some((remote) => remote.undo());
  }

  async end() {
    const { run } = this;
    if (this.#used.size > 0 && run.hasFiredTimer) run.loosen(CAUSES.clock);
    const own = [...this.#all].filter((remote) => remote.isOfRuns);
    const spare = own.filter(
      ({ talk, isGone }, index) => index < own.length - MOST_KEPT || (talk.owes && !isGone),
    );
    if (spare.length > 0) {
      await this.traffic.step(() => spare.forEach(({ plug }) => plug.owner?.destroy()));
      for (const go of this.traffic.pending) await this.traffic.step(go);
    }
    for (const remote of this.#all) {
      remote.visit = undefined;
      remote.forward(true);
      remote.noteChange();
      // The timers that would have closed it have ended with the run.
      if (remote.isOfRuns) remote.plug.realReference(false);
    }
  }
}

module.exports = { Visit };
