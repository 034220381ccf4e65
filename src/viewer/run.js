// A run, and questions about it. Nothing here keeps a current step: each question names a moment
// and is answered from indexes made once, so a jump costs the same as a step.
/* global Calls */
/* exported Run, countUpTo, NONE */

/**
 * One run as src/trace/html.c writes it. The arrays of numbers have an item for each moment;
 * EvMoment in src/trace/recording.h says what they mean.
 * @typedef {Record<'kind' | 'queue' | 'origin' | 'rule' | 'thread' | 'home' | 'time_us' | 'amount' | 'label' | 'text' |
 *   'task' | 'first_part' | 'lane' | 'number_in_line' | 'within' | 'file' | 'line' | 'position', number[]> & {
 *   number: number, failure: string, breach?: string, missingLines: number,
 *   schedule: string | null, diagnosis: string, cut: string, strings: string[], threads: number,
 *   story?: { text: string, moment: number }[],
 *   folds: Record<'from' | 'to', number[]>,
 *   longTurns: Record<'first' | 'last' | 'length_us', number[]> }} RunData
 *
 * @typedef {{ host: string, isNode: boolean, path: string, kinds: string[], queues: string[],
 *   ends: string[], rules: string[], origins: Record<string, number>, runs: RunData[], elements: string[],
 *   files: { path: string, name: string, text: string }[],
 *   search?: { outcomes: number, failures: number, scope: string } }} PageData
 *
 * What the source panel shows. A step with no line of its own shows one nearby, unmarked.
 * @typedef {{ file: number, line: number, isMarked: boolean }} Place
 *
 * The tasks of one queue: how many, and the moments that put the first few there.
 * @typedef {{ thread: number, queue: string, count: number, first: number[] }} Waiting
 */

const NONE = -1;
const TASKS_LISTED = 6;

/**
 * Where a task that waits outside is shown once its deadline has passed. A host notices that only
 * when it next looks, but the task is ready all the same.
 * @type {Record<string, string | undefined>}
 */
const QUEUE_WHEN_DUE = { timer: 'timers', requests: 'network', user: 'input', vsync: 'rendering' };

/**
 * How many of the rising numbers are at most `limit`.
 * @param {number[]} numbers
 * @param {number} limit
 */
