/* global probe */
const assert = require('node:assert');
const { isDeepStrictEqual } = require('node:util');

class Point {
  x = 1;
}
const symbol = Symbol('s');
const ring = (size) => {
  const first = {};
  let last = first;
  while (--size > 0) last = last.next = {};
  last.next = first;
  return first;
};
const makers = [
  () => 0,
  () => -0,
  () => NaN,
  () => '0',
  () => null,
  () => undefined,
  () => 0n,
  () => ({}),
  () => [],
  () => [undefined],
  () => new Array(1),
  () => [0],
  () => ['0'],
  () => ({ 0: 0 }),
  () => ({ x: 1 }),
  () => ({ x: '1' }),
  () => new Point(),
  () => Object.assign(Object.create(null), { x: 1 }),
  () => ({ x: undefined }),
  () => ({ y: undefined }),
  () => ({ [symbol]: 1 }),
  () => Object.defineProperty({}, 'x', { value: 1 }),
  () => Object.assign([], { x: 1 }),
  () =>
    (function () {
      return arguments;
    })(0),
  () => new Date(0),
  () => new Date(1),
  () => new Date(NaN),
  () => /a/,
  () => /a/g,
  () => Object.assign(/a/g, { lastIndex: 1 }),
  () => Object(0),
  () => Object(-0),
  () => Object('0'),
  () => Object(Symbol()),
  () => Object(symbol),
  () => Object(1n),
  () => Object(2n),
  () => new Error('a'),
  () => new Error('b'),
  () => new TypeError('a'),
  () => new Error('a', { cause: 1 }),
  () => new Error('a', { cause: '1' }),
  () => new Error('a', { cause: undefined }),
  () => new AggregateError([1], 'a'),
  () => new AggregateError([2], 'a'),
  () => Object.assign(new Error('a'), { code: 1 }),
  () => new DOMException('a', 'AbortError'),
  () => new DOMException('a', 'DataError'),
  () => new Uint8Array([1]),
  () => new Uint8Array([2]),
  () => new Int8Array([1]),
  () => Buffer.from([1]),
  () => new Float64Array([0]),
  () => new Float64Array([-0]),
  () => new Float64Array([NaN]),
  () => Object.assign(new Uint8Array([1]), { x: 1 }),
  () => new Uint8Array([1]).buffer,
  () => new Uint8Array([2]).buffer,
  () => new DataView(new Uint8Array([1]).buffer),
  () => new DataView(new Uint8Array([2, 1]).buffer, 1),
  () => new DataView(new Uint8Array([2]).buffer),
  () => new Set([1, 2]),
  () => new Set([2, 1]),
  () => new Set(['1', 2]),
  () => new Set([{}, {}]),
  () => new Set([{}, []]),
  () => new Set([null]),
  () => new Set([undefined]),
  () => new Map([[1, 2]]),
  () => new Map([[1, '2']]),
  () => new Map([['1', 2]]),
  () =>
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
  () =>
    new Map([
      [{}, 2],
      [{}, 1],
    ]),
  () => new Map([[1, undefined]]),
  () => new Map([[2, undefined]]),
  () => new WeakMap(),
  () => new WeakSet(),
  () => Promise.resolve(1),
  () => () => {},
  () => new URL('a:b'),
  () => new URL('a:c'),
  () => new URLSearchParams('a'),
  () => new URLSearchParams('b'),
  () => ring(1),
  () => ring(2),
  () => ({ next: ring(1) }),
  () => ({ [Symbol.toStringTag]: 'T' }),
  () => new Proxy([0], {}),
];
const passes = (action) => {
  try {
    assert.throws(action);
    return false;
  } catch {
    return true;
  }
};
for (const make of makers) {
  const equalTo = (test) => makers.filter((other) => test(make(), other())).map(String);
  probe(() => equalTo(isDeepStrictEqual), String(make));
  probe(() => equalTo((a, b) => passes(() => assert.deepEqual(a, b))), String(make));
}

for (const name of 'equal notEqual strictEqual notStrictEqual deepEqual notDeepEqual deepStrictEqual notDeepStrictEqual'.split(
  ' ',
)) {
  for (const values of [
    [1],
    [1, 1],
    [1, '1'],
    [NaN, NaN],
    [[1], ['1']],
    [1, 2, new RangeError()],
  ]) {
    probe((n, ...v) => assert[n](...v), name, ...values);
    probe((n, ...v) => assert.strict[n](...v), name, ...values);
  }
}
probe(() => {
  try {
    assert.equal(1, 2, 'mine');
  } catch (e) {
    return [
      e instanceof assert.AssertionError,
      e.message,
      e.generatedMessage,
      e.actual,
      e.expected,
      e.operator,
      `${e}`,
    ];
  }
});
probe(() => new assert.AssertionError({ message: 'm' }).stack.split('\n')[0]);
probe(() => new assert.AssertionError());
probe(() => [
  assert.ok === assert,
  assert.strict.strict === assert.strict,
  require('node:assert/strict') === assert.strict,
]);
for (const values of [[], [0], [1], [null], ['m'], [new RangeError()]])
  for (const name of ['ok', 'fail', 'ifError'])
    probe((n, ...v) => assert[n](...v), name, ...values);
for (const values of [['a', /a/], ['a', /b/], [undefined, /def/], [1, /2/], ['a', 'a'], []])
  for (const name of ['match', 'doesNotMatch'])
    probe((n, ...v) => assert[n](...v), name, ...values);

const thrown = [Object.assign(new TypeError('a'), { code: 1, more: { x: 1 } }), 'a', null];
const wanted = [
  [],
  [undefined],
  [null],
  ['a'],
  ['b'],
  ['a', 'b'],
  [1],
  [Error],
  [TypeError],
  [RangeError],
  [/a/],
  [/b/],
  [{}],
  [{ code: 1 }],
  [{ code: '1' }],
  [{ code: /1/ }],
  [{ message: /a/ }],
  [{ other: undefined }],
  [{ more: { x: 1 } }],
  [new TypeError('a')],
  [Object.assign(new TypeError('a'), { code: 2 })],
  [() => true],
  [() => 1],
  [
    () => {
      throw new URIError();
    },
  ],
];
for (const error of thrown) {
  for (const rest of wanted) {
    probe(
      (e, ...r) =>
        assert.throws(
          () => {
            throw e;
          },
          ...r,
        ),
      error,
      ...rest,
    );
    probe(
      (e, ...r) =>
        assert.doesNotThrow(
          () => {
            throw e;
          },
          ...r,
        ),
      error,
      ...rest,
    );
    probe((e, ...r) => assert.rejects(Promise.reject(e), ...r), error, ...rest);
    probe((e, ...r) => assert.doesNotReject(Promise.reject(e), ...r), error, ...rest);
  }
}
for (const action of [
  undefined,
  1,
  Promise.resolve(),
  { then() {} },
  () => {},
  async () => {},
  () => {
    throw new URIError();
  },
])
  for (const name of ['throws', 'doesNotThrow', 'rejects', 'doesNotReject'])
    probe((n, a) => assert[n](a), name, action);
