// Seeded random scenarios that nest and mix every builtin. Each statement stands on a line of its
// own, or opens a block that a later line closes, which is what shrink.js relies on.
'use strict';
const { Dice } = require('./dice');
const { isNode } = require('./evsim');

/**
 * Where a statement stands.
 * @typedef {{depth: number, mayAwait: boolean, inWorker: boolean}} Place
 * @typedef {(writer: Writer, place: Place) => string[]} Action
 */

const DEEPEST = 3;

class Writer extends Dice {
  /** @param {string} seed @param {boolean} isNode */
  constructor(seed, isNode) {
    super(seed);
    this.isNode = isNode;
    this.names = 0;
    this.budget = 4 + this.below(7);
    // A scenario dwells on a few groups, so that their builtins meet each other often.
    this.actions = Object.values(groups)
      .filter((group) => (group.isNode ?? isNode) === isNode && this.chance(group.odds))
      .flatMap((group) => group.actions);
  }

  /** @param {string} stem */
  name(stem) {
    return `${stem}${++this.names}`;
  }

  /** @param {string} stem @param {string[]} values */
  log(stem, ...values) {
    return `log ${[`"${this.name(stem)}"`, ...values].join(', ')}`;
  }

  delay() {
    return this.pick(['0', '0', '0', '1', '2', '10', '10', '20', '30', '10..12']);
  }

  arrival() {
    return this.pick(['0', '5', '15', '25', '5..25', '15..40', 'anytime']);
  }

  /** One of the variables in which any callback can find a handle. @param {string} kind */
  handle(kind) {
    return `${kind}${this.pick(['A', 'A', 'B'])}`;
  }

  /** @param {Place} place @param {number} count */
  statements(place, count) {
    const lines = [];
    for (; count > 0 && this.budget > 0; count--) {
      this.budget--;
      lines.push(...this.pick(this.actions)(this, place));
    }
    return lines;
  }

  /** A callback's statements. @param {Place} place @param {Partial<Place>} [changes] */
  body(place, changes) {
    const inner = { ...place, depth: place.depth + 1, mayAwait: false, ...changes };
    return this.statements(inner, inner.depth > DEEPEST ? 0 : this.pick([0, 0, 1, 1, 2, 3]));
  }

  /** A call whose block logs, then does more. @param {string} head @param {string} stem @param {Place} place */
  callback(head, stem, place) {
    const mayAwait = this.chance(0.15);
    return block(`${head}${mayAwait ? ' async' : ''} {`, [
      this.log(stem),
      ...this.body(place, { mayAwait }),
    ]);
  }

  /** An expression that gives a promise. @param {Place} place @returns {string} */
  promise(place) {
    const value = `"${this.name('v')}"`;
    const simple = [
      `Promise.resolve(${value})`,
      `Promise.reject(${value})`,
      `sleep(${this.delay()})`,
    ];
    const kinds = [
      ...simple,
      `Promise { resolve => resolve(${this.pick(simple)}) }`,
      `Promise { resolve, reject => setTimeout(${this.pick(['resolve', 'reject'])}, ${this.delay()}, ${value}) }`,
      `(async { return ${this.pick(['', 'await '])}${this.pick(simple)} })`,
    ];
    if (this.actions.includes(fetchThen)) kinds.push(`fetch(${this.arrival()}, ${value})`);
    if (this.actions.includes(postTask)) kinds.push('scheduler.yield()');
    return place.depth > DEEPEST ? simple[0] : this.pick(kinds);
  }
}

/** @param {string} head @param {string[]} lines */
function block(head, lines) {
  return [head, ...lines.map((line) => `  ${line}`), '}'];
}

/** Runs only while the fuel lasts, so that no cycle of callbacks is endless. @param {string[]} lines */
function fuelled(lines) {
  return lines.length > 0 ? block('if (burn()) {', lines) : [];
}

/** @param {string[]} lines */
function declarations(lines) {
  const text = lines.join('\n');
  const handles = new Set(text.match(/\b(timer|immediate|frame|idle|observer)[AB]\b/g));
  const burn = 'let fuel = 3; function burn() { fuel -= 1; return fuel >= 0 }';
  return [
    ...[...handles].map((name) => `let ${name} = null`),
    ...(text.includes('burn()') ? [burn] : []),
  ];
}