function countUpTo(numbers, limit) {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The last of the moments that is not after `moment`.
 * @param {number[]} moments
 * @param {number} moment
 */
function lastUpTo(moments, moment) {
  return moments[countUpTo(moments, moment) - 1] ?? NONE;
}

class Run {
  /** @type {number[]} The moments at which the viewer stops. */
  steps = [];
  /** @type {number[]} */
  callbacks = [];
  /** @type {number[]} Printed lines and unhandled errors. */
  output = [];
  /** @type {number[]} */
  paints = [];
  /** @type {number[]} The moments at which a task entered a queue. */
  entries = [];
  /** @type {Map<string, number[]>} */
  changes = new Map();
  /** @type {Set<string>} The queues that the main thread uses at some time. */
  usedQueues = new Set();

  /**
   * @param {PageData} page
   * @param {RunData} data
   */
  constructor(page, data) {
    this.page = page;
    this.data = data;
    this.isNode = page.isNode;
    this.last = data.kind.length - 1;
    /** Of the timeline, in positions. */
    this.length = Math.max(data.position[this.last], 1);
    /** For an entry, the moment that took the task out of that queue; for a callback, its end. */
    this.until = new Int32Array(data.kind.length).fill(data.kind.length);
    /** For a callback, the entry that it was taken from. */
    this.takenFrom = new Int32Array(data.kind.length).fill(NONE);
    /** @type {{ moments: number[], phases: number[] }[]} */
    this.threads = Array.from({ length: data.threads }, () => ({ moments: [], phases: [] }));
    const entryOf = new Int32Array(data.kind.length);
    for (let moment = 0; moment <= this.last; moment++) this.index(moment, entryOf);
    this.calls = new Calls(this);
  }

  /**
   * @param {number} moment
   * @param {Int32Array} entryOf The latest entry of each task.
   */
  index(moment, entryOf) {
    const { task, thread, within, amount, home } = this.data;
    const kind = this.kind(moment);
    this.threads[thread[moment]].moments.push(moment);
    if (task[moment] !== NONE && task[moment] !== moment && kind !== 'threw')
      this.until[entryOf[task[moment]]] = moment;
    switch (kind) {
      case 'queued':
      case 'moved':
        entryOf[task[moment]] = moment;
        this.entries.push(moment);
        if (home[moment] === 0) this.usedQueues.add(this.queue(moment));
        if (within[moment] === NONE) return;
        break;
      case 'cancelled':
        if (within[moment] === NONE) return;
        break;
      case 'began':
        this.callbacks.push(moment);
        if (task[moment] !== NONE) this.takenFrom[moment] = entryOf[task[moment]];
        break;
      case 'ended':
        this.until[this.callbackAt(moment)] = moment;
        break;
      case 'logged':
        this.output.push(moment);
        break;
      case 'threw':
        if (!amount[moment]) this.output.push(moment);
        break;
      case 'painted':
        this.paints.push(moment);
        break;
      case 'changed':
        if (!this.changes.has(this.plainLabel(moment)))
          this.changes.set(this.plainLabel(moment), []);
        this.changes.get(this.plainLabel(moment))?.push(moment);
        break;
      case 'phase':
        this.threads[thread[moment]].phases.push(moment);
        return;
      case 'returned':
        return;
    }
    this.steps.push(moment);
  }

  /** @param {number} moment */
  kind(moment) {
    return this.page.kinds[this.data.kind[moment]];
  }

  /** @param {number} moment */
  queue(moment) {
    return this.page.queues[this.data.queue[moment]];
  }

  /** @param {number} moment */
  plainLabel(moment) {
    return this.data.strings[this.data.label[moment]];
  }

  /** With the number that tells a call from others of its line. @param {number} moment */
  label(moment) {
    return this.plainLabel(moment) + this.calls.suffix(this.data.task[moment]);
  }

  /** @param {number} moment */
  text(moment) {
    return this.data.strings[this.data.text[moment]];
  }

  /** The sentence of the rule that the host recorded, or ''. @param {number} moment */
  rule(moment) {
    return this.page.rules[this.data.rule[moment]] ?? '';
  }

  /**
   * Whether a moment has one of the origins. That of a callback is its call's.
   * @param {number} moment
   * @param {string[]} names
   */
  isFrom(moment, ...names) {
    return names.some((name) => this.page.origins[name] === this.data.origin[moment]);
  }

  /**
   * The moment whose line a step marks: itself, or else the call or callback that it is part of.
   * @param {number} moment
   */
  markOf(moment) {
    const { line, within } = this.data;
    if (line[moment] === 0 && (this.kind(moment) === 'ended' || moment === this.last)) return NONE;
    while (moment !== NONE && line[moment] === 0) moment = within[moment];
    return moment === NONE || this.isFrom(moment, 'mainScript') ? NONE : moment;
  }

  /**
   * It depends on the step alone, and not on how the user came to it.
   * @param {number} step
   * @returns {Place}
   */
  place(step) {
    const { file, line } = this.data;
    const marked = this.markOf(this.steps[step]);
    let near = marked;
    for (let before = step; (near === NONE || line[near] === 0) && before >= 0; before--)
      near = this.steps[before];
    return { file: file[near], line: line[near], isMarked: marked !== NONE };
  }

  /**
   * The thread whose code printed a line. A worker's lines reach the main thread as messages.
   * @param {number} line
   */
  printerOf(line) {
    const { thread, task } = this.data;
    const callback = this.callbackAt(line);
    const isPassedOn = callback !== NONE && this.isFrom(callback, 'workerOutput');
    return thread[isPassedOn ? task[callback] : line];
  }

  /** How the run ended: `finished`, `crashed` and so on. */
  end() {
    return this.page.ends[this.data.amount[this.last]];
  }

  /**
   * The callback in which a moment happens, or NONE.
   * @param {number} moment
   */
  callbackAt(moment) {
    while (moment !== NONE && this.kind(moment) !== 'began') moment = this.data.within[moment];
    return moment;
  }

  /**
   * The open callbacks and calls of a thread after a moment, innermost first.
   * @param {number} thread
   * @param {number} moment
   */
  stack(thread, moment) {
    const { within } = this.data;
    const latest = lastUpTo(this.threads[thread].moments, moment);
    if (latest === NONE) return [];
    let top = within[latest];
    const kind = this.kind(latest);
    if (kind === 'began' || kind === 'called') top = latest;
    else if (kind === 'ended') top = within[this.callbackAt(latest)];
    else if (kind === 'returned' && top !== NONE && this.kind(top) === 'called') top = within[top];
    const stack = [];
    for (; top !== NONE; top = within[top]) stack.push(top);
    return stack;
  }

  /**
   * The moment at which Node entered its phase, or NONE before the loop starts.
   * @param {number} thread
   * @param {number} moment
   */
  phase(thread, moment) {
    return lastUpTo(this.threads[thread].phases, moment);
  }

  /**
   * The queue in which an entry is shown at a time.
   * @param {number} entry
   * @param {number} now
   */
  shownQueue(entry, now) {
    const due = this.data.amount[entry];
    const queue = this.queue(entry);
    return (due >= 0 && due <= now && QUEUE_WHEN_DUE[queue]) || queue;
  }

  /** @param {string} queue */
  uses(queue) {
    return [...this.usedQueues].some((used) => used === queue || QUEUE_WHEN_DUE[used] === queue);
  }

  /**
   * Every queue that holds a task after a moment.
   * @param {number} moment
   * @returns {Waiting[]}
   */
  waiting(moment) {
    const { home, amount, queue: queues } = this.data;
    const hasDeadline = this.page.queues.map((queue) => queue in QUEUE_WHEN_DUE);
    const rank = (/** @type {number} */ entry) => (hasDeadline[queues[entry]] ? amount[entry] : -1);
    /** @type {Map<string, Waiting>[]} */
    const found = this.threads.map(() => new Map());
    const entered = countUpTo(this.entries, moment);
    for (let i = 0; i < entered; i++) {
      const entry = this.entries[i];
      if (this.until[entry] <= moment) continue;
      const thread = home[entry];
      const queue = this.shownQueue(entry, this.data.time_us[moment]);
      let waiting = found[thread].get(queue);
      if (!waiting) found[thread].set(queue, (waiting = { thread, queue, count: 0, first: [] }));
      waiting.count++;
      let place = waiting.first.length;
      while (place > 0 && rank(entry) < rank(waiting.first[place - 1])) place--;
      if (place < TASKS_LISTED) waiting.first.splice(place, 0, entry);
      if (waiting.first.length > TASKS_LISTED) waiting.first.pop();
    }
    return found.flatMap((ofThread) => [...ofThread.values()]);
  }

  /**
   * An element's text in the DOM and on the screen, and whether any frame shows the former.
   * @param {string} name
   * @param {number} moment
   */
  element(name, moment) {
    const changes = this.changes.get(name) ?? [];
    const textAt = (/** @type {number} */ at) => this.text(lastUpTo(changes, at)) ?? '';
    const nextPaint = this.paints[countUpTo(this.paints, moment)];
    const dom = textAt(moment);
    const mayPaintUnseen = this.data.cut !== '' && this.end() !== 'starved';
    const willShow = nextPaint === undefined ? mayPaintUnseen : textAt(nextPaint) === dom;
    return { dom, painted: textAt(lastUpTo(this.paints, moment)), willShow };
  }

  /**
   * The rejection that made a callback ready, or NONE.
   * @param {number} callback
   */
  rejectionBefore(callback) {
    let moment = this.takenFrom[callback];
    if (moment === NONE || this.kind(moment) !== 'moved') return NONE;
    const { within } = this.data;
    const settler = within[moment];
    while (this.kind(moment) === 'moved') moment--;
    return this.kind(moment) === 'settled' && within[moment] === settler ? moment : NONE;
  }

  /**
   * The moments that led to one, itself first: its calls and its callback, what made that ready,
   * the call that scheduled it, and so on back. A rejection is followed to where it began.
   * @param {number} moment
   * @param {number} most
   */
  causes(moment, most) {
    const { task, within } = this.data;
    const chain = [];
    const isRejection = moment !== NONE && this.isFrom(moment, 'rejection');
    while (moment !== NONE && chain.length < most) {
      chain.push(moment);
      const kind = this.kind(moment);
      const rejection = isRejection && kind === 'began' ? this.rejectionBefore(moment) : NONE;
      if (task[moment] === NONE || (kind !== 'began' && kind !== 'threw')) {
        moment = within[moment];
      } else if (kind === 'threw' || rejection !== NONE) {
        moment = kind === 'threw' ? task[moment] : rejection;
      } else {
        const entry = this.takenFrom[moment];
        if (entry !== task[moment] && within[entry] !== NONE) chain.push(entry);
        const isCall = this.data.line[task[moment]] > 0 || within[task[moment]] !== NONE;
        moment = isCall ? task[moment] : NONE;
      }
    }
    return { chain, isWhole: moment === NONE };
  }
}
