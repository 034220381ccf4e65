// The work under way, and the status line and button that go with it. Each job has a name, and
// starting one stops the last of that name.
/* global byId */

/** Work that is done sooner is not announced, so that typing does not make the header blink. */
const QUIET_MS = 300;

export class Jobs {
  /** @type {Map<string, { controller: AbortController, doing: string }>} */
  running = new Map();
  isAnnounced = false;
  timer = 0;

  /**
   * @param {string} name
   * @param {string} doing For the status line.
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   */
  async start(name, doing, work) {
    this.running.get(name)?.controller.abort();
    const job = { controller: new AbortController(), doing };
    this.running.set(name, job);
    this.update('');
    let fault = '';
    try {
      await work(job.controller.signal);
    } catch (error) {
      if (!job.controller.signal.aborted) fault = `The playground failed: ${error}`;
    }
    if (this.running.get(name) !== job) return;
    this.running.delete(name);
    this.update(fault);
  }

  /** @param {string} [status] */
  stopAll(status = '') {
    for (const { controller } of this.running.values()) controller.abort();
    this.running.clear();
    this.update(status);
  }

  /** @param {string} status What to say if no work is announced. */
  update(status) {
    const [job] = this.running.values();
    byId('views').setAttribute('aria-busy', String(job !== undefined));
    if (job === undefined) {
      clearTimeout(this.timer);
      this.timer = 0;
      this.isAnnounced = false;
    } else {
      this.timer ||= setTimeout(() => {
        this.isAnnounced = true;
        this.update('');
      }, QUIET_MS);
    }
    byId('status').textContent = status || (this.isAnnounced ? `${job.doing}…` : '');
    byId('go').textContent = this.isAnnounced ? 'Stop' : 'Run';
    byId('go').title = this.isAnnounced ? 'Stop' : 'Run again (Ctrl+Enter)';
    byId('go').classList.toggle('stops', this.isAnnounced);
  }
}