/** @type {Action} */
function interval(writer, place) {
  const [timer, beats] = [writer.name('interval'), writer.name('beats')];
  const stop = `${beats} += 1; if (${beats} == ${writer.pick([2, 2, 3])}) { clearInterval(${timer}) }`;
  const body = [stop, writer.log('beat', beats), ...writer.body({ ...place, depth: DEEPEST - 1 })];
  return [`let ${beats} = 0`, ...block(`let ${timer} = setInterval(${writer.delay()}) {`, body)];
}

/** @type {Action} */
function chain(writer, place) {
  const links = Array.from({ length: 1 + writer.below(3) }, () => {
    const result = writer.pick([
      '',
      '',
      `; return ${writer.promise(place)}`,
      `; throw "${writer.name('e')}"`,
    ]);
    return writer.pick([
      `.then { v => ${writer.log('then', 'v')}${result} }`,
      `.then({ v => ${writer.log('then', 'v')} }, { e => ${writer.log('else', 'e')}${result} })`,
      `.catch { e => ${writer.log('catch', 'e')}${result} }`,
      `.finally { ${writer.log('finally')}${result} }`,
    ]);
  });
  const head = `${writer.promise(place)}${links.join('')}`;
  return writer.callback(
    `${head}.${writer.pick(['then', 'catch', 'catch', 'finally'])}`,
    'end',
    place,
  );
}

/** @type {Action} */
function combinator(writer, place) {
  const kind = writer.pick(['all', 'allSettled', 'race', 'any']);
  const items = Array.from({ length: writer.below(4) }, () => writer.promise(place));
  const show = kind === 'allSettled' ? 'for (r of v) { log r.status, r.value, r.reason }' : 'log v';
  const failed = writer.log('failed', kind === 'any' ? 'e.errors' : 'e');
  return [
    `Promise.${kind}([${items.join(', ')}]).then({ v => ${writer.log(kind)}; ${show} }, { e => ${failed} })`,
  ];
}

/** @type {Action} */
function awaiting(writer, place) {
  const wait = [
    writer.log(
      'got',
      `await ${writer.pick(['null', writer.promise(place), writer.promise(place)])}`,
    ),
  ];
  const guarded = `try { ${wait} } catch (e) { ${writer.log('caught', 'e')} } finally { ${writer.log('after')} }`;
  const lines = writer.chance(0.7) ? [guarded] : wait;
  return place.mayAwait
    ? lines
    : block('async {', [...lines, ...writer.body(place, { mayAwait: true })]);
}

/** @type {Action} */
function caughtLate(writer) {
  const name = writer.name('rejected');
  const later = writer.pick([
    'queueMicrotask',
    'setTimeout(0)',
    writer.isNode ? 'nextTick' : 'postMessage',
  ]);
  return [
    `let ${name} = Promise.reject("${name}")`,
    `${later} { ${name}.catch { e => ${writer.log('late', 'e')} } }`,
  ];
}

/** @type {Action} */
function listen(writer, place) {
  const type = writer.pick(['uncaughtException', 'uncaughtException', 'unhandledRejection']);
  return block(`on("${type}") { e =>`, [writer.log(type, 'e'), ...fuelled(writer.body(place))]);
}

/** @type {Action} */
function values(writer) {
  const list = writer.name('list');
  return [
    `let ${list} = [1.5, [null, "%s"]]; ${list}.push(${list}[9], 2..3); ${list}[0] += 1`,
    writer.pick([
      writer.log(
        'items',
        `${list}.shift() * 2`,
        `"\${${list}}" + ${list}.length`,
        `${list}[7] == null`,
      ),
      `for (i of 1..2) { queueMicrotask { ${writer.log('pass', 'i', `${list}[i] + i`)} } }`,
      `repeat (2) { ${writer.log('item', `${list}.shift()`)} }`,
      `assert(${list}.length > ${writer.pick([0, 0, 0, 9])}, "too short")`,
    ]),
  ];
}

/** @type {Action} */
function worker(writer, place) {
  if (place.inWorker || place.depth > 1 || writer.names > 12) return [writer.log('plain')];
  const name = writer.name('worker');
  const inside = { inWorker: true };
  const script = [writer.log('started'), ...writer.body(place, inside)];
  const answers = writer.chance(0.5);
  const reply = `parent.post("${writer.name('reply')}")`;
  script.push(
    ...(answers ? block('parent.onMessage { v =>', [writer.log('asked', 'v'), reply]) : [reply]),
  );
  const stop = answers || writer.chance(0.3) ? [`${name}.terminate()`] : [];
  return [
    ...block(`let ${name} = Worker { parent =>`, [...declarations(script), ...script]),
    ...block(`${name}.onMessage { v =>`, [
      ...stop,
      writer.log('heard', 'v'),
      ...writer.body(place),
    ]),
    ...(answers ? [`${name}.post([1, null])`] : []),
  ];
}

