// Leaves the realm with the language and nothing else, and puts it back so after each run.
'use strict';

// prettier-ignore
const LANGUAGE = `AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date
  Error EvalError Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Iterator
  JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String
  Symbol SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet decodeURI
  decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined
  unescape`.split(/\s+/);

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { isExtensible, ownKeys, setPrototypeOf } = Reflect;
const { is } = Object;
const global = globalThis;

/** @typedef {{ object: object, prototype: object | null, keys: PropertyKey[], members: any[] }} Image */

/** A worker's global object cannot be given another prototype, so the one that it has is emptied. */
function strip() {
  setPrototypeOf(global, {});
  for (let level = global; level !== Object.prototype; level = Object(getPrototypeOf(level))) {
    for (const key of ownKeys(level))
      if (level !== global || !LANGUAGE.includes(String(key))) deleteProperty(level, key);
  }
  // No other thread could end the wait.
  for (const key of ['wait', 'waitAsync']) deleteProperty(Atomics, key);
  // A worker has it only on a page with special headers. No thread shares one here.
  const Shared = class SharedArrayBuffer extends ArrayBuffer {
    get byteLength() {
      // As the real one does, it throws for any other object.
      return this.#size();
    }
    get growable() {
      return this.#size() < 0;
    }
    #size() {
      return Reflect.get(ArrayBuffer.prototype, 'byteLength', this);
    }
  };
  if (!global.SharedArrayBuffer)
    defineProperty(global, 'SharedArrayBuffer', {
      value: Shared,
      writable: true,
      configurable: true,
    });
  // Node 20 lacks the name. With it, what the host has there is withheld member by member.
  function Iterator() {}
  Iterator.prototype = getPrototypeOf(Object(getPrototypeOf([].values())));
  if (!('Iterator' in global))
    defineProperty(global, 'Iterator', { value: Iterator, writable: true, configurable: true });
  return Object(getPrototypeOf(global));
}

/** Every object that the language gives a script. @param {object} backstop */
function builtIns(backstop) {
  /** @type {any[]} */
  const samples = [
    [].values(),
    ''[Symbol.iterator](),
    new Map().keys(),
    new Set().keys(),
    ''.matchAll(/./g),
  ];
  samples.push(
    async () => {},
    function* () {},
    async function* () {},
  );
  samples.push(
    samples[0].map?.(() => {}),
    Object(global).Iterator?.from?.({ next() {} }),
  );
  const found = new Set([global, ...samples.filter(Boolean).map(getPrototypeOf)]);
  for (const object of found) {
    const members = ownKeys(Object(object)).map((key) =>
      getOwnPropertyDescriptor(Object(object), key),
    );
    for (const it of [
      getPrototypeOf(Object(object)),
      ...members.flatMap((it) => [it?.value, it?.get, it?.set]),
    ])
      if (Object(it) === it) found.add(it);
  }
  found.delete(backstop);
  return [...found];
}

/** @param {any} object @returns {Image} */
function imageOf(object) {
  const keys = ownKeys(object);
  const members = keys.map((key) => ({
    __proto__: null,
    ...getOwnPropertyDescriptor(object, key),
  }));
  return { object, prototype: getPrototypeOf(object), keys, members };
}

/** Until it is done, no method of a built-in can be trusted. @param {Image} image */
function putBack({ object, prototype, keys, members }) {
  let isWhole = getPrototypeOf(object) === prototype || setPrototypeOf(object, prototype);
  for (let i = 0; i < keys.length; i++) {
    const now = getOwnPropertyDescriptor(object, keys[i]);
    const was = members[i];
    const isSame =
      now !== undefined &&
      is(now.value, was.value) &&
      now.get === was.get &&
      now.set === was.set &&
      now.writable === was.writable &&
      now.enumerable === was.enumerable &&
      now.configurable === was.configurable;
    if (!isSame && !defineProperty(object, keys[i], was)) isWhole = false;
  }
  const present = ownKeys(object);
  for (let i = 0; present.length > keys.length && i < present.length; i++) {
    let known = 0;
    while (known < keys.length && keys[known] !== present[i]) known++;
    if (known === keys.length && !deleteProperty(object, present[i])) isWhole = false;
  }
  return isWhole && isExtensible(object);
}

class Pristine {
  /** The global object's prototype, which is not put back. */
  backstop = strip();
  #images = builtIns(this.backstop)
    .filter((it) => isExtensible(Object(it)))
    .map(imageOf);

  /** Returns false if a change cannot be undone. */
  restore() {
    const images = this.#images;
    let isWhole = true;
    for (let i = 0; i < images.length; i++) isWhole = putBack(images[i]) && isWhole;
    // `RegExp.lastMatch` and its kin.
    /(?:)/.exec('');
    return isWhole;
  }
}

module.exports = { Pristine };
