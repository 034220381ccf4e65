// The parts of the language that would show the instrumenting, or get round it.
'use strict';

const { wrap } = require('./promises.js');
const { placeOf } = require('./tracker.js');

const { apply, construct, getPrototypeOf } = Reflect;
const { defineProperty } = Object;
const headingOf = Error.prototype.toString;
const tagOf = Object.prototype.toString;
const MOST_FRAMES = 10;

/** @type {(object: object, key: string, value: unknown) => void} */
const put = (object, key, value) =>
  void defineProperty(object, key, { value, writable: true, configurable: true });

/** By their prototypes. `Object.prototype.toString` tells the rest apart. */
const KINDS = new Set([
  ...[
    ArrayBuffer,
    globalThis.SharedArrayBuffer ?? ArrayBuffer,
    BigInt,
    DataView,
    Map,
    Promise,
    Set,
    Symbol,
    WeakMap,
    WeakSet,
  ].map((it) => it.prototype),
  ...[
    new Map().keys(),
    new Set().keys(),
    async () => {},
    function* () {},
    async function* () {},
  ].map(getPrototypeOf),
  ...[function* () {}, async function* () {}].map((it) => Object(getPrototypeOf(it)).prototype),
]);
const typedTag = Object.getOwnPropertyDescriptor(
  getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
)?.get;

class Builtins {
  #proxies = new WeakSet();
  #stacked = new WeakSet();
  /** @type {Map<unknown, number>} */
  #classes = new Map();
  #run;

  /** @param {import('./run.js').Run} run */
  constructor(run) {
    this.#run = run;
    this.#replaceErrors();
    this.#replaceCompilers();
    const note = (/** @type {object} */ proxy) => (this.#proxies.add(proxy), proxy);
    put(
      globalThis,
      'Proxy',
      new Proxy(Proxy, { construct: (_, values) => note(construct(Proxy, values)) }),
    );
    wrap(Proxy, 'revocable', (real, self, values) => {
      const made = apply(real, self, values);
      return (note(made.proxy), made);
    });
    wrap(Function.prototype, 'toString', (real, self) =>
      placeOf(self) ? run.port.original(placeOf(self)) : apply(real, self, []),
    );
  }

  #replaceErrors() {
    const run = this.#run;
    const restack = this.restack.bind(this);
    // V8's own stack would be of evsim's frames, and making it may call a getter too early.
    Reflect.deleteProperty(Error, 'stackTraceLimit');
    for (const start of ['', 'Aggregate', 'Eval', 'Range', 'Reference', 'Syntax', 'Type', 'URI']) {
      const Real = Reflect.get(globalThis, `${start}Error`);
      /** @param {unknown[]} values */
      const Kind = function (...values) {
        const error = construct(Real, values, new.target ?? Real);
        restack(error, new.target);
        run.tracker.thrownAt.set(error, run.tracker.place);
        return error;
      };
      Object.defineProperties(Kind, Object.getOwnPropertyDescriptors(Real));
      if (start) Object.setPrototypeOf(Kind, globalThis.Error);
      put(Real.prototype, 'constructor', Kind);
      put(globalThis, Real.name, Kind);
    }
    put(globalThis.Error, 'stackTraceLimit', MOST_FRAMES);
    put(globalThis.Error, 'captureStackTrace', this.#setStack.bind(this));
  }

  /** Gives an error the script's own frames, in V8's form, unless it has them. @type {(error: unknown, maker?: Function) => void} */
  restack(error, maker) {
    if (Object(error) !== error || this.#proxies.has(Object(error))) return;
    if (error instanceof Error && !this.#stacked.has(error)) this.#setStack(error, maker);
  }

  /** The frame of `maker` is left out, with those inside it. @type {(error: object, maker?: Function) => void} */
  #setStack(error, maker) {
    const { port, tracker } = this.#run;
    this.#stacked.add(error);
    let heading = 'Error';
    try {
      heading = apply(headingOf, error, []);
    } catch {
      // A getter of a subclass may need what its constructor has yet to set.
    }
    const frames = tracker.frames.slice(-2 * MOST_FRAMES).reverse();
    const lines = frames.flatMap(({ name }, i) => {
      const position = port.position(i === 0 ? tracker.place : frames[i - 1].calledAt);
      return `    at ${name || '<anonymous>'} (${position})`;
    });
    const start = maker?.name ? frames.findIndex(({ name }) => name === maker.name) + 1 : 0;
    const value = [heading, ...lines.slice(start, start + MOST_FRAMES)].join('\n');
    Reflect.defineProperty(error, 'stack', { value, writable: true, configurable: true });
  }

  #replaceCompilers() {
    const run = this.#run;
    /** @param {unknown[]} parts */
    function compile(parts) {
      const texts = parts.map((it) => `${it}`);
      const body = texts.pop() ?? '';
      return run.loader.compileFunction(`(function anonymous(${texts}\n) {\n${body}\n})`);
    }
    const Compiler = new Proxy(Function, {
      apply: (_, __, parts) => compile(parts),
      construct: (_, parts) => compile(parts),
    });
    put(globalThis, 'Function', Compiler);
    put(Function.prototype, 'constructor', Compiler);
    put(globalThis, 'eval', run.tracker.refuse('`eval`'));
    for (const sample of [async () => {}, function* () {}, async function* () {}]) {
      const Real = sample.constructor;
      const refuse = run.tracker.refuse(`the constructor \`${Real.name}\``);
      put(Real.prototype, 'constructor', new Proxy(Real, { apply: refuse, construct: refuse }));
    }
  }

  /** @param {any} value */
  #kindOf(value) {
    if (this.#proxies.has(value)) return Proxy;
    if (ArrayBuffer.isView(value)) return typedTag?.call(value) ?? DataView;
    for (let level = value; (level = getPrototypeOf(level));) if (KINDS.has(level)) return level;
    if (!(Symbol.toStringTag in value)) return apply(tagOf, value, []);
    return value instanceof Error
      ? '[object Error]'
      : typeof value === 'function'
        ? '[object Function]'
        : '[object Object]';
  }

  /** @type {Host['classOf']} */
  classOf(value) {
    if (Object(value) !== value) return 0;
    const kind = this.#kindOf(value);
    if (!this.#classes.has(kind)) this.#classes.set(kind, this.#classes.size + 1);
    return Number(this.#classes.get(kind));
  }
}

module.exports = { Builtins };