/** @type {Action} */
function fetchThen(writer, place) {
  const handled = writer.pick(['', `.catch { e => ${writer.log('lost', 'e')} }`]);
  return writer.callback(`fetch(${writer.arrival()})${handled}.then`, 'response', place);
}

/** @type {Action} */
function choice(writer, place) {
  const kind = writer.pick(['value', 'branch', 'delay']);
  if (kind === 'value') return [writer.log('chose', 'choose(1, "two", null)')];
  if (kind === 'delay') return writer.callback('setTimeout(choose(0, 10, 25))', 'timeout', place);
  return block('if (choose(false, true)) {', [writer.log('branch'), ...writer.body(place)]);
}

/** @type {Action} */
function postTask(writer, place) {
  const priority = writer.pick(['', '("user-blocking")', '("user-visible")', '("background")']);
  return writer.callback(`scheduler.postTask${priority}`, 'task', place);
}

/** @type {Action} */
function addListener(writer, place) {
  const options = writer.pick(['', '', '', ', "capture"', ', "once"', ', "capture", "once"']);
  const head = `${element(writer)}.addEventListener("${writer.pick(['click', 'click', 'ping'])}"${options}) { e =>`;
  const stop = writer.pick([[], [], [], ['e.stopPropagation()'], ['e.stopImmediatePropagation()']]);
  const micro = writer.chance(0.5) ? [`queueMicrotask { ${writer.log('micro')} }`] : [];
  return block(head, [
    writer.log('listener', 'e.value'),
    ...micro,
    ...stop,
    ...fuelled(writer.body(place)),
  ]);
}

/** @type {Action} */
function removeListener(writer) {
  const [name, target] = [writer.name('listener'), element(writer)];
  return [
    `function ${name}() { ${writer.log('named')} }; ${target}.addEventListener("click", ${name})`,
    `setTimeout(${writer.delay()}) { ${target}.removeEventListener("click", ${name}) }`,
  ];
}

/** @type {Action} */
function observe(writer, place) {
  const head = `${writer.handle('observer')} = MutationObserver(${element(writer)}) {`;
  return block(head, [writer.log('mutation', 'inner.textContent'), ...fuelled(writer.body(place))]);
}

/** @param {Writer} writer */
function element(writer) {
  return writer.pick(['inner', 'inner', 'outer']);
}

/** @param {Action} action @returns {Action} */
function onPage(action) {
  return (writer, place) => (place.inWorker ? [writer.log('plain')] : action(writer, place));
}

/** @param {string} kind @param {(handle: string) => string} use @returns {Action} */
function withHandle(kind, use) {
  return (writer) => {
    const handle = writer.handle(kind);
    return [`if (${handle} && burn()) { ${use(handle)} }`];
  };
}

