// Timers and immediates, with their promise forms.
'use strict';
const events = require('node:events');
const timers = require('node:timers');
const promises = require('node:timers/promises');
const { OWNER, aside, patch } = require('../guest/patch.js');
const { callerInNode, here } = require('../guest/places.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */
/** @typedef {import('../guest/patch.js').Callable} Callable */
/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

const needsNumber = parseInt(process.versions.node) > 20;

/** What a Timeout and an Immediate share. */
class Handle {
  /** 0 unless the engine holds it. */
  #id = 0;
  #isReferenced = true;
  #run;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
  }
  /** @type {(handle: Handle, kind: number, fields: import('../guest/wire.js').Fields, fire: () => void) => void} */
  static start(handle, kind, fields, fire) {
    handle.#id = fields.id = handle.#run.enrol(fire);
    handle.#run.tell(kind, fields);
    if (!handle.#isReferenced) handle.#run.tell(CALL.reference, { id: handle.#id });
  }
  /** Returns whether the engine holds it. @type {(handle: Handle, kind: number, name: string) => boolean} */
  static tell(handle, kind, name) {
    if (handle.#id === 0 || handle.#run.isOver) return false;
    handle.#run.tell(kind, { id: handle.#id, place: handle.#run.site(name) });
    return true;
  }
  /** @param {Handle} handle */
  static finish(handle) {
    if (handle.#id !== 0) handle.#run.release(handle.#id);
    handle.#id = 0;
  }
  /** @param {boolean} isReferenced */
  #reference(isReferenced) {
    if (this.#id !== 0 && isReferenced !== this.#isReferenced)
      this.#run.tell(CALL.reference, { id: this.#id, a: Number(isReferenced) });
    this.#isReferenced = isReferenced;
    return this;
  }
  ref() {
    return this.#reference(true);
  }
  unref() {
    return this.#reference(false);
  }
  hasRef() {
    return this.#isReferenced;
  }
}

/** Node links what waits, so such an object cannot be turned into JSON. @type {WeakMap<Run, Immediate>} */
const lastImmediates = new WeakMap();

class Immediate extends Handle {
  /** @type {Immediate | null} */
  _idleNext = null;
  /** @type {Immediate | null} */
  _idlePrev = null;
  /** @type {Callable | null} */
  _onImmediate;

  /** @param {Run} run @param {Callable} callback @param {unknown[]} values */
  constructor(run, callback, values) {
    super(run);
    this._onImmediate = callback;
    const last = lastImmediates.get(run);
    if (last?._onImmediate) [this._idlePrev, last._idleNext] = [last, this];
    lastImmediates.set(run, this);
    const fields = { place: run.site('setImmediate'), text: nameOf(callback) };
    Handle.start(this, CALL.immediate, fields, () => {
      this.#finish();
      Reflect.apply(callback, this, values);
    });
  }
  #finish() {
    this._onImmediate = null;
    Handle.finish(this);
  }
  /** Node's own clearImmediate, if it was saved before the shims, asks this first. */
  get _destroyed() {
    if (callerInNode() === 'node:timers') this[Symbol.dispose]();
    return this._onImmediate === null;
  }
  hasRef() {
    return super.hasRef() && this._onImmediate !== null;
  }
  [Symbol.dispose]() {
    Handle.tell(this, CALL.cancel, 'clearImmediate');
    this.#finish();
  }
}

/** Has the engine call what a real immediate was about to be queued for. @type {(run: Run, real: any) => void} */
function adoptImmediate(run, real) {
  new Immediate(run, real._onImmediate, real._argv ?? []);
  real._onImmediate = () => {};
  real[OWNER] = null;
}

class Timeout extends Handle {
  _idleTimeout = 1;
  /** @type {object | null} */
  _idlePrev = null;
  /** @type {object | null} */
  _idleNext = null;
  _idleStart = 0;
  /** @type {unknown[] | undefined} */
  _timerArgs;
  /** @type {number | null} */
  _repeat = null;
  _destroyed = false;
  /** @type {Callable | null} */
  #callback;
  #run;
  #start;
  #isRefreshed = false;
  #isCleared = false;
  #number = 0;

  /** Node's own clearTimeout, if it was saved before the shims, works through this. @type {PropertyDescriptor & ThisType<Timeout>} */
  static #onTimeout = {
    enumerable: true,
    get() {
      return this.#callback;
    },
    set(callback) {
      if (typeof callback === 'function') this.#callback = callback;
      else this.close();
    },
  };

  /**
   * @param {Run} run
   * @param {string} name
   * @param {any[]} values The callback, the delay, and what to pass on.
   */
  constructor(run, name, [callback, delay, ...values], repeats = false) {
    super(run);
    this.#run = run;
    this.#callback = callback;
    Object.defineProperty(this, '_onTimeout', Timeout.#onTimeout);
    const ms = delay === undefined ? 1 : delay * 1;
    // Node's own timer gives the warning.
    if (!(ms >= 0 && ms < 2 ** 31)) aside(() => clearTimeout(timers.setTimeout(() => {}, ms)));
    else this._idleTimeout = Math.max(ms, 1);
    if (values.length > 0) this._timerArgs = values;
    this._repeat = repeats ? this._idleTimeout : null;
    const place = run.wire.site(name, here());
    const fields = { place, a: this._idleTimeout, b: Number(repeats), text: nameOf(callback) };
    const fire = () => {
      this.#isRefreshed = repeats;
      this.#link(false);
      try {
        Reflect.apply(/** @type {Callable} */ (this.#callback), this, values);
      } finally {
        if (!this.#isRefreshed) this.#finish();
        else this.#link(!this.#isCleared);
      }
    };
    this.#start = () => run.admits(this) && Handle.start(this, CALL.timer, fields, fire);
    this.#start();
    this.#link(true);
  }
  /** @param {boolean} isWaiting */
  #link(isWaiting) {
    this._idlePrev = this._idleNext = isWaiting ? { _idleNext: this, _idlePrev: this } : null;
  }
  #finish() {
    this.#link(false);
    this._destroyed = true;
    Handle.finish(this);
  }
  refresh() {
    this.#isRefreshed = true;
    this._destroyed = this.#isCleared;
    this.#link(!this.#isCleared);
    if (!this.#isCleared && !Handle.tell(this, CALL.refresh, 'refresh')) this.#start();
    return this;
  }
  close() {
    this.#isCleared = true;
    this.#callback = null;
    if (!this._destroyed) this._idleTimeout = -1;
    this.#run.numberedTimers.delete(this.#number);
    Handle.tell(this, CALL.cancel, 'clearTimeout');
    this.#finish();
    return this;
  }
  [Symbol.dispose]() {
    this.close();
  }
  [Symbol.toPrimitive]() {
    // Far from the numbers of Node's own timers, which are async ids.
    const { numberedTimers } = this.#run;
    for (let number = 2 ** 30 + numberedTimers.size; this.#number === 0; number++)
      if (!numberedTimers.has(number)) numberedTimers.set((this.#number = number), this);
    return this.#number;
  }
}

/** @param {Callable} callback */
function nameOf(callback) {
  const name = Object.getOwnPropertyDescriptor(callback, 'name')?.value;
  return typeof name === 'string' ? name : '';
}

/** @param {AbortSignal} signal */
const abortError = (signal) =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });

/** Listens as Node's own code does, whom no other listener can stop. Returns what undoes it. */
function onAbort(
  /** @type {AbortSignal | undefined} */ signal,
  /** @type {() => void} */ listener,
) {
  if (signal && events.addAbortListener) events.addAbortListener(signal, listener);
  else signal?.addEventListener('abort', listener);
  return () => signal?.removeEventListener('abort', listener);
}

/** Whether Node would reject the call before it starts anything. @type {(delay: unknown, options: any) => boolean} */
const isRefused = (delay, options) =>
  (needsNumber && delay !== undefined && typeof delay !== 'number') ||
  typeof options !== 'object' ||
  options === null ||
  typeof (options.ref ?? true) !== 'boolean' ||
  (options.signal !== undefined && options.signal?.aborted !== false);

/** @type {(start: (done: Callable) => Timeout | Immediate, options: Options) => Promise<unknown>} */
function promised(start, { signal, ref = true }) {
  let abort = () => {};
  const fired = new Promise((resolve, reject) => {
    const handle = start(resolve);
    if (!ref) handle.unref();
    abort = () => {
      handle[Symbol.dispose]();
      reject(abortError(/** @type {AbortSignal} */ (signal)));
    };
  });
  if (!signal) return fired;
  const forget = onAbort(signal, abort);
  // As many promises as Node puts between, since their microtasks can be seen.
  const tidied = fired.then().finally(forget);
  return new Promise((resolve, reject) => void tidied.then(resolve, reject));
}

/** @type {import('../guest/patch.js').Shim} */
const sleep = (run, [delay, value, options = {}], original) =>
  isRefused(delay, options)
    ? original(delay, value, options)
    : promised((done) => new Timeout(run, 'setTimeout', [done, delay, value]), options);

/** @type {import('../guest/patch.js').Shim} */
const turn = (run, [value, options = {}], original) =>
  isRefused(undefined, options)
    ? original(value, options)
    : promised((done) => new Immediate(run, done, [value]), options);

/** @type {(run: Run, delay: unknown, value: unknown, options: Options) => AsyncGenerator<unknown>} */
async function* beats(run, delay, value, { signal, ref = true }) {
  let owed = 0;
  let wake = () => {};
  const interval = new Timeout(run, 'setInterval', [() => (owed++, wake()), delay], true);
  if (!ref) interval.unref();
  const forget = onAbort(signal, () => (interval.close(), wake()));
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    interval.close();
    forget();
  }
}

function install() {
  for (const owner of [timers, globalThis]) {
    for (const name of ['setTimeout', 'setInterval']) {
      patch(owner, name, (run, values, original) =>
        typeof values[0] === 'function'
          ? new Timeout(run, name, values, name === 'setInterval')
          : original(...values),
      );
      patch(owner, name.replace('set', 'clear'), (run, [timer], original) => {
        const own = typeof timer === 'object' ? timer : run.numberedTimers.get(Number(timer));
        if (own instanceof Timeout) own.close();
        else original(timer);
      });
    }
    patch(owner, 'setImmediate', (run, [callback, ...values], original) =>
      typeof callback === 'function' ? new Immediate(run, callback, values) : original(callback),
    );
    patch(owner, 'clearImmediate', (_run, [immediate], original) =>
      immediate instanceof Immediate ? immediate[Symbol.dispose]() : original(immediate),
    );
  }
  patch(promises, 'setTimeout', sleep);
  patch(promises, 'setImmediate', turn);
  patch(promises, 'setInterval', (run, [delay, value, options = {}], original) =>
    isRefused(delay, options) ? original(delay, value, options) : beats(run, delay, value, options),
  );
  patch(promises.scheduler, 'wait', (_run, [delay, options]) =>
    promises.setTimeout(delay, undefined, options),
  );
  patch(promises.scheduler, 'yield', () => promises.setImmediate());
  patch(AbortSignal, 'timeout', (run, [delay], original) => {
    if (delay >>> 0 !== delay) return original(delay);
    const controller = new AbortController();
    const expire = () =>
      controller.abort(
        new DOMException('The operation was aborted due to timeout', 'TimeoutError'),
      );
    new Timeout(run, 'AbortSignal.timeout', [() => expire(), delay]).unref();
    return controller.signal;
  });
}

module.exports = { Timeout, abortError, adoptImmediate, install, onAbort };
