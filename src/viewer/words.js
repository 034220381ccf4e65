// What the viewer says about a moment: what happens, and why that callback runs now.
/* global NONE, countUpTo */
/* exported sayWhat, sayWhy, sayCause, sayFate, sayThread, queueTitle, hueOf */

/** @param {number} count */
function sayCount(count) {
  return count.toLocaleString('en-US', { maximumFractionDigits: 3 });
}

/** @param {number} us */
function sayTime(us) {
  return `${sayCount(us / 1000)} ms`;
}

/** @param {number} thread */
function sayThread(thread) {
  return thread === 0 ? 'main thread' : `worker ${thread}`;
}

/** @param {string} text */
function quote(text) {
  return `“${text.length > 80 ? `${text.slice(0, 80).replace(/[\ud800-\udbff]$/, '')}…` : text}”`;
}

/** @type {Record<string, string | undefined>} */
const QUEUE_TITLES = {
  ticks: 'nextTick',
  animation: 'frame callbacks',
  idle: 'idle callbacks',
  close: 'close callbacks',
  promises: 'on a promise',
  timer: 'timers',
  user: 'user events',
  vsync: 'next frame',
};

/**
 * @param {Run} run
 * @param {string} queue
 */
function queueTitle(run, queue) {
  return run.isNode && queue === 'network' ? 'finished I/O' : (QUEUE_TITLES[queue] ?? queue);
}

/**
 * The class that colours the work of a queue.
 * @param {string} queue
 */
function hueOf(queue) {
  if (['microtasks', 'ticks', 'promises'].includes(queue)) return 'micro';
  return ['rendering', 'animation', 'vsync'].includes(queue) ? 'frame' : 'task';
}

/**
 * "line 4", with the file's name where there are several, or '' for a moment with no place.
 * @param {Run} run
 * @param {number} moment
 */
function sayLine(run, moment) {
  const { file, line } = run.data;
  if (!line[moment] || run.isFrom(moment, 'mainScript')) return '';
  const name = run.page.files.length > 1 ? `${run.page.files[file[moment]].name} ` : '';
  return `${name}line ${line[moment]}`;
}

/**
 * " at line 4", or ''.
 * @param {Run} run
 * @param {number} moment
 */
function sayAt(run, moment) {
  const line = sayLine(run, moment);
  return line && ` at ${line}`;
}

/**
 * Whether a task is the rest of an async function.
 * @param {Run} run
 * @param {number} task
 */
function isSuspension(run, task) {
  return run.isFrom(task, 'await', 'forAwait', 'yield');
}

/**
 * A task or a callback, with its line.
 * @param {Run} run
 * @param {number} moment
 */
function sayNamed(run, moment) {
  const line = sayLine(run, moment);
  return `${run.label(moment) || 'a block'}${line && ` (${line})`}`;
}

/** What is said of each part of a call: as it is queued, as it begins, and of why it does then. */
const ASKED = {
  '': 'starts a request outside the loop',
  event: 'is sent, and is on its way',
  effect: 'is called, and has yet to take effect',
  answer: 'now has an answer on its way back',
  first: 'starts its work in the thread pool',
  middle: 'goes back to the thread pool, for the next part of its work',
  last: 'goes back to the thread pool, for the last part of its work',
};
const BEGUN = {
  '': 'starts',
  event: 'arrives',
  effect: 'takes effect',
  answer: 'answers its caller',
  first: 'is back from the thread pool, with more to do',
  middle: 'is back from the thread pool, with more to do',
  last: 'is back from the thread pool, and is finished',
};
/** @type {Record<string, string | undefined>} */
const BEGUN_BECAUSE = {
  event: 'What is sent along one lane arrives in order, and the poll phase delivers it.',
  effect: 'A wrapped call does its work at some moment between being called and answering.',
  answer: 'Its answer has come back, and the poll phase delivers it.',
};

/**
 * @param {Run} run
 * @param {number} moment A `queued` or a `moved`.
 */
