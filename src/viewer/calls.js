// The calls of a run that go outside the loop. One call may be several tasks, its parts: a wrapped
// call takes effect and later answers, and a file's work makes several trips to the thread pool.
/* global NONE */
/* exported Calls */

/**
 * @typedef {object} Call
 * @property {number[]} parts The `queued` moment of each.
 * @property {string} lane The connection or object that it belongs to.
 * @property {boolean} isWrapped
 * @property {boolean} isEvent It comes from outside, and was not asked for.
 * @property {string} result Such as "gave 5", if that is known.
 * @property {boolean} hasTwins Its line makes others of its name.
 */

class Calls {
  /** @type {Call[]} As they were made. */
  list = [];
  /** @type {Map<number, Call>} By each of its parts. */
  byTask = new Map();
  /** @type {Map<number, number>} The moment at which each part began, if it did. */
  began = new Map();

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    const { task, file, line } = run.data;
    /** @type {Map<string, Call>} */
    const firsts = new Map();
    /** @type {Call | undefined} */
    let latest;
    for (let moment = 0; moment <= run.last; moment++) {
      const kind = run.kind(moment);
      if (kind === 'queued' && run.queue(moment) === 'requests') {
        const call = this.add(moment);
        const key = [file[moment], line[moment], run.text(moment)].join();
        const first = firsts.get(key) ?? call;
        if (first !== call) first.hasTwins = call.hasTwins = true;
        firsts.set(key, first);
      } else if (kind === 'began' && this.byTask.has(task[moment])) {
        this.began.set(task[moment], moment);
        latest = this.byTask.get(task[moment]);
      } else if (latest && run.isFrom(moment, 'result')) {
        latest.result = run.text(moment);
      }
    }
  }

  /** @param {number} task */
  add(task) {
    const { run } = this;
    const { first_part, lane, strings } = run.data;
    let call = this.byTask.get(first_part[task]);
    if (!call) {
      call = {
        parts: [],
        lane:
          strings[lane[task]] ||
          run
            .text(task)
            .replace(/[ (].*/s, '')
            .replace(/\.[^.]*$/, ''),
        isWrapped: run.isFrom(task, 'effect'),
        isEvent: run.isFrom(task, 'outside'),
        result: '',
        hasTwins: false,
      };
      this.list.push(call);
    }
    call.parts.push(task);
    this.byTask.set(task, call);
    return call;
  }

  /** " #2" if that tells the task's call from others, or ''. @param {number} task */
  suffix(task) {
    const number = this.run.data.number_in_line[task];
    return number > 0 && this.byTask.get(task)?.hasTwins ? ` #${number}` : '';
  }

  /**
   * Which part of its call a task is.
   * @param {number} task
   * @returns {'' | 'event' | 'effect' | 'answer' | 'first' | 'middle' | 'last'}
   */
  roleOf(task) {
    const call = this.byTask.get(task);
    if (!call) return '';
    const isFirst = call.parts[0] === task;
    if (call.isWrapped) return isFirst ? 'effect' : 'answer';
    if (call.parts.length === 1) return call.isEvent ? 'event' : '';
    return isFirst ? 'first' : call.parts.at(-1) === task ? 'last' : 'middle';
  }

  /** The moment at which its last part began or was cancelled, or else the run's last. @param {Call} call */
  endOf(call) {
    const { run } = this;
    const last = call.parts[call.parts.length - 1];
    return this.began.get(last) ?? Math.min(run.until[last], run.last);
  }

  /**
   * The step that shows what a reason is about: where the task that it names or delays began.
   * @param {number} moment A `chose`, or a task.
   */
  stepAbout(moment) {
    const { run } = this;
    if (moment === NONE) return run.last;
    const next = run.kind(moment) === 'chose' ? moment + 1 : moment;
    const isEntry = run.kind(next) === 'queued' || run.kind(next) === 'moved';
    const task =
      isEntry && (next === moment || run.queue(next) === 'requests') && run.data.task[next];
    return run.callbacks.find((callback) => run.data.task[callback] === task) ?? moment;
  }
}