/** @type {Record<string, {odds: number, isNode?: boolean, actions: Action[]}>} */
const groups = {
  always: {
    odds: 1,
    actions: [
      (w, place) => w.callback(`${w.handle('timer')} = setTimeout(${w.delay()})`, 'timeout', place),
      (w, place) => w.callback('queueMicrotask', 'micro', place),
    ],
  },
  timers: {
    odds: 0.5,
    actions: [
      interval,
      withHandle('timer', (timer) => `clearTimeout(${timer})`),
      (w, place) => w.callback(`sleep(${w.delay()}).then`, 'slept', place),
      (w) => [`work ${w.pick(['250us', '3ms', '15ms', '25ms', '3ms..15ms'])}`],
    ],
  },
  promises: { odds: 0.5, actions: [chain, combinator, awaiting] },
  errors: {
    odds: 0.35,
    actions: [listen, caughtLate, (w) => [`if (true) { throw "${w.name('error')}" }`]],
  },
  values: {
    odds: 0.15,
    actions: [values, (w, place) => (place.depth > 0 ? [w.log('plain')] : ['assert(now() >= 0)'])],
  },
  messages: { odds: 0.35, actions: [(w, place) => w.callback('postMessage', 'message', place)] },
  workers: { odds: 0.12, actions: [worker] },
  choices: { odds: 0.2, actions: [choice] },
  responses: { odds: 0.18, actions: [fetchThen] },
  io: {
    odds: 0.15,
    isNode: true,
    actions: [(w, place) => w.callback(`io(${w.arrival()})`, 'io', place)],
  },
  phases: {
    odds: 0.85,
    isNode: true,
    actions: [
      (w, place) => w.callback(`${w.handle('immediate')} = setImmediate`, 'immediate', place),
      (w, place) => w.callback('setImmediate', 'immediate', place),
      (w, place) => w.callback(w.pick(['nextTick', 'process.nextTick']), 'tick', place),
      (w, place) => w.callback('onClose', 'close', place),
    ],
  },
  handles: {
    odds: 0.3,
    isNode: true,
    actions: [
      withHandle('timer', (timer) => `${timer}.refresh()`),
      withHandle('immediate', (immediate) => `clearImmediate(${immediate})`),
      (w, place) =>
        withHandle(
          w.pick(['timer', 'immediate']),
          (handle) => `${handle}.${w.pick(['unref', 'unref', 'ref'])}()`,
        )(w, place),
    ],
  },
  exits: {
    odds: 0.2,
    isNode: true,
    actions: [
      (w, place) =>
        block(`on("${w.pick(['exit', 'beforeExit'])}") { code =>`, [
          w.log('leaving', 'code'),
          ...fuelled(w.body(place)),
        ]),
      (w, place) => [
        place.depth > 0 && w.chance(0.5)
          ? `exit(${w.pick(['0', '1', '2', 'choose(0, 3)'])})`
          : w.log('plain'),
      ],
    ],
  },
  frames: {
    odds: 0.5,
    isNode: false,
    actions: [
      onPage((w, place) =>
        w.callback(`${w.handle('frame')} = requestAnimationFrame`, 'frame', place),
      ),
      onPage((w, place) => w.callback(`${w.handle('idle')} = requestIdleCallback`, 'idle', place)),
      onPage((w, place) =>
        w.pick([
          withHandle('frame', (id) => `cancelAnimationFrame(${id})`),
          withHandle('idle', (id) => `cancelIdleCallback(${id})`),
        ])(w, place),
      ),
    ],
  },
  scheduler: {
    odds: 0.35,
    isNode: false,
    actions: [postTask, (w, place) => w.callback('scheduler.yield().then', 'yielded', place)],
  },
  events: {
    odds: 0.4,
    isNode: false,
    actions: [
      addListener,
      addListener,
      removeListener,
      /** @type {Action} */
      (w) => [`${element(w)}.${w.pick(['click()', `dispatchEvent("ping", ${w.below(9)})`])}`],
    ].map(onPage),
  },
  text: {
    odds: 0.25,
    isNode: false,
    actions: [
      onPage(observe),
      onPage((w) => [`${element(w)}.textContent = "${w.name('text')}"`]),
      onPage((w) => [`inner.textContent = "${w.name('text')}"`]),
      onPage(withHandle('observer', (observer) => `${observer}.disconnect()`)),
    ],
  },
};

/**
 * The same seed and host always give the same text.
 * @param {string} seed @param {string} host
 */
function generate(seed, host) {
  const writer = new Writer(seed, isNode(host));
  const isModule = writer.chance(0.15);
  const top = { depth: 0, mayAwait: isModule, inWorker: false };
  // Without these, most scenarios that throw would end there.
  const lines = ['uncaughtException', 'unhandledRejection']
    .filter(() => writer.chance(0.55))
    .map((type) => `on("${type}") { e => log "${type}", e }`);
  lines.push(...writer.statements(top, Infinity), writer.log('script'));

  const text = lines.join('\n');
  const directives = [`host ${host}`, ...(isModule ? ['module'] : [])];
  if (text.includes('fetch(') && writer.chance(0.6))
    directives.push(`faults ${writer.pick([1, 1, 2])}`);
  if (/\b(inner|outer)\b/.test(text)) directives.push('element outer', 'element inner in outer');
  if (/"click"/.test(text) && writer.chance(0.7)) {
    directives.push(`at ${writer.pick(['15ms..45ms', '40ms..90ms'])} click ${element(writer)}`);
  }
  return [...directives, ...declarations(lines), ...lines, ''].join('\n');
}

module.exports = { generate };
