// One test file in one pass: what a runner's file calls as each test comes up.
'use strict';
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { watchHosts } = require('../shims/net/hosts.js');
const { keyIn, keyOfFile } = require('./names.js');
const { carryOut } = require('./trial.js');
const { REASONS } = require('./words.js');

/** @typedef {import('./pass.js').CurrentPass} CurrentPass */
/** @typedef {import('./records.js').Task} Task */
/**
 * Runs a test once more, with its hooks, and rejects with its error. It may be called within a run,
 * so it does nothing there but the test's own work.
 * @typedef {() => Promise<void>} Attempt
 */

class Sitting {
  /** Whether its tests run only as they are for now. They are explored in a further pass. */
  #isPlain;
  /** How many of the pass's tasks are still to come. */
  #left;
  /** How many tests the file has. A runner's file replaces this. */
  countTests = () => 1;

  /** @param {CurrentPass} pass @param {string} file @param {string} [project] */
  constructor(pass, file, project) {
    this.pass = pass;
    this.file = file;
    this.project = project;
    /** Whether a test may now see what no plain run would show it. No snapshot is written then. */
    this.isDisturbed = pass.plan.kind === 'further';
    this.#isPlain = pass.plan.kind === 'plain';
    const { tasks } = pass.plan;
    const key = keyOfFile(pass.nameOf(file));
    this.#left = tasks ? Object.keys(tasks).filter((id) => keyIn(id) === key).length : Infinity;
  }

  /**
   * For when the first run must be left just as it is: it counts coverage, rewrites snapshots, stops
   * at a failure, or has tests that overlap. Returns whether this pass is such a run.
   */
  keepPlain() {
    return (this.#isPlain ||= this.pass.plan.kind === 'opening');
  }

  /** Call it once, just before the test's hooks. @param {string[]} titles */
  turnOf(titles) {
    const test = this.pass.identify({ file: this.file, titles, project: this.project });
    const { tasks, every } = this.pass.plan;
    const isNeeded = this.#left > 0;
    const task = this.#isPlain ? undefined : (tasks?.[test.id] ?? every);
    if (task) this.#left--;
    return new Turn(this, test, task, isNeeded && !task?.isFirst);
  }
}

class Turn {
  /** @type {string | undefined} Why it is not to be explored. */
  #exemption;
  /** @type {(() => string[]) | undefined} */
  #hostsReached;
  #noteEveryOrder = () => this.exempt('everyOrder');

  /** @param {Sitting} sitting @param {import('./records.js').Test} test @param {Task | undefined} task @param {boolean} isReal */
  constructor(sitting, test, task, isReal) {
    this.sitting = sitting;
    this.test = test;
    this.task = task;
    /** Whether the runner makes its own run of the test. If not, call `replace`. */
    this.isReal = isReal;
    if (!isReal || !task) return;
    subscribe('evsim:everyOrder', this.#noteEveryOrder);
    this.#hostsReached = watchHosts(sitting.pass.settings.allow);
  }

  /** @param {'everyOrder' | 'expectedToFail' | 'fakeTimers' | 'fixedFetch' | 'otherHost'} why */
  exempt(why) {
    this.#exemption ??= REASONS[why];
  }

  /** Call it whenever fake timers could be in place. */
  lookAtTimers() {
    const timer = /** @type {any} */ (globalThis.setTimeout);
    if (timer?.clock) this.exempt('fakeTimers');
  }

  /**
   * The runner's own run is over, hooks and all.
   * @type {(outcome: import('./records.js').Outcome, error: unknown, attempt: Attempt) => Promise<void>}
   */
  async follow(outcome, error, attempt) {
    const { pass } = this.sitting;
    unsubscribe('evsim:everyOrder', this.#noteEveryOrder);
    if (this.#hostsReached?.().length) this.exempt('otherHost');
    const words = outcome === 'failed' ? pass.describe(error) : undefined;
    pass.write({ is: 'real', test: this.test, outcome, error: words });
    if (outcome !== 'passed' || !this.task) return;
    if (this.#exemption) pass.exempted(this.test, this.#exemption);
    else await this.#carryOut(this.task, attempt);
  }

  /** In place of the runner's own run. @param {Attempt} attempt */
  async replace(attempt) {
    if (!this.task) return;
    this.sitting.pass.write({ is: 'real', test: this.test, outcome: 'passed' });
    await this.#carryOut(this.task, attempt);
  }

  /** @type {(task: Task, attempt: Attempt) => Promise<void>} */
  async #carryOut(task, attempt) {
    this.sitting.isDisturbed = true;
    const result = await carryOut(
      task,
      { pass: this.sitting.pass, test: this.test, attempt },
      this.sitting.countTests(),
    );
    this.sitting.pass.write({ is: 'result', id: this.test.id, result });
  }
}

module.exports = { Sitting, Turn };
