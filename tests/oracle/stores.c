#include "stores.h"

#include "base/alloc.h"

/* clang-format off */
const char *const stores[] = {
    /* Plain values and variables. */
    "let s = 0; put = k => s = s * 3 + k; get = () => s",
    "let s = 0.5; put = k => s = s / 3 + k; get = () => s",
    "let s = 0; put = k => s += k; get = () => s",
    ("let s; put = k => s = [null, undefined, false, true, 0, -0, NaN, ''][k % 8]; "
     "get = () => Object.is(s, -0) + typeof s + s"),
    "let s = 1n; put = k => s = s * 3n + BigInt(k); get = () => s",
    "let s = 1n << 80n; put = k => s = s * 3n + BigInt(k); get = () => s",
    "let s = ''; put = k => s += k; get = () => s",
    "let s = 'é€'; put = k => s += k; get = () => s",
    ("let s = 'x'.repeat(9000); put = k => s = k + s + String(k).repeat(600); "
     "get = () => s.replace(/(.)\\1+/g, '$1')"),
    "let s; put = k => s = Symbol(k); get = () => s?.description",
    ("let s; put = k => s = k % 2 ? Symbol('a') : Symbol.for('a'); "
     "get = () => s === Symbol.for('a')"),
    ("const all = [Symbol(), Symbol()]; let s; put = k => s = all[k % 2]; "
     "get = () => all.indexOf(s)"),
    "const all = [{}, {}]; let s; put = k => s = all[k % 2]; get = () => all.indexOf(s)",
    "put = k => globalThis.kept = k; get = () => globalThis.kept",
    "(0, eval)('var declared'); put = k => (0, eval)('declared = ' + k); get = () => declared",
    "put = k => Array.prototype.at.kept = k; get = () => [].at.kept",
    "put = k => k % 2 && delete Math.cosh; get = () => !Math.cosh",
    ("put = k => k % 2 && Object.setPrototypeOf(Reflect, null); "
     "get = () => Reflect instanceof Object"),
    "put = k => k % 2 && Object.freeze(JSON); get = () => Object.isFrozen(JSON)",
    "let s; put = k => s = Math[k % 2 ? 'floor' : 'ceil']; get = () => s?.(0.5)",
    "put = k => { if (k % 2) Math.random() }; get = () => Math.random()",
    /* Objects. */
    "const s = {}; put = k => s['k' + k] = 1; get = () => Object.keys(s)",
    ("const s = {a: 1, b: 1}; put = k => { const key = 'ab'[k % 2]; delete s[key]; "
     "s[key] = 1 }; get = () => Object.keys(s)"),
    "let s = {}; put = k => s = {[k * 1000]: 1}; get = () => Object.keys(s)",
    "const s = []; let n = 0; put = k => s[k % 3] = ++n; get = () => JSON.stringify(s)",
    "let s; put = k => { s = []; s[3] = 1; s[k % 3] = 1 }; get = () => s && Object.keys(s)",
    ("const s = [1, 1]; put = k => Object.defineProperty(s, k % 2, {enumerable: k > 1}); "
     "get = () => Object.keys(s)"),
    "const s = {}; put = k => s[Symbol(k)] = 1; get = () => Reflect.ownKeys(s).map(String)",
    ("const s = {a: 1}; put = k => Object.defineProperty(s, 'a', {enumerable: k % 2 > 0}); "
     "get = () => Object.keys(s)"),
    ("const s = {}; put = k => Object.defineProperty(s, 'a', {get: () => k, configurable: "
     "true}); get = () => s.a"),
    ("const s = {}; let r; put = k => Object.defineProperty(s, 'a', {set() { r = k }, "
     "configurable: true}); get = () => (s.a = 1, r)"),
    ("const s = {}, all = [{a: 0}, {a: 1}]; put = k => Object.setPrototypeOf(s, all[k % 2]); "
     "get = () => s.a"),
    ("let s = {}; put = k => s = k % 2 ? Object.preventExtensions({}) : {}; "
     "get = () => Object.isExtensible(s)"),
    ("class S { #a; put(k) { this.#a = k } get() { return this.#a } }; const s = new S; "
     "put = k => s.put(k); get = () => s.get()"),
    "let s; put = k => s = {__proto__: {a: k}, f() { return super.a }}.f; get = () => s?.()",
    "let s; put = k => s = Object(k % 2 ? k : 'k' + k); get = () => s?.valueOf()",
    "const s = new Date(0); put = k => s.setTime(k); get = () => +s",
    "let s; put = k => s = new RangeError(k); get = () => s?.message",
    "let s = /0/; put = k => s = new RegExp(k, 'g'); get = () => s.source",
    "let s = /a/; put = k => s = new RegExp('a', k % 2 ? 'i' : ''); get = () => s.test('A')",
    "const s = /./g; put = k => s.lastIndex = k; get = () => s.lastIndex",
    "let s = {}; put = k => s = new Proxy({a: k}, {}); get = () => s.a",
    "let s = {}; put = k => s = new Proxy({}, {get: () => k}); get = () => s.a",
    ("let s = {}; put = k => { const made = Proxy.revocable({}, {}); "
     "if (k % 2) made.revoke(); s = made.proxy }; "
     "get = () => { try { return s.a } catch { return 'revoked' } }"),
    "let s; put = k => s = new WeakRef({k}); get = () => s?.deref().k",
    /* Collections. */
    "const s = []; put = k => s.push(k); get = () => s",
    "const s = []; s[5000] = 0; put = k => s[9] = k; get = () => s[9]",
    "const s = [0, 0]; put = k => s.length = k; get = () => s.length",
    "const s = new Map; put = k => s.set(k, 1); get = () => [...s.keys()]",
    "const s = new Map; put = k => s.set('a', k); get = () => s.get('a')",
    "const s = new Set; put = k => s.add({k}); get = () => [...s].map(o => o.k)",
    "const s = new WeakMap, key = {}; put = k => s.set(key, k); get = () => s.get(key)",
    ("const s = new WeakSet, all = [{}, {}]; put = k => { s.add(all[k % 2]); "
     "s.delete(all[1 - k % 2]) }; get = () => s.has(all[0])"),
    ("const s = new WeakMap, key = {}; put = k => { const inner = {}; s.set(inner, k); "
     "s.set(key, inner) }; get = () => s.get(s.get(key))"),
    ("const s = new WeakMap, key = {}; put = k => s.set(key, new WeakMap([[key, k]])); "
     "get = () => s.get(key)?.get(key)"),
    "const s = new WeakMap; put = k => s.set(Math, k); get = () => s.get(Math)",
    ("const s = new WeakMap; put = k => s.set(Symbol.asyncIterator, k); "
     "get = () => s.get(Symbol.asyncIterator)"),
    ("const s = new Set([0, 1]); put = k => { s.delete(k % 2); s.add(k % 2) }; "
     "get = () => [...s]"),
    "const s = new Uint8Array(2000); put = k => s[1999] = k; get = () => s[1999]",
    "const s = new Uint8Array(20); put = k => s[19] = k; get = () => s[19]",
    ("const s = new DataView(new ArrayBuffer(8)); put = k => s.setFloat64(0, k); "
     "get = () => s.getFloat64(0)"),
    ("const all = Uint8Array.from('0123456789'.repeat(4)); let s = all; "
     "put = k => s = all.subarray(k, k + 1); get = () => s[0]"),
    ("const all = new ArrayBuffer(64); let s = all; put = k => s = new DataView(all, 0, k); "
     "get = () => s.byteLength"),
    ("const s = new ArrayBuffer(0, {maxByteLength: 64}); put = k => s.resize(k); "
     "get = () => s.byteLength"),
    ("let s = {}; put = k => { s = new ArrayBuffer(0); if (k % 2) s.transfer() }; "
     "get = () => s.detached"),
    /* Functions. */
    ("let s = () => ''; put = k => { const before = s; s = () => before() + k }; "
     "get = () => s()"),
    "let s; put = k => s = k % 2 ? () => 1 : () => 2; get = () => s?.()",
    "let s; put = k => s = String.bind(null, k); get = () => s?.()",
    "let s; put = k => s = Number.prototype.valueOf.bind(k); get = () => s?.()",
    ("let s; put = k => s = new Function('return {k' + k + ': 1}'); "
     "get = () => s && Object.keys(s())"),
    ("let s; put = k => s = (function () { 'use strict'; return arguments })(k); "
     "get = () => s?.[0]"),
    "let s; put = k => s = (function (a) { a++; return arguments })(k); get = () => s?.[0]",
    ("const make = () => new Function('return (s => s)`a`'), all = [make(), make()], first = "
     "all[0](); let s = all[0]; put = k => s = all[k % 2]; get = () => s() === first"),
    /* Iterators, and calls that have stopped halfway. */
    ("const s = (function* () { for (let a = ''; ; ) a += yield a })(); s.next(); "
     "put = k => s.next(k); get = () => s.next('').value"),
    ("function* f() { yield; yield 1; yield 2 } let s = f(); put = k => { s = f(); s.next(); "
     "if (k % 2) s.next() }; get = () => s.next().value"),
    ("function* f(a) { return [a++, a = 0, yield][0] } let s = f(0); "
     "put = k => (s = f(k)).next(); get = () => s.next().value"),
    ("function* f() { yield this } let s = f.call(0); put = k => s = f.call(k); "
     "get = () => s.next().value"),
    ("function* f() { for (const key in {a: 1, b: 1, c: 1}) yield key } let s = f(); "
     "put = k => { s = f(); s.next(); if (k % 2) s.next() }; get = () => s.next().value"),
    ("function* f(a) { yield () => a } let s; put = k => s = f(k).next().value; "
     "get = () => s?.()"),
    ("let s = [].values(); put = k => { s = [1, 2].values(); if (k % 2) s.next() }; "
     "get = () => s.next().value"),
    ("let s = [].values(); put = k => s = [7][k % 2 ? 'keys' : 'values'](); "
     "get = () => s.next().value"),
    ("let s = [].values(); put = k => { s = 'ab'[Symbol.iterator](); if (k % 2) s.next() }; "
     "get = () => s.next().value"),
    ("const all = new Set([1, 2, 3]); let s = all.keys(); put = k => { s = all.keys(); "
     "s.next(); if (k % 2) s.next() }; get = () => s.next().value"),
    ("let s = [].values(); put = k => { const all = new Set([1, 2, 3]); s = all.keys(); "
     "s.next(); if (k % 2) s.next(); all.delete(k % 2 + 1); all.delete(2 - k % 2); "
     "all.add(k) }; get = () => [...s]"),
    ("let s = [].values(); put = k => s = ('a' + k).matchAll(/\\d+/g); "
     "get = () => s.next().value"),
    ("let s = [].values(); put = k => s = [1, 2, 3].values().drop(k % 3); "
     "get = () => s.next().value"),
    ("let s = [].values(); put = k => s = [1].values().map(() => k); "
     "get = () => s.next().value"),
    ("let s = [].values(); put = k => s = Iterator.from({next: () => ({value: k})}); "
     "get = () => s.next().value"),
    /* Promises. */
    "let s; put = k => s = Promise.resolve(k); get = () => s",
    ("let s; put = k => (s = k % 2 ? Promise.resolve(1) : Promise.reject(1)).catch(() => {}); "
     "get = () => s?.catch(() => 'rejected')"),
    "const s = Promise.withResolvers(); put = s.resolve; get = () => (put(0), s.promise)",
    ("const s = Promise.withResolvers(), seen = []; "
     "put = k => s.promise.then(() => seen.push(k)); "
     "get = async () => (s.resolve(), await s.promise, seen)"),
    ("const s = Promise.withResolvers(), seen = []; put = async k => { await s.promise; "
     "seen.push(k) }; get = async () => (s.resolve(), await s.promise, seen)"),
    ("let s; put = k => { s = Promise.withResolvers(); "
     "if (k % 2) s.resolve(new Promise(() => {})) }; "
     "get = () => s && (s.resolve('open'), Promise.race([s.promise, 'taken']))"),
    ("const last = Promise.withResolvers(); let s; "
     "put = k => s = Promise.all([k, last.promise]); get = () => (last.resolve(), s)"),
    ("const last = Promise.withResolvers(); let s; "
     "put = k => s = Promise.resolve(k).finally(() => last.promise); "
     "get = () => (last.resolve(), s)"),
    ("const last = Promise.withResolvers(), s = (async function* () { await last.promise; "
     "for (let a = ''; ; ) a += yield a })(); s.next(); put = k => s.next(k); "
     "get = async () => (last.resolve(), (await s.next('')).value)"),
    ("const last = Promise.withResolvers(); let s; "
     "put = k => s = (async function* () { yield* [last.promise, k] })(), s?.next(); "
     "get = async () => (last.resolve(), await s?.next(), (await s?.next())?.value)"),
    /* What the host holds for the script. */
    ("const s = new EventTarget, seen = []; "
     "put = k => s.addEventListener('a', () => seen.push(k)); "
     "get = () => (s.dispatchEvent(new Event('a')), seen)"),
    "const s = new AbortController; put = k => s.abort(k); get = () => s.signal.reason",
    ("const all = [new EventTarget, new EventTarget]; let s = all[0], r; "
     "s.addEventListener('a', () => r = 1); put = k => s = all[k % 2]; "
     "get = () => (s.dispatchEvent(new Event('a')), r)"),
    ("const all = [0, 1].map(k => setTimeout(() => console.log('timer', k), 30)); let s; "
     "put = k => s = all[k % 2]; get = () => clearTimeout(s)"),
};
/* clang-format on */

const size_t store_count = EV_COUNT(stores);
