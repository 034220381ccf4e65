// One run of a script: the `host` of src/runtime/host.d.ts, and the hooks that the engine calls.
'use strict';

const { CALL } = require('../../../../npm/guest/wire-kinds.js');
const { Builtins } = require('./builtins.js');
const { Link } = require('./link.js');
const { FORMATS, Loader } = require('./loader.js');
const { Promises, post } = require('./promises.js');
const { CONTEXT, Tracker } = require('./tracker.js');

/** The host has no need to know who asks these, or when. */
const ASIDE = ['paths', 'readSource', 'stat', 'isLink', 'read', 'here', 'globalTarget', 'page'];

class Run {
  tracker = new Tracker(this);
  promises = new Promises(this.tracker);
  loader = new Loader(this);
  /** @type {Host} */
  host = Object.create(null);

  /** @type {Map<string, { exports: any }>} */
  #units = new Map();
  /** The objects of the events in dispatch, outermost first. @type {unknown[]} */
  #events = [];
  /** @type {WeakMap<object, Cell>} */
  #rejections = new WeakMap();
  #hostsContext = 0;
  #kernel;

  /** @param {import('./kernel.js').Kernel} kernel @param {import('./kernel.js').Port} port @param {import('./kernel.js').Setting} setting */
  constructor(kernel, port, setting) {
    this.#kernel = kernel;
    this.port = port;
    this.setting = setting;
    this.mostFrames = setting.mostFrames;
    this.link = new Link(port, this);
    this.builtins = new Builtins(this);
  }

