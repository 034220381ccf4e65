// Timers and immediates, with their promise forms. What they do is in src/runtime/node; this file
// gives that the engine's loop, and puts it in the place of Node's own.
'use strict';
const events = require('node:events');
const timers = require('node:timers');
const promises = require('node:timers/promises');
const handles = require('../../src/runtime/node/timer-handles.js');
const waits = require('../../src/runtime/node/timer-waits.js');
const { aside, currentRun, originalOf, patch, perRun, realProcess } = require('../guest/patch.js');
const { callerInNode, frames, isUsersFile } = require('../guest/places.js');
const { CALL } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */
/** @typedef {import('../guest/patch.js').Callable} Callable */
/** @typedef {InstanceType<typeof handles.Timeout>} Timeout */

/**
 * @typedef {object} Task
 * @property {Run} run
 * @property {number} id 0 unless the engine holds it.
 * @property {import('../guest/wire.js').Fields} fields
 * @property {Timeout} [timer]
 * @property {NodeJS.Timeout} [real] What stands for it outside any run.
 */

const nodeMajor = parseInt(process.versions.node);
const isStrict = String(originalOf(promises.setTimeout)).includes('validateNumber');
/** Far from the numbers of Node's own timers, which are async ids. */
const FIRST_NUMBER = 2 ** 30;

/** jsdom makes its frames of an interval of this length. A run meets it through a saved `requestAnimationFrame`. */
const JSDOM_FRAME = 1000 / 60;
const isJsdoms = () =>
  frames().some((frame) => /jsdom[\\/]browser[\\/]Window/.test(`${frame.getFileName()}`));

/** @param {unknown} callback */
function nameOf(callback) {
  const name = Object.getOwnPropertyDescriptor(Object(callback), 'name')?.value;
  return typeof name === 'string' ? name : '';
}

