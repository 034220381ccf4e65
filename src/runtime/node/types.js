// Node's `util.types`. Like Node's, they go by what an object is, whatever its prototype says.
'use strict';

const { complete } = require('../unmodelled');

/** @type {(...samples: unknown[]) => (value: any) => boolean} */
function like(...samples) {
  const classes = samples.map(host.classOf);
  return (value) => classes.includes(host.classOf(value));
}

const boxes = { BigInt: 0n, Boolean: false, Number: 0, String: '', Symbol: Symbol.iterator };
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
const isDataView = like(new DataView(new ArrayBuffer(0)));
// QuickJS has one kind for sloppy functions and one for strict ones.
const argumentLists = ['', '"use strict";'].map((mode) => Function(`${mode} return arguments`)());

/** @type {Record<string, (value: any) => boolean>} */
const types = {
  isAnyArrayBuffer: like(new ArrayBuffer(0), new SharedArrayBuffer(0)),
  isArgumentsObject: like(...argumentLists),
  isArrayBuffer: like(new ArrayBuffer(0)),
  isArrayBufferView: (value) => ArrayBuffer.isView(value),
  isAsyncFunction: like(
    async () => {},
    async function* () {},
  ),
  isBoxedPrimitive: like(...Object.values(boxes).map(Object)),
  isDataView,
  isDate: like(new Date(0)),
  isGeneratorFunction: like(
    function* () {},
    async function* () {},
  ),
  isGeneratorObject: like((function* () {})(), (async function* () {})()),
  isMap: like(new Map()),
  isMapIterator: like(new Map().keys()),
  isNativeError: like(new Error()),
  isPromise: (value) => host.classOf(value) === promiseClass,
  isProxy: like(new Proxy({}, {})),
  isRegExp: like(/./),
  isSet: like(new Set()),
  isSetIterator: like(new Set().keys()),
  isSharedArrayBuffer: like(new SharedArrayBuffer(0)),
  isTypedArray: (value) => ArrayBuffer.isView(value) && !isDataView(value),
  isWeakMap: like(new WeakMap()),
  isWeakSet: like(new WeakSet()),
};
const promiseClass = host.classOf(new Promise(() => {}));
for (const [name, value] of Object.entries(boxes)) types[`is${name}Object`] = like(Object(value));
for (const List of lists) types[`is${List.name}`] = like(new List(0));

module.exports = { types: complete(types, 'node:util.types') };
