// Watches the real promises. Their methods are wrapped to see each reaction attached and run, and to
// learn each promise's state, which no JavaScript can ask for. The engine's own code still queues
// every job, so the order is the real one.
'use strict';

const { NOTE, ORIGIN } = require('./markers.js');
const { CONTEXT } = require('./tracker.js');

/**
 * @typedef {import('./markers.js').Site} Site
 *
 * @typedef {object} State
 * @property {number} [state] 0 is pending, 1 fulfilled and 2 rejected. Absent if it is not known.
 * @property {unknown} [result]
 * @property {boolean} [endsYield] It was fulfilled to end a `scheduler.yield()`.
 */

const { apply, getPrototypeOf } = Reflect;
const { prototype } = Promise;
const realThen = prototype.then;
const ADOPTIONS = [ORIGIN.asyncReturn, ORIGIN.thenReturn, ORIGIN.resolve, ORIGIN.thenable];

/** No change to `Promise` can reach a `then` on this one. */
const fulfilled = Object.defineProperty(Promise.resolve(), 'constructor', { value: undefined });

/** Queues a real microtask. @param {() => void} job */
const post = (job) => void apply(realThen, fulfilled, [job]);

/** @param {any} value */
const mayBeThenable = (value) => Object(value) === value && 'then' in value;

/**
 * Puts a stand-in for a method, if there is one. It gets the method, the receiver and the arguments.
 * @type {(holder: any, name: string, stand: (real: Callback, self: any, values: any[]) => unknown) => void}
 */
function wrap(holder, name, stand) {
  const real = holder[name];
  if (real === undefined) return;
  /** @type {Record<string, (this: unknown, ...values: unknown[]) => unknown>} */
  const { [name]: method } = { [name](...values) { return stand(real, this, values); } }; // prettier-ignore
  holder[name] = Object.defineProperty(method, 'length', { value: real.length });
}

class Promises {
  /** @type {WeakMap<object, State>} */
  #states = new WeakMap();
  /** Those that were resolved with a promise, until the job that calls its `then`. @type {WeakMap<object, { state: State, context: number }[]>} */
  #followers = new WeakMap();
  /** The method that is calling `then` for the script. @type {{ name: string, origin: number, depth: number } | undefined} */
  #caller;
  #isReacting = false;
  #tracker;
  #then;

  /** `Promise`, but what it makes is watched. @type {PromiseConstructor} */
  Watched = new Proxy(Promise, {
    construct: (_, [executor], target) =>
      target === this.Watched
        ? this.#make(executor)
        : Reflect.construct(Promise, [executor], target),
  });

  /** @param {import('./tracker.js').Tracker} tracker */
  constructor(tracker) {
    this.#tracker = tracker;
    wrap(prototype, 'then', (real, self, values) =>
      self instanceof Promise ? this.attach(self, values[0], values[1]) : apply(real, self, values),
    );
    this.#then = prototype.then;
    wrap(prototype, 'catch', (...call) => this.#callAs('catch', ORIGIN.then, ...call));
    wrap(prototype, 'finally', (...call) => this.#callAs('finally', ORIGIN.finally, ...call));
    this.#wrapStatics();
  }

  #wrapStatics() {
    const make = this.#make.bind(this);
    /** The real functions make their promises with the constructor that they are called on. @param {Callback} executor */
    function Maker(executor) {
      return make(executor);
    }
    Maker.resolve = (/** @type {unknown} */ value) => Promise.resolve(value);
    const isPlain = (/** @type {unknown} */ self) => self === Promise || self === this.Watched;
    for (const name of 'all allSettled any race reject try withResolvers'.split(' ')) {
      wrap(Promise, name, (real, self, values) =>
        this.#callAs(
          `Promise.${name}`,
          ORIGIN.combinator,
          real,
          isPlain(self) ? Maker : self,
          values,
        ),
      );
    }
    wrap(Promise, 'resolve', (real, self, values) => {
      const isOwn = values[0] instanceof Promise && values[0].constructor === Promise;
      return apply(real, !isPlain(self) ? self : isOwn ? Promise : Maker, values);
    });
  }