  /** What a unit of src/runtime/ exports. No two have the same name. @param {string} path */
  require = (path) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (name === 'lib-tr46') this.require('unmodelled').refuseUse('an international domain name');
    let unit = this.#units.get(name);
    if (!unit) {
      this.#units.set(name, (unit = { exports: {} }));
      this.#kernel.units[name](unit, this.require, this.host, this.promises.Watched);
    }
    return unit.exports;
  };

  /** Calls the engine. @type {(name: string, values: unknown[], place?: number) => any} */
  ask(name, values, place = this.tracker.place) {
    const { link, tracker } = this;
    if (ASIDE.includes(name)) return link.ask(name, values, place);
    tracker.tellCalls();
    const context = tracker.context & CONTEXT.hosts;
    if (context !== this.#hostsContext) link.ask('setContext', [(this.#hostsContext = context)], 0);
    const answer = link.ask(name, values, place);
    tracker.markers?.mark();
    return answer;
  }

  /** @param {unknown} error */
  restack(error) {
    this.builtins.restack(error);
  }

  /** The real stack must not end, since the engine runs on it too. */
  overflow() {
    this.link.ask('assumeDeepStack', [], this.tracker.place);
    return new globalThis.RangeError('Maximum call stack size exceeded');
  }

  /** @param {{ isNode: boolean, nodeMajor: number, format: number }} facts */
  #makeHost(facts) {
    const { setting, tracker } = this;
    const surface = this.#kernel.surfaceOf(facts.nodeMajor);
    surface.withheld = () => this.require('withheld');
    for (const name of setting.calls)
      Reflect.set(this.host, name, (/** @type {unknown[]} */ ...values) => this.ask(name, values));
    /** @type {Partial<Host>} */
    const own = {
      ...facts,
      advice: setting.advice,
      suppliesElements: setting.isPlayground,
      runnerAdvice:
        'this file is for a test runner, such as Jest or Vitest; start it with that runner',
      backstop: this.#kernel.pristine.backstop,
      complete: (...values) => surface.complete(...values),
      members: (owner) => surface.types(owner),
      hasGlobal: (name) => name in surface.globals,
      isBuiltin: (specifier) => surface.isBuiltin(specifier),
      classOf: (value) => this.builtins.classOf(value),
      isAskedType: (name) => tracker.asked === name,
      refuseNamed: (message) => this.host.refuse(message),
      report: (error) => this.ask('report', [error], tracker.thrownAt.get(error)),
      // Only the markers could tell, and only afterwards.
      hasMicrotasks: () => true,
      queueMicrotask: (run) => this.#queueMicrotask(run),
      promiseState: (value) => this.#promiseState(value),
      enterTask(signal, endsYield) {
        const flag = endsYield ? CONTEXT.endsYield : 0;
        tracker.context =
          (tracker.context & CONTEXT.hosts) | (signal << CONTEXT.signalShift) | flag;
      },
      taskSignal: () => tracker.context >> CONTEXT.signalShift,
      stat: (path) => {
        if (setting.isPlayground && path.includes('/node_modules/'))
          this.host.refuse(`a package cannot be loaded here; ${setting.advice}`);
        return this.ask('stat', [path]);
      },
      areEqual: (one, other) =>
        one.length === other.length && one.every((it, i) => it === other[i]),
      decode: (bytes) =>
        new (this.require('lib-text').TextDecoder)('utf-8', { ignoreBOM: true }).decode(bytes),
      encode: (text) => new (this.require('lib-text').TextEncoder)().encode(text).slice().buffer,
      compileCommon: (path) => this.loader.compileCommon(path),
      isCommon: (path) => this.loader.isCommon(path),
      isEntryCommon: () => FORMATS[facts.format] === 'commonjs',
      isTried: () => this.port.isTried(tracker.place),
    };
    Object.assign(this.host, own);
  }

  /** A loop that reads the clock would give a search too many readings to try, so lessons use this. */
  #offerWork() {
    this.require('evsim').work = (/** @type {number} */ ms) => {
      if (!Number.isInteger(ms) || ms < 0 || ms >= 2 ** 31)
        throw new globalThis.RangeError('work takes a whole number of milliseconds');
      this.ask('work', [ms]);
    };
  }

  /** @param {Callback} run */
  #queueMicrotask(run) {
    const { tracker } = this;
    this.promises.queue(
      { name: 'queueMicrotask', place: tracker.place },
      tracker.locate(run),
      () => {
        try {
          run();
        } catch (error) {
          this.host.report(error);
        }
      },
    );
  }

  /** @param {unknown} value @returns {[number, unknown]} */
  #promiseState(value) {
    const { state, result } = this.promises.stateOf(value) ?? { state: -1 };
    if (state !== undefined) return [state, result];
    return this.host.refuse(
      'the state of this promise is not known here, so it cannot be printed; print what it gives ' +
        'with `await` or `then`',
    );
  }

  /** @type {Record<string, Callback>} */
  #hooks = {
    main: (facts) => {
      if (facts.takesNotes) this.tracker.takeNotes(post);
      this.tracker.markers?.mark();
      this.#makeHost(facts);
      this.require('globals');
      this.require('versions');
      if (this.setting.isPlayground) this.#offerWork();
      this.loader.runEntry(facts.format);
    },
    call: (callback, value) => void callback(value),
    callWithEvent: (callback, depth, ...facts) => {
      if (facts.length > 0) this.#events[depth] = this.require('hooks').event(...facts);
      callback(this.#events[depth]);
    },
    workAhead: (trip) => trip(true),
    queueJob: (job, name) =>
      this.promises.queue({ name }, undefined, () => this.ask('runJob', [job])),
    describe: (value) => {
      try {
        return this.require('hooks').describe(value);
      } catch {
        return 'a value that cannot be printed';
      }
    },
  };

  /** @param {number} context The host's, plus 1; or 0 within another call. */
  enterContext(context) {
    if (context > 0) this.tracker.context = this.#hostsContext = context - 1;
  }

  /** Calls a hook, and replies. @param {any[]} order */
  call([hook, ...values]) {
    const { link, tracker } = this;
    const { base, place, context } = tracker;
    const isCallback = hook !== 'queueJob';
    if (isCallback) tracker.base = tracker.frames.length;
    if (tracker.frames.length === 0) tracker.place = 0;
    tracker.markers?.mark();
    try {
      link.pass(this.#hooks[hook](...values));
      link.reply(CALL.returned, 0);
    } catch (error) {
      link.pass(error);
      link.reply(CALL.threw, tracker.thrownAt.get(error) ?? tracker.place);
    }
    Object.assign(tracker, { base, place, context });
  }

  /** @param {[promise: object, isHandled: boolean, reason: unknown][]} rejections What became of promises with no handler. */
  endDrain(rejections) {
    const { link, tracker } = this;
    tracker.isDraining = false;
    tracker.markers?.end();
    for (const [promise, isHandled, reason] of rejections) {
      if (!isHandled) {
        const place = tracker.thrownAt.get(reason) ?? 0;
        this.#rejections.set(promise, link.ask('noteRejection', [reason, promise], place));
      } else if (this.#rejections.has(promise)) {
        link.ask('noteHandled', [this.#rejections.get(promise)], 0);
      }
    }
    link.reply(CALL.drained, 0);
  }
}

module.exports = { Run };
