// scheduler.postTask and scheduler.yield, with the signals that abort them and set their priority.
'use strict';

const abort = require('./abort');
const errors = require('../errors');
const { eventKind } = require('./event');
const { defineHandlers, dispatch } = require('./events');
const { BY_HOST, dictionary, duration, needHost, stateIn } = require('./interfaces');
const { completeClass } = require('../unmodelled');

/**
 * @typedef {object} Rank
 * @property {string} priority
 * @property {Set<Cell>} tasks Those that follow it.
 * @property {TaskSignal[]} followers
 * @property {Rank} [leader] The controller's, unless its priority is fixed.
 * @property {boolean} [isChanging]
 */

/** @type {WeakMap<object, Rank>} Of each TaskSignal. */
const ranks = new WeakMap();

/** @param {object} signal */
const rankOf = (signal) => stateIn(ranks, signal, 'TaskSignal');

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

const TaskPriorityChangeEvent = eventKind('TaskPriorityChangeEvent', {
  previousPriority: readPriority,
});

/** @type {(signal: TaskSignal, priority: string) => void} */
function changePriority(signal, priority) {
  const rank = rankOf(signal);
  const previousPriority = rank.priority;
  if (rank.isChanging) {
    const message = 'Cannot change priority when a prioritychange event is in progress.';
    throw new errors.DOMException(message, 'NotAllowedError');
  }
  if (priority === previousPriority) return;
  Object.assign(rank, { priority, isChanging: true });
  for (const task of rank.tasks) host.setPriority(task, priority);
  dispatch(signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }), true);
  for (const follower of rank.followers) changePriority(follower, priority);
  rank.isChanging = false;
}

/** @param {string} priority */
function newSignal(priority) {
  const signal = new TaskSignal(BY_HOST);
  ranks.set(signal, { priority, tasks: new Set(), followers: [] });
  return signal;
}

class TaskSignal extends abort.AbortSignal {
  /** @returns {string} */
  get priority() {
    return rankOf(this).priority;
  }
  /** @type {(signals: unknown, options?: unknown) => TaskSignal} */
  static any(signals, options = undefined) {
    const { priority = 'user-visible' } = dictionary(options);
    const model = ranks.get(priority);
    const signal = abort.follow(newSignal(model?.priority ?? readPriority(priority)), signals);
    rankOf(signal).leader = model?.leader;
    model?.leader?.followers.push(signal);
    return signal;
  }
}
defineHandlers(TaskSignal.prototype, 'prioritychange');
completeClass(TaskSignal);

class TaskController extends abort.AbortController {
  #signal;

  /** @param {unknown} [options] */
  constructor(options = undefined) {
    super();
    const { priority = 'user-visible' } = dictionary(options);
    abort.controlled.set(this, (this.#signal = newSignal(readPriority(priority))));
    rankOf(this.#signal).leader = rankOf(this.#signal);
  }
  /** @param {string} priority */
  setPriority(priority) {
    changePriority(this.#signal, readPriority(priority));
  }
}
completeClass(TaskController);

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
  const forget = abort.whenAborted(signal, () => {
    host.cancel(task);
    tasks?.delete(task);
    reject(signal.reason);
  });
  return () => {
    forget();
    tasks?.delete(task);
  };
}

/** @type {(callback: Callback, options: unknown) => Promise<unknown>} */
function postTask(callback, options) {
  return new Promise((resolve, reject) => {
    errors.needFunction(callback);
    const { delay: given = 0, priority, signal } = dictionary(options);
    const delay = duration(given);
    if (signal !== undefined) abort.needSignal(signal, 'options.signal');
    const context = { signal, follows: priority === undefined && ranks.has(signal) };
    const fixed = priority === undefined ? 'user-visible' : readPriority(priority);
    const rank = context.follows ? rankOf(signal).priority : fixed;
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

const stray = () => Promise.reject(new TypeError('Illegal invocation'));

class Scheduler {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    needHost(key);
  }
  /** @type {(callback: Callback, options?: unknown) => Promise<unknown>} */
  postTask(callback, options = undefined) {
    return this instanceof Scheduler ? postTask(callback, options) : stray();
  }
  yield() {
    return this instanceof Scheduler ? yieldToLoop() : stray();
  }
}
completeClass(Scheduler);

module.exports = {
  scheduler: new Scheduler(BY_HOST),
  Scheduler,
  TaskController,
  TaskPriorityChangeEvent,
  TaskSignal,
};