  /** @type {(name: string, origin: number, real: Callback, self: unknown, values: unknown[]) => unknown} */
  #callAs(name, origin, real, self, values) {
    const outer = this.#caller;
    this.#caller = { name, origin, depth: this.#tracker.frames.length };
    try {
      return apply(real, self, values);
    } finally {
      this.#caller = outer;
    }
  }

  /** @param {Callback} executor */
  #make(executor) {
    if (typeof executor !== 'function') return new Promise(executor);
    const tracker = this.#tracker;
    /** @type {State} */
    const state = { state: 0 };
    let isResolved = false;
    /** @type {(real: Callback, rejects: boolean) => Callback} */
    const watch = (real, rejects) => (value) => {
      if (isResolved) return;
      isResolved = true;
      tracker.tellCalls();
      const isByScript = tracker.frames.length > tracker.base;
      if (rejects && isByScript && !(value instanceof Error)) tracker.throws(tracker.place, value);
      this.settle(state, rejects, value, {
        name: 'resolve',
        place: tracker.place,
        origin: ORIGIN.resolve,
      });
      real(value);
    };
    const promise = new Promise((resolve, reject) => {
      const fail = watch(reject, true);
      try {
        executor(watch(resolve, false), fail);
      } catch (error) {
        fail(error);
      }
    });
    this.#states.set(promise, state);
    return promise;
  }

  /**
   * The promise is about to be resolved or rejected.
   * @type {(state: State, rejects: boolean, value: any, site: Site) => void}
   */
  settle(state, rejects, value, site) {
    const { context, markers } = this.#tracker;
    if (rejects || !mayBeThenable(value)) {
      state.state = rejects ? 2 : 1;
      state.result = value;
      state.endsYield = Boolean(context & CONTEXT.endsYield);
    } else if (this.#isPlain(value) && this.#states.get(value) !== state) {
      if (!this.#followers.has(value)) this.#followers.set(value, []);
      this.#followers.get(value)?.push({ state, context: context & ~CONTEXT.endsYield });
    } else {
      state.state = undefined;
    }
    if (rejects && site.place) markers?.note(NOTE.rejected, site);
    markers?.mark(site);
  }

  /** Whether a value is a promise that only the language's own code will act on. @param {any} value */
  #isPlain(value) {
    return (
      getPrototypeOf(value) === prototype &&
      prototype.then === this.#then &&
      !Object.hasOwn(value, 'then') &&
      !Object.hasOwn(value, 'constructor')
    );
  }

  /** What a reaction that is attached now is known as. @returns {Site} */
  #siteOfThen() {
    const { frames, base, markers, place } = this.#tracker;
    const running = markers?.running?.call;
    if (frames.length > base || !running) {
      const caller = this.#caller?.depth === frames.length ? this.#caller : undefined;
      return { name: caller?.name ?? 'then', place, origin: caller?.origin ?? ORIGIN.then };
    }
    if (running.origin === ORIGIN.finally) return running;
    const follows = ADOPTIONS.includes(running.origin ?? 0);
    return { ...running, origin: follows ? ORIGIN.following : ORIGIN.call };
  }

  /** @type {(promise: Promise<unknown>, onFulfilled: any, onRejected: any, site?: Site) => unknown} */
  attach(promise, onFulfilled, onRejected, site) {
    const tracker = this.#tracker;
    const isOwnJob = tracker.isDraining && tracker.frames.length === 0 && !this.#isReacting;
    const follower = isOwnJob ? this.#followers.get(promise)?.shift() : undefined;
    if (follower) tracker.context = follower.context;
    tracker.noticeJob();
    const source = this.#states.get(promise) ?? {};
    const call = site ?? this.#siteOfThen();
    const job = tracker.makeJob(call, Boolean(source.state), source);
    const origin = call.origin === ORIGIN.then ? ORIGIN.thenReturn : ORIGIN.resolve;
    const end =
      call.origin === ORIGIN.finally ? call : { name: 'resolve', place: call.place, origin };
    /** @type {State} */
    const state = { state: 0 };
    /** @type {(handler: any, rejects: boolean) => Callback} */
    const react = (handler, rejects) => (value) => {
      const isFunction = typeof handler === 'function';
      this.#isReacting = true;
      try {
        tracker.beginJob(job, isFunction ? tracker.locate(handler) : undefined);
        this.#states.set(promise, Object.assign(source, { state: rejects ? 2 : 1, result: value }));
        if (follower) this.settle(follower.state, rejects, value, end);
        if (!isFunction && rejects) throw value;
        const result = isFunction ? handler(value) : value;
        if (!follower) this.settle(state, false, result, end);
        return result;
      } catch (error) {
        if (tracker.isOver) return undefined;
        const place = (isFunction && tracker.thrownAt.get(error)) || end.place;
        this.settle(state, true, error, { ...end, place });
        throw error;
      } finally {
        this.#isReacting = false;
      }
    };
    const made = apply(realThen, promise, [react(onFulfilled, false), react(onRejected, true)]);
    if (getPrototypeOf(made) === prototype) this.#states.set(made, state);
    return made;
  }

  /** Queues a callback of the host's. @type {(call: Site, shown: Partial<Site> | undefined, run: () => void) => void} */
  queue(call, shown, run) {
    const job = this.#tracker.makeJob(call, true);
    post(() => {
      this.#isReacting = true;
      try {
        this.#tracker.beginJob(job, shown);
        run();
      } catch (error) {
        if (!this.#tracker.isOver) throw error;
      } finally {
        this.#isReacting = false;
      }
    });
  }

  /** The values may be the promises of async functions, which have these states. @type {(values: unknown[], states: State[]) => void} */
  bind(values, states) {
    const isNew = (/** @type {unknown} */ it) => it instanceof Promise && !this.#states.has(it);
    if (values.length === states.length && values.every(isNew))
      values.forEach((it, i) => this.#states.set(Object(it), states[i]));
  }

  /** Of the promise that `await` makes of a value. @param {any} value @returns {State} */
  stateOfAwaited(value) {
    if (!mayBeThenable(value)) return { state: 1 };
    return (this.#isPlain(value) && this.#states.get(value)) || {};
  }

  /** Undefined for what is no promise. @param {unknown} value @returns {State | undefined} */
  stateOf(value) {
    return value instanceof Promise ? (this.#states.get(value) ?? {}) : undefined;
  }
}

module.exports = { Promises, post, wrap };