/** @param {AbortSignal} signal */
const abortError = (signal) =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), {
    code: 'ABORT_ERR',
    name: 'AbortError',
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

/** @type {(task: Task, fire: Callable) => Task} */
function hand(task, fire) {
  const { run, timer, fields } = task;
  // jsdom would never start another frame while it believed this one to be on its way.
  if (timer?._repeat === JSDOM_FRAME && isJsdoms())
    run.atEnd(/** @type {Callable} */ (timer._onTimeout));
  if (timer && !run.admits(timer)) return task;
  task.id = fields.id = run.enrol(fire);
  run.tell(timer ? CALL.timer : CALL.immediate, fields);
  return task;
}

/** @param {Task} task */
function finish(task) {
  if (task.id !== 0) task.run.release(task.id);
  task.id = 0;
}

/** @type {(task: Task, isReferenced: boolean) => void} */
function setReferenced({ run, id, real }, isReferenced) {
  real?.[isReferenced ? 'ref' : 'unref']();
  if (id !== 0) run.tell(CALL.reference, { id, a: Number(isReferenced) });
}

/** @param {Task} task */
function cancel(task) {
  const { run, id, timer, real } = task;
  real?.close();
  if (id !== 0 && !run.isOver)
    run.tell(CALL.cancel, { id, place: run.site(timer ? 'clearTimeout' : 'clearImmediate') });
  finish(task);
}

/** @type {(fire: Callable, shown: unknown, task: Task) => void} */
function refresh(fire, _shown, task) {
  const { run, id, timer } = task;
  if (id !== 0 && !run.isOver) return run.tell(CALL.refresh, { id, place: run.site('refresh') });
  // It has fired. Or a module keeps it for good, and refreshes it in a later run, or after them all.
  const current = currentRun();
  task.real?.close();
  task.id = 0;
  if (current && current !== run) task.fields.place = (task.run = current).site('refresh');
  if (current || !run.isOver) hand(task, fire);
  else task.real = (timer?._repeat ? setInterval : setTimeout)(() => fire(), task.fields.a);
  if (!timer?.hasRef()) setReferenced(task, false);
}

/**
 * The engine may not have fixed when a timer started. Code that asks for that is refused, but not a
 * package, Node or a builtin, which read every field to copy, compare or print an object.
 */
const idleStart = {
  enumerable: true,
  configurable: true,
  get() {
    const run = currentRun();
    // Above `frames` and this getter.
    if (run && isUsersFile(frames()[2]?.getFileName())) run.refuse("a timer's `_idleStart`");
    return 0;
  },
};

const loopOf = perRun(
  /** @returns {import('../../src/runtime/node/timer-waits.js').Loop} */
  (run) => ({
    nodeMajor,
    setTimer(fire, shown, delay, repeats, name, timer) {
      const fields = { place: run.site(name), a: delay, b: Number(repeats), text: nameOf(shown) };
      return hand({ run, id: 0, fields, timer }, fire);
    },
    setImmediate: (fire, shown) =>
      hand({ run, id: 0, fields: { place: run.site('setImmediate'), text: nameOf(shown) } }, fire),
    refresh,
    setReferenced,
    cancel,
    finish,
    idleStart,
    isStrict,
    warn: (message, name) => realProcess.emitWarning(message, name),
    refuse: (what) => run.refuse(what),
    whenAborted: onAbort,
    abortError,
    numbered: new Map(),
    lastNumber: FIRST_NUMBER,
    lastImmediate: null,
  }),
);

/** @type {(run: Run, name: string, callback: Callable, delay: unknown, repeats?: boolean) => Timeout} */
const startTimer = (run, name, callback, delay, repeats = false) =>
  new handles.Timeout(loopOf(run), name, callback, delay, [], repeats);

/** @type {(run: Run, callback: Callable, values: unknown[]) => object} */
function startImmediate(run, callback, values) {
  const immediate = new handles.Immediate(loopOf(run), callback, values);
  let isDestroyed = false;
  // Node's own clearImmediate, if it was saved before the shims, asks this and must go no further.
  return Object.defineProperty(immediate, '_destroyed', {
    get() {
      if (!isDestroyed && callerInNode() === 'node:timers')
        handles.clearImmediate(loopOf(run), immediate);
      return isDestroyed;
    },
    set(value) {
      isDestroyed = value;
    },
  });
}

/** Node's own clearTimeout may have been saved before the shims. It ends by asking a timer for this. */
function hearOfRealClearing() {
  const sample = aside(() => timers.setTimeout(() => {}));
  sample.close();
  const key = Object.getOwnPropertySymbols(sample).find((it) => it.description === 'refed');
  Object.defineProperty(handles.Timeout.prototype, /** @type {symbol} */ (key), {
    get() {
      if (this._destroyed && !this._onTimeout && callerInNode()) handles.stopTimer(this, true);
      return false;
    },
  });
}

function installPromises() {
  /** Node's own function rejects a wrong argument. @type {(name: 'setTimeout' | 'setInterval') => void} */
  const patchDelayed = (name) =>
    patch(promises, name, (run, [delay, value, options = {}], original) =>
      waits.wrongArgument(loopOf(run), delay, options, name === 'setInterval')
        ? original(delay, value, options)
        : waits[name](loopOf(run), delay, value, options),
    );
  patchDelayed('setTimeout');
  patchDelayed('setInterval');
  patch(promises, 'setImmediate', (run, [value, options = {}], original) =>
    waits.wrongArgument(loopOf(run), undefined, options)
      ? original(value, options)
      : waits.setImmediate(loopOf(run), value, options),
  );
  const { scheduler, setImmediate, setTimeout } = promises;
  const prototype = Object.getPrototypeOf(scheduler);
  /** @type {(key: string, wait: Callable) => void} */
  const patchScheduler = (key, wait) =>
    patch(prototype, key, (_run, values, original, self) =>
      self === scheduler ? wait(...values) : original.apply(self, values),
    );
  patchScheduler('wait', (delay, options) => setTimeout(delay, undefined, options));
  patchScheduler('yield', () => setImmediate());
}

/** @type {(values: unknown[]) => boolean} */
let isLeft = () => false;
/** Has the timers that `test` picks left to what lies under the shim. @param {typeof isLeft} test */
const leaveTimers = (test) => void (isLeft = test);

function install() {
  hearOfRealClearing();
  for (const owner of [timers, globalThis]) {
    for (const name of ['setTimeout', 'setInterval']) {
      patch(owner, name, (run, [callback, delay, ...values], original) =>
        typeof callback === 'function' && !isLeft([callback, delay])
          ? new handles.Timeout(loopOf(run), name, callback, delay, values, name === 'setInterval')
          : original(callback, delay, ...values),
      );
      patch(owner, name.replace('set', 'clear'), (run, [timer], original) => {
        if (!handles.clearTimeout(loopOf(run), timer)) original(timer);
      });
    }
    patch(owner, 'setImmediate', (run, [callback, ...values], original) =>
      typeof callback === 'function' ? startImmediate(run, callback, values) : original(callback),
    );
    patch(owner, 'clearImmediate', (run, [immediate], original) => {
      if (!handles.clearImmediate(loopOf(run), immediate)) original(immediate);
    });
  }
  installPromises();
  patch(AbortSignal, 'timeout', (run, [delay], original) => {
    if (typeof delay !== 'number' || delay >>> 0 !== delay) return original(delay);
    const controller = new AbortController();
    const message = 'The operation was aborted due to timeout';
    const expire = () => controller.abort(new DOMException(message, 'TimeoutError'));
    startTimer(run, 'AbortSignal.timeout', () => expire(), delay).unref();
    return controller.signal;
  });
}

module.exports = { abortError, install, leaveTimers, onAbort, startImmediate, startTimer };
