// The Fetch Standard's Headers.
'use strict';

const { completeClass } = require('../unmodelled');

/** @param {unknown} name */
function checkedName(name) {
  if (/^[\w!#$%&'*+.^`|~-]+$/.test(`${name}`)) return `${name}`.toLowerCase();
  throw new TypeError(`"${name}" is an invalid header name.`);
}

/** @param {unknown} value */
function checkedValue(value) {
  const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r\u0100-\uffff]/.test(text))
    throw new TypeError(`"${text}" is an invalid header value.`);
  return text;
}

/** @type {(values: unknown[], count: number) => unknown[]} */
function needing(values, count) {
  if (values.length < count) throw new TypeError(`${count} arguments are required.`);
  return values;
}

/** @type {(headers: Headers, guard: 'response' | 'immutable') => Headers} */
let guard;

class Headers {
  /** @type {Map<string, string[]>} */
  #values = new Map();
  /** @type {Record<string, string>} Node prints a name as it was first written. */
  #spellings = Object.create(null);
  #guard = '';

  static {
    guard = (headers, how) => {
      headers.#guard = how;
      return headers;
    };
  }

  /** @param {any} init */
  constructor(init = {}) {
    if (Object(init) !== init) throw new TypeError('headers must be a list of pairs, or an object');
    for (const pair of Symbol.iterator in init ? init : Object.entries(init)) {
      const items = Object(pair) === pair ? [...pair] : [];
      if (items.length !== 2) throw new TypeError('a header must be a pair of a name and a value');
      this.#change(items[0], (old) => [...old, checkedValue(items[1])]);
    }
  }

  /** @type {(name: unknown, change: (old: string[]) => string[]) => void} */
  #change(name, change) {
    const key = checkedName(name);
    const values = change(this.#values.get(key) ?? []);
    if (this.#guard === 'immutable') throw new TypeError('immutable');
    // A page never sees a response's cookies.
    if (this.#guard === 'response' && !host.isNode && /^set-cookie2?$/.test(key)) return;
    if (!this.#values.has(key)) this.#spellings[key] = `${name}`;
    if (values.length > 0) this.#values.set(key, values);
    else this.#values.delete(key);
  }
  /** @type {(key: string) => string | null} */
  #joined(key) {
    return this.#values.get(key)?.join(key === 'cookie' && host.isNode ? '; ' : ', ') ?? null;
  }
  #pairs() {
    return [...this.#values.keys()].sort().flatMap((key) => {
      const values = key === 'set-cookie' ? this.getSetCookie() : [String(this.#joined(key))];
      return values.map((value) => [key, value]);
    });
  }

  /** @param {unknown[]} values */
  append(...values) {
    const [name, value] = needing(values, 2);
    this.#change(name, (old) => [...old, checkedValue(value)]);
  }
  /** @param {unknown[]} values */
  set(...values) {
    const [name, value] = needing(values, 2);
    this.#change(name, () => [checkedValue(value)]);
  }
  /** @param {unknown[]} values */
  delete(...values) {
    this.#change(needing(values, 1)[0], () => []);
  }
  /** @param {unknown[]} values */
  get(...values) {
    return this.#joined(checkedName(needing(values, 1)[0]));
  }
  /** @param {unknown[]} values */
  has(...values) {
    return this.#values.has(checkedName(needing(values, 1)[0]));
  }
  getSetCookie() {
    return [...(this.#values.get('set-cookie') ?? [])];
  }
  *entries() {
    for (let i = 0, pair; (pair = this.#pairs()[i]); i++) yield pair;
  }
  *keys() {
    for (const [name] of this.entries()) yield name;
  }
  *values() {
    for (const [, value] of this.entries()) yield value;
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  /** @type {(action: Callback, receiver?: unknown) => void} */
  forEach(action, receiver) {
    if (typeof action !== 'function') throw new TypeError('the argument is not a function');
    for (const [name, value] of this.entries()) action.call(receiver, value, name, this);
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    const names = [...this.#values.keys()];
    return require('../node/inspect').named(
      'Headers',
      Object.fromEntries(names.map((it) => [this.#spellings[it], this.#joined(it)])),
    );
  }
}

/**
 * A response's own headers.
 * @type {(init: unknown, how: 'response' | 'immutable') => Headers}
 */
function headersFor(init, how) {
  const headers = guard(new Headers(), 'response');
  for (const [name, value] of new Headers(init)) headers.append(name, value);
  return guard(headers, how);
}

module.exports = { Headers: completeClass(Headers), headersFor };