function sayEntry(run, moment) {
  const { task, amount, home, thread, time_us: time } = run.data;
  const name = sayNamed(run, task[moment]);
  const queue = run.queue(moment);
  const where =
    home[moment] === thread[moment]
      ? ''
      : ` of ${home[moment] ? '' : 'the '}${sayThread(home[moment])}`;
  const isAwait = isSuspension(run, task[moment]);
  const due = amount[moment] > time[moment] ? `due at ${sayTime(amount[moment])}` : 'due at once';
  switch (queue) {
    case 'promises':
      if (isAwait) return `${name} suspends its function until the promise settles.`;
      return `${name} waits for ${run.isFrom(moment, 'combinator') ? 'one of its promises' : 'its promise'} to settle.`;
    case 'timer':
      return `${name} ${task[moment] === moment ? 'starts a' : 'restarts its'} timer, ${due}.`;
    case 'requests':
      return `${name} ${task[moment] === moment ? ASKED[run.calls.roleOf(moment)] : 'is now next in its lane'}.`;
    case 'workers':
      return `${name} asks for a new thread.`;
    case 'vsync':
      return `A frame is now wanted${amount[moment] < 0 ? '' : `, ${due}`}.`;
    case 'microtasks':
      if (task[moment] !== moment)
        return `A promise settles, so ${name} joins the microtask queue.`;
      if (isAwait)
        return `${name} has its value, but still suspends its function, whose rest becomes a microtask.`;
      if (run.isFrom(moment, 'asyncReturn', 'thenReturn'))
        return `A promise is returned, so ${name} joins the microtask queue, to follow it.`;
      return `${name} joins the microtask queue.`;
    default:
      return `${name} joins the ${queueTitle(run, queue)} queue${where}.`;
  }
}

/** @type {Record<string, string>} How an async function can stop. */
const STOPS = { await: 'is suspended again', asyncReturn: 'returns', exception: 'throws' };

/**
 * @param {Run} run
 * @param {number} moment An `ended`.
 */
function sayEnded(run, moment) {
  const { first, last, length_us: length } = run.data.longTurns;
  const callback = run.callbackAt(moment);
  const turn = first.findIndex(
    (start, i) =>
      run.data.thread[start] === run.data.thread[moment] &&
      start <= moment &&
      moment <= last[i] &&
      length[i] === run.data.time_us[moment] - run.data.time_us[start],
  );
  const rest = run.data.within[callback] === NONE ? ', and the stack is empty' : '';
  const long =
    turn === NONE ? '' : ` This long task has held the thread for ${sayTime(length[turn])}.`;
  const role = run.calls.roleOf(run.data.task[callback]);
  if (['effect', 'first', 'middle'].includes(role))
    return `That part of ${sayNamed(run, callback)} is over${rest}.${long}`;
  const how = Object.keys(STOPS).find((origin) => run.isFrom(moment, origin));
  const stop = how ? STOPS[how] + sayAt(run, moment) : 'is done';
  return `${sayNamed(run, callback)} ${stop}${rest}.${long}`;
}

/**
 * What happens at a moment.
 * @param {Run} run
 * @param {number} moment
 */
function sayWhat(run, moment) {
  const amount = run.data.amount[moment];
  const text = run.text(moment);
  switch (run.kind(moment)) {
    case 'began':
      return `${sayNamed(run, moment)} ${BEGUN[run.calls.roleOf(run.data.task[moment])]}.`;
    case 'ended':
      return sayEnded(run, moment);
    case 'queued':
    case 'moved':
      return sayEntry(run, moment);
    case 'cancelled':
      return `${sayNamed(run, run.data.task[moment])} is cancelled.`;
    case 'called':
      return `Calls ${sayNamed(run, moment)}${text && `, which gives ${text}`}.`;
    case 'settled':
      if (run.isFrom(moment, 'result')) return `${sayNamed(run, moment)} ${text}.`;
      return `A promise is rejected${sayAt(run, moment)}${text && `, with ${quote(text)}`}.`;
    case 'logged':
      return `Prints ${quote(text)}.`;
    case 'worked':
      return `Works for ${sayTime(amount)}, while nothing else can run on this thread.`;
    case 'waited':
      return `The ${sayThread(run.data.thread[moment])} loop was idle for ${sayTime(amount)}.`;
    case 'changed':
      return `Sets ${run.label(moment)} to ${quote(text)} in the DOM; the screen changes only at a paint.`;
    case 'painted':
      return `The browser paints: ${text}.`;
    case 'threw':
      return `An ${text.slice(0, 200)}${amount ? ', which a listener takes' : ''}.`;
    case 'chose':
      return `On this schedule, ${text}.`;
    default:
      if (run.data.story && run.end() === 'failed')
        return `The test fails${sayAt(run, moment)} with ${run.label(moment).slice(0, 200)}`;
      return `End of the run${sayAt(run, moment)}: ${text.slice(0, 200)}.`;
  }
}

/**
 * @param {Run} run
 * @param {number} callback
 */
