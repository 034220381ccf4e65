// scheduler.postTask and scheduler.yield, with the signals that abort them and set their priority.
'use strict';

const { AbortController, AbortSignal, whenAborted } = require('./abort');
const errors = require('./errors');
const { Event, defineHandlers } = require('./events');

/** @type {WeakMap<object, {priority: string, tasks: Set<Cell>}>} What follows each TaskSignal. */
const ranks = new WeakMap();

/** @typedef {{signal?: any, follows?: boolean}} Context What a yield inherits from its task. */

/** @type {Context[]} The host knows them by their index. */
const contexts = [{}];

/** @param {Context} context */
function numberOf({ signal, follows }) {
  if (!signal) return 0;
  const known = contexts.findLastIndex((it) => it.signal === signal && it.follows === follows);
  return known >= 0 ? known : contexts.push({ signal, follows }) - 1;
}

/** @param {unknown} name */
function readPriority(name) {
  if (!['user-blocking', 'user-visible', 'background'].includes(String(name)))
    throw new TypeError(`'${String(name)}' is not a priority`);
  return String(name);
}

class TaskSignal extends AbortSignal {
  get priority() {
    return ranks.get(this)?.priority;
  }
}
defineHandlers(TaskSignal.prototype, 'prioritychange');

class TaskController extends AbortController {
  signal = new TaskSignal();
  #rank;

  constructor({ priority = 'user-visible' } = {}) {
    super();
    this.#rank = { priority: readPriority(priority), tasks: new Set() };
    ranks.set(this.signal, this.#rank);
  }
  /** @param {string} priority */
  setPriority(priority) {
    const previousPriority = this.#rank.priority;
    if (readPriority(priority) === previousPriority) return;
    this.#rank.priority = priority;
    for (const task of this.#rank.tasks) host.setPriority(task, priority);
    this.signal.dispatchEvent(Object.assign(new Event('prioritychange'), { previousPriority }));
  }
}

/**
 * Puts a task under its signal's control.
 * @param {Cell} task
 * @param {Context} context
 * @param {Callback} reject
 * @returns {() => void} What releases it.
 */
function control(task, { signal, follows }, reject) {
  const tasks = follows ? ranks.get(signal)?.tasks : undefined;
  tasks?.add(task);
  const forget = whenAborted(signal, () => {
    host.cancel(task);
    tasks?.delete(task);
    reject(signal.reason);
  });
  return () => {
    forget();
    tasks?.delete(task);
  };
}

/**
 * @param {Callback} callback
 * @param {{priority?: string, signal?: any, delay?: number}} options
 */
function postTask(callback, { priority, signal, delay = 0 } = {}) {
  return new Promise((resolve, reject) => {
    errors.needFunction(callback);
    const context = { signal, follows: priority === undefined && ranks.has(signal) };
    const rank = readPriority(context.follows ? signal.priority : (priority ?? 'user-visible'));
    if (signal?.aborted) throw signal.reason;
    let settle = () => {};
    function run() {
      host.enterTask(numberOf(context), false);
      try {
        const result = callback();
        settle = () => resolve(result);
      } catch (error) {
        settle = () => reject(error);
      }
    }
    function finish() {
      release();
      settle();
    }
    const release = control(host.postTask(run, callback, finish, rank, delay), context, reject);
  });
}

function yieldToLoop() {
  const number = host.taskSignal();
  const context = contexts[number];
  return new Promise((resolve, reject) => {
    if (context.signal?.aborted) throw context.signal.reason;
    const task = host.yield(() => {
      release();
      host.enterTask(number, true);
      resolve(undefined);
    });
    if (context.follows) host.setPriority(task, context.signal.priority);
    const release = control(task, context, reject);
  });
}

module.exports = { scheduler: { postTask, yield: yieldToLoop }, TaskController, TaskSignal };
