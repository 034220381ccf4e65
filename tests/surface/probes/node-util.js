/* global loose, probe */
const util = require('node:util');
const { inspect, format, types, promisify, callbackify } = util;

const lists = [
  BigInt64Array,
  BigUint64Array,
  Float32Array,
  Float64Array,
  Int16Array,
  Int32Array,
  Int8Array,
  Uint16Array,
  Uint32Array,
  Uint8Array,
  Uint8ClampedArray,
];
const samples = [
  1,
  null,
  {},
  [],
  new ArrayBuffer(1),
  new SharedArrayBuffer(1),
  new DataView(new ArrayBuffer(1)),
  (function () {
    return arguments;
  })(),
  (function () {
    'use strict';
    return arguments;
  })(),
  () => {},
  async () => {},
  function* () {},
  async function* () {},
  (function* () {})(),
  (async function* () {})(),
  Object(1),
  Object(1n),
  Object(true),
  Object('a'),
  Object(Symbol()),
  new Date(0),
  Object.create(Date.prototype),
  new Map(),
  new Map().keys(),
  new Set(),
  new Set().keys(),
  new WeakMap(),
  new WeakSet(),
  new TypeError(),
  Object.create(Error.prototype),
  Promise.resolve(),
  { then() {} },
  new Proxy(new Map(), {}),
  /a/,
  ...lists.map((List) => new List(1)),
];
const kinds =
  `AnyArrayBuffer ArgumentsObject ArrayBuffer ArrayBufferView AsyncFunction BigIntObject BooleanObject BoxedPrimitive DataView Date GeneratorFunction GeneratorObject
  Map MapIterator NativeError NumberObject Promise Proxy RegExp Set SetIterator SharedArrayBuffer StringObject SymbolObject TypedArray WeakMap WeakSet`.split(
    /\s+/,
  );
for (const kind of [...kinds, ...lists.map((List) => List.name)])
  probe((name) => samples.map((it) => Number(types[name](it))).join(''), `is${kind}`);
probe(() => [
  require('node:util/types') === types,
  util.TextEncoder === TextEncoder,
  util.TextDecoder === TextDecoder,
]);

class Shape {
  static sides = 0;
  get area() {
    return 1;
  }
}
const shown = [
  new ArrayBuffer(2),
  new ArrayBuffer(101),
  new DataView(new ArrayBuffer(2), 1),
  new SharedArrayBuffer(1),
  (function* () {})(),
  [].values(),
  new WeakRef(Shape),
  Shape,
  new Shape(),
  Math,
  JSON,
  new Proxy({ a: 1 }, {}),
  new URL('https://a.test/b?c=d'),
  new URLSearchParams('a=1&a=2'),
  new URLSearchParams(),
  // Early releases of Node 20 print its insides.
  process.versions.node.startsWith('20.') || new Headers({ b: '1', A: '2' }),
  new TextEncoder(),
  Object.create(Shape.prototype),
  Object.create({ a: 1 }),
  Object.assign(() => {}, { a: 1 }),
  { [inspect.custom]: () => 'mine' },
  new Map([[{ a: { b: { c: 1 } } }, new Set([1])]]),
  Object.setPrototypeOf([1], null),
  new (class List extends Array {})(2),
  new Float32Array(8),
  { 'a-b': 1, $: 2, __proto__: null },
];
shown.forEach((value, i) => loose(() => inspect(value), i));
for (const options of [
  { depth: 0 },
  { depth: null },
  { breakLength: 10 },
  { customInspect: false },
  { showHidden: true },
  { colors: false },
])
  probe((o) => inspect({ b: [1, { c: { d: {} } }], a: { [inspect.custom]: 1 } }, o), options);
for (const options of [{ sorted: true }, { compact: false }, { colors: true }])
  loose((o) => inspect({ b: 1, a: 2 }, o), options);
for (const letter of 'sdifjoOc%x')
  probe(
    (l) =>
      [1.5, -0, '2x', 3n, null, [1, [2]], { a: { b: 1 } }, Symbol('s')].map((it) => {
        try {
          return format(`%${l}`, it);
        } catch (error) {
          return error;
        }
      }),
    letter,
  );

probe(() => promisify((a, done) => done(null, a, 2))(1));
probe(() => promisify((done) => done(new RangeError()))());
probe(() => {
  const made = promisify(function named() {});
  return [made.name, promisify(made) === made];
});
probe(() => promisify(Object.assign(() => {}, { [promisify.custom]: 1 })));
probe(() => promisify(1));
for (const outcome of [
  async () => 1,
  () => Promise.reject(new RangeError()),
  () => Promise.reject(0),
])
  probe((o) => new Promise((resolve) => callbackify(o)((...results) => resolve(results))), outcome);
probe(() => {
  const made = callbackify(async function named(_a) {});
  return [made.name, made.length];
});
probe(() => callbackify(async () => {})());
probe(() => {
  function Child() {}
  util.inherits(Child, Shape);
  return [new Child().area, Child.super_ === Shape];
});
probe(() => util.inherits(function () {}, {}));
probe(() => {
  const debug = util.debuglog('a');
  return [debug('b'), debug.enabled];
});
probe(async () => {
  const heard = [];
  process.on('warning', (warning) => heard.push(warning, warning.message));
  const old = util.deprecate((a) => a + 1, 'old', 'X1');
  const results = [old(1), old(2)];
  await new Promise(setImmediate);
  return [results, heard];
});

for (const make of [() => new Event('a'), () => new CustomEvent('a'), () => new AbortController()])
  probe(() => inspect(make(), { breakLength: Infinity }).replace(/timeStamp: [\d.]+/, ''));
probe(() => [Math.cbrt(27), Math.cbrt(-0.125), Math.hypot(5, 12), Math.hypot(NaN, Infinity)]);
probe(() => [Math.hypot(), Math.hypot(1, 2, 3), Math.pow.length, Math.log.name, Math.log2('8')]);