function explainMicrotask(run, callback) {
  const { task, within } = run.data;
  const entry = run.takenFrom[callback];
  const settler = entry !== task[callback] && within[entry] !== NONE ? run.callbackAt(entry) : NONE;
  const rule =
    'it is the oldest microtask, and every microtask runs before the loop takes another task';
  if (run.isFrom(callback, 'combinator'))
    return 'It takes in the result of each of its promises in a microtask of its own, and this is now the oldest.';
  if (run.isFrom(callback, 'thenable'))
    return 'The then method of a thenable is called in a microtask of its own, and this is now the oldest.';
  if (settler !== NONE) return `Its promise was settled by ${sayNamed(run, settler)}; now ${rule}.`;
  if (run.isFrom(callback, 'resolve', 'asyncReturn', 'thenReturn'))
    return 'Resolving one promise with another takes a microtask of its own, and this is now the oldest.';
  return `No other code is running, ${rule}.`;
}

/**
 * @param {Run} run
 * @param {number} callback
 */
function explainTimer(run, callback) {
  const { task, amount } = run.data;
  const due = [run.takenFrom[callback], task[callback]]
    .map((entry) => amount[entry])
    .find((us) => us >= 0);
  const deadline = `Its timer fell due${due === undefined ? '' : ` at ${sayTime(due)}`}`;
  if (amount[callback] > 0)
    return `${deadline}, but it runs ${sayTime(amount[callback])} late: a delay is only a minimum, and the loop came to it no sooner.`;
  if (run.isNode) return `${deadline}, and the loop has reached the timers phase.`;
  return `${deadline}, and with no microtask left the loop can take a task.`;
}

/**
 * @param {Run} run
 * @param {number} callback
 */
function explainListener(run, callback) {
  const caller = run.callbackAt(run.data.within[callback]);
  if (caller === NONE)
    return 'The runtime itself raises this event, and calls its listeners in the order they were added.';
  if (run.queue(caller) === 'input')
    return `The browser is dispatching ${sayNamed(run, caller)}, and calls its listeners one by one.`;
  if (run.queue(caller) === 'messages')
    return `The message from ${sayNamed(run, caller)} has its turn, and goes to each listener.`;
  return `It is called directly by ${sayNamed(run, caller)}, with no trip through a queue.`;
}

/** @type {Record<string, string | undefined>} */
const REASONS = {
  ticks:
    'The stack is empty, and Node empties the nextTick queue before it turns to promise jobs or the next callback.',
  immediates:
    'The loop has reached the check phase, which follows poll and runs the immediates queued before it began.',
  close: 'The loop has reached the close phase, the last of each turn.',
  requests:
    'Its I/O has finished, and the loop has reached the poll phase, where completions are delivered.',
  network: 'Its response has arrived, and with no microtask left the loop can take a task.',
  input: 'The user has acted, and the thread is now free to dispatch the event.',
  rendering:
    'A frame is due and the thread is between tasks, which is the only time that the browser can render.',
  animation: 'A frame has begun, and its animation callbacks run in order just before the paint.',
  rejections:
    'A rejected promise still had no handler when the microtasks ran out, so a task reports it.',
  'user-blocking': 'It has the highest priority, user-blocking, so it goes before ordinary tasks.',
  'user-visible':
    'It has the ordinary priority, user-visible, and the scheduler holds nothing more urgent.',
  background: 'Background tasks wait until nothing more urgent is ready, and now nothing is.',
  idle: 'No task was ready, so the browser began an idle period.',
};

/**
 * Why a callback runs when it does.
 * @param {Run} run
 * @param {number} callback
 */
function explainCallback(run, callback) {
  const queue = run.queue(callback);
  if (run.isFrom(callback, 'failedRequest'))
    return 'Its request has failed with no response, and the loop now delivers that error.';
  const because = BEGUN_BECAUSE[run.calls.roleOf(run.data.task[callback])];
  if (because) return because;
  switch (queue) {
    case 'script':
    case 'workers':
      if (run.data.thread[callback] > 0)
        return 'The worker has started, and runs its script on a thread and a loop of its own.';
      return 'The script is the first task, and nothing that it schedules can run until it is done.';
    case 'microtasks':
      return explainMicrotask(run, callback);
    case 'timer':
    case 'timers':
      return explainTimer(run, callback);
    case 'listener':
      return explainListener(run, callback);
    case 'messages':
      return `It is the oldest message on its port, and the loop ${run.isNode ? 'is now reading that port' : 'is free to take a task'}.`;
    default:
      return REASONS[queue] ?? `It is next in the ${queueTitle(run, queue)} queue.`;
  }
}

