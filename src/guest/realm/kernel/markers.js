// Finds out when each microtask was queued, which no JavaScript can see, and tells the engine in the
// notes of src/guest/remote/notes.h.
//
// Wherever a job may be about to be queued, a *marker* microtask is queued first. The queue is first
// in, first out, so a job was queued at the moment of the last marker that ran before it. A marker
// also queues itself again, a few times. A job that follows such an echo was queued by a job that ran
// none of the user's code, and that one is then shown too.
'use strict';

/**
 * @typedef {{ name: string, place?: any, origin?: number }} Site
 * @typedef {{ id?: number, call: Site, isQueued?: boolean }} Job
 * @typedef {{ moment: number, cause?: Site, lastCause?: Site, job?: Job, echoes?: Marker, depth: number, hidden?: Job }} Marker
 */

const NOTE = { waits: 0, queued: 1, began: 2, ended: 3, called: 4, returned: 5, rejected: 6 };
const NOTE_KINDS = 16;
// prettier-ignore
const ORIGIN = {
  call: 0, anonymous: 1, moduleEnd: 2, await: 3, forAwait: 4, yield: 5, then: 6, finally: 7,
  combinator: 8, asyncReturn: 9, thenReturn: 10, resolve: 11, thenable: 12, following: 13, exception: 14,
};
const MOMENTS_PER_MARK = 1 << 20;
/** A script may replace them. */
const { max, min } = Math;
const MOST_ECHOES = 8;
/** A hidden job takes three moments: it begins, queues others, and ends. */
const MOMENTS_PER_MARKER = 3;

/** @type {Site} */
const NOWHERE = { name: '' };

class Markers {
  /** How many marks the engine has been sent. Add one for each that is no note. */
  marks = 0;
  /** @type {Job | undefined} */
  running;
  /** Where the running job's async function stopped. */
  stop = NOWHERE;

  /** @type {Marker} */
  #last = { moment: 0, depth: 0 };
  /** In this job. A thenable's getter may do more between that and the queueing. @type {Site | undefined} */
  #lastCause;
  #moment = 0;
  #jobs = 0;
  #post;
  #send;

  /**
   * @param {(marker: () => void) => void} post Queues a real microtask.
   * @param {(id: number, site: Site, a: number, b: number) => void} send Sends a note.
   */
  constructor(post, send) {
    this.#post = post;
    this.#send = send;
  }

  /** @type {(kind: number, site?: Site, job?: Job, moment?: number) => void} */
  note(kind, site = NOWHERE, job = undefined, moment = 0) {
    this.marks++;
    const id = job ? (job.id ??= ++this.#jobs) : 0;
    this.#send(id, site, kind + NOTE_KINDS * (site.origin ?? 0), moment);
  }

  /**
   * Call it before anything that may queue a job.
   * @param {Site} [cause] What is about to settle a promise.
   * @param {Job} [job] The one that is about to be made.
   */
  mark(cause, job) {
    this.#lastCause = cause ?? this.#lastCause;
    this.#queue({ moment: this.#now(), cause, lastCause: this.#lastCause, job, depth: 0 });
  }

  /** A job is about to be made. @type {(job: Job, cause?: Site) => void} */
  make(job, cause) {
    this.note(job.isQueued ? NOTE.queued : NOTE.waits, job.call, job);
    this.mark(cause, job);
  }

  /** What led to the job that is running now, as far as the markers know. */
  get cause() {
    return this.#last.cause ?? this.#last.lastCause;
  }

  /** @type {(job: Job, callback?: Partial<Site>) => void} */
  begin(job, callback) {
    this.end();
    if (!job.isQueued) this.#queuedAfter(this.#last, job);
    const name = callback?.place ? (callback.name ?? '') : job.call.name;
    this.note(NOTE.began, { name, place: callback?.place || job.call.place }, job);
    this.running = job;
    if (job.call.origin === ORIGIN.finally) this.#lastCause = job.call;
    this.mark();
  }

  /** The running job, if there is one, is over. */
  end() {
    if (this.running) this.note(NOTE.ended, this.stop);
    this.running = this.#lastCause = undefined;
    this.stop = NOWHERE;
  }

  #now() {
    const start = this.marks * MOMENTS_PER_MARK;
    const next = max(this.#moment, start) + MOMENTS_PER_MARKER;
    return (this.#moment = min(next, start + MOMENTS_PER_MARK - MOMENTS_PER_MARKER));
  }

  /** @param {Marker} marker */
  #queue(marker) {
    this.#post(() => {
      this.end();
      this.#last = marker;
      const { cause, depth } = marker;
      if (depth < MOST_ECHOES)
        this.#queue({ moment: this.#now(), cause, echoes: marker, depth: depth + 1 });
    });
  }

  /** @type {(marker: Marker, job: Job) => void} */
  #queuedAfter(marker, job) {
    if (marker.echoes && !marker.hidden) {
      const isYield = marker.cause?.origin === ORIGIN.yield;
      const hidden = (marker.hidden = { call: (isYield && marker.cause) || job.call });
      this.#queuedAfter(marker.echoes, hidden);
      this.note(NOTE.began, { ...hidden.call, origin: ORIGIN.call }, hidden, marker.moment - 1);
      this.note(NOTE.ended, NOWHERE, undefined, marker.moment + 1);
    }
    const settler = marker.job === job ? NOWHERE : (marker.cause ?? NOWHERE);
    this.note(NOTE.queued, job.id ? settler : job.call, job, marker.moment);
  }
}

module.exports = { Markers, NOTE, ORIGIN };
