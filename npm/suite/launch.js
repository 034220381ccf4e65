// Runs the user's command as a group of processes, and follows the jobs in it. None outlives it.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { Ledger } = require('./ledger.js');
const { follow } = require('./records.js');

/** In real milliseconds: between looks at the records, for a stopped command's own clean-up, and for one run. */
const PATIENCE = { poll: 100, cleanUp: 3000, run: 60000 };

/** As npm gives a script. @param {string} folder @returns {string[]} */
function binFolders(folder) {
  const parent = path.dirname(folder);
  return [path.join(folder, 'node_modules/.bin'), ...(parent === folder ? [] : binFolders(parent))];
}

/** @param {import('./records.js').Settings} settings */
function environmentFor(settings) {
  const preload = `--require ${JSON.stringify(require.resolve('./preload.js'))}`;
  return {
    ...process.env,
    EVSIM_SUITE: JSON.stringify(settings),
    NODE_OPTIONS: `${preload} ${process.env.NODE_OPTIONS ?? ''}`.trimEnd(),
    PATH: [...binFolders(process.cwd()), process.env.PATH].join(path.delimiter),
  };
}

/** Returns whether there was anything to send it to. @type {(pid: number, signal: NodeJS.Signals | 0) => boolean} */
function send(pid, signal) {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

class Launch {
  /** @type {Map<string, { ledger: Ledger, read: ReturnType<typeof follow>, heardAt: number }>} */
  #jobs = new Map();
  #isStopped = false;

  /** @param {string[]} command @param {import('./records.js').Settings} settings */
  constructor([program, ...args], settings) {
    this.settings = settings;
    this.log = path.join(settings.folder, 'output');
    const output = fs.openSync(this.log, 'a');
    this.child = spawn(program, args, {
      env: environmentFor(settings),
      stdio: ['ignore', output, output],
      detached: true,
    });
    fs.closeSync(output);
  }

  get ledgers() {
    return [...this.#jobs.values()].map(({ ledger }) => ledger);
  }

  /** Resolves with the command's status. @param {() => void} onNews */
  async finish(onNews) {
    const timer = setInterval(() => (this.#look(), onNews()), PATIENCE.poll);
    try {
      return await new Promise((resolve, reject) => {
        this.child.on('error', reject).on('exit', (status) => resolve(status ?? 1));
      });
    } finally {
      clearInterval(timer);
      await this.stop();
    }
  }

  #look() {
    for (const name of fs.readdirSync(this.settings.folder)) {
      if (!name.endsWith('.jsonl') || this.#jobs.has(name)) continue;
      const read = follow(path.join(this.settings.folder, name));
      this.#jobs.set(name, { ledger: new Ledger(this.settings), read, heardAt: Date.now() });
    }
    for (const job of this.#jobs.values()) {
      // What fails because it is being stopped says nothing.
      if (job.ledger.isOver || this.#isStopped) continue;
      const records = job.read();
      job.ledger.take(records);
      if (records.length > 0) job.heardAt = Date.now();
      // No timer can end a loop that never yields.
      if (Date.now() - job.heardAt > PATIENCE.run)
        for (const pid of job.ledger.running.values()) send(pid, 'SIGKILL');
    }
  }

  /** Interrupts what is left of the command, as a terminal would, and then kills it. */
  async stop() {
    this.#look();
    const { pid } = this.child;
    if (pid === undefined) return;
    if (!this.#isStopped) {
      this.#isStopped = true;
      fs.writeFileSync(path.join(this.settings.folder, 'stop'), '');
      send(-pid, 'SIGINT');
    }
    const end = Date.now() + PATIENCE.cleanUp;
    while (Date.now() < end && send(-pid, 0)) await sleep(20);
    send(-pid, 'SIGKILL');
  }
}

module.exports = { Launch };