/** @type {Record<string, string | undefined>} */
const ENDINGS = {
  finished: 'Nothing is left that keeps the loop alive.',
  until: 'The time set by until has come, and whatever still waits is dropped.',
  crashed: 'An error was thrown that nothing handled.',
  starved:
    'The same code kept the thread until the step limit, so whatever still waits never gets a turn.',
  failed: 'An assert was false, which stops the run at once.',
};

/** @type {Record<string, string>} By origin. These say more than the kind of end does. */
const PARTICULAR_ENDINGS = {
  exitCall: 'process.exit ends the process at once, and whatever still waits is dropped.',
  fatalError: 'Nothing handled the error, so Node exits, and whatever still waits is dropped.',
  exception: 'The page ran on to its end, but nothing handled the error that was thrown here.',
  stuck: 'An await still waits, but nothing is left that could settle its promise.',
  badInput: 'This is a fault in the input, so evsim cannot say what would happen next.',
  openPort: 'Nothing more can happen, but a port that listens would keep the process alive.',
};

/** @param {Run} run */
function explainEnd(run) {
  if (run.data.story && run.end() === 'failed') return 'The first failure decides the test.';
  const origin = Object.keys(PARTICULAR_ENDINGS).find((name) => run.isFrom(run.last, name));
  if (origin) return PARTICULAR_ENDINGS[origin];
  return ENDINGS[run.end()] ?? 'The run was stopped before it could end, so output may be missing.';
}

/** @type {Record<string, string | undefined>} */
const FATES = {
  crashed: 'crashes',
  starved: 'starves the loop',
  failed: 'fails an assertion',
  limit: 'is stopped at a limit, so later output is missing',
};

/**
 * What will go wrong in a run, or ''.
 * @param {Run} run
 */
function sayFate(run) {
  const fate = FATES[run.end()];
  const failure = run.data.failure || run.data.breach;
  if (run.isFrom(run.last, 'badInput')) return `This run ${run.text(run.last).slice(0, 200)}.`;
  if (!fate) return failure ? `This run ${failure}.` : '';
  const error = run.end() === 'crashed' && run.output.find((it) => run.kind(it) === 'threw');
  const where = run.end() === 'limit' ? '' : sayAt(run, run.last);
  return `This run ${fate}${where}${error ? `, with an ${run.text(error).slice(0, 120)}` : ''}.`;
}

/**
 * Why the code of a moment runs now, or why none does.
 * @param {Run} run
 * @param {number} moment
 */
function sayWhy(run, moment) {
  if (moment === run.last) return explainEnd(run);
  if (run.kind(moment) === 'queued' && run.rule(moment)) return run.rule(moment);
  const callback = run.callbackAt(moment);
  if (callback !== NONE) return explainCallback(run, callback);
  if (run.isFrom(moment, 'result')) return 'Its caller hears of that only when the answer arrives.';
  if (run.kind(moment) === 'chose')
    return 'The rules leave this open, and the default schedule goes the other way.';
  if (run.kind(moment) === 'threw')
    return 'The runtime looks for unhandled errors once the code that could handle them has run.';
  if (run.kind(moment) !== 'waited') return 'This happens between callbacks, in the loop itself.';
  const next = run.callbacks[countUpTo(run.callbacks, moment)];
  const isNext = next !== undefined && run.data.time_us[next] === run.data.time_us[moment];
  return `Nothing was ready to run, so it slept${isNext ? ` until ${sayNamed(run, next)} was` : ''}.`;
}

/**
 * A link in a chain of causes, read from the effect backwards.
 * @param {Run} run
 * @param {number} moment
 */
function sayCause(run, moment) {
  switch (run.kind(moment)) {
    case 'began':
      return `in ${sayNamed(run, moment)}`;
    case 'called':
      return `in a call of ${sayNamed(run, moment)}`;
    case 'queued':
      if (run.queue(moment) === 'user') return `which the user did`;
      return `${isSuspension(run, moment) ? 'suspended' : 'scheduled'} by ${sayNamed(run, moment)}`;
    case 'moved':
      return `made ready by ${sayNamed(run, run.callbackAt(moment))}`;
    case 'settled':
      return `a promise was rejected${sayAt(run, moment)}`;
    default:
      return `${quote(run.text(moment))} comes from ${sayLine(run, moment) || 'the runtime'}`;
  }
}
