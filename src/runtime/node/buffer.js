// Node's Buffer, from the package `buffer`. That differs from Node in what it makes of odd arguments and
// in its errors, so a member is offered only for the kinds of argument on which the two agree.
'use strict';

const { Buffer: Library } = require('./lib-buffer');
const { completeClass, put, refuseUse } = require('../unmodelled');

const ENCODINGS = /^(utf-?8|hex|base64|latin1|binary|ascii|ucs-?2|utf-?16le)$/i;

/**
 * A letter for an argument: i is an index, n another number and B a bigint; e an encoding, and s another
 * string; b bytes, A an array and R an ArrayBuffer; and u is undefined.
 * @param {any} value
 */
function kindOf(value) {
  if (typeof value === 'number') return value >>> 0 === value && value < 2 ** 31 ? 'i' : 'n';
  if (typeof value === 'string') return ENCODINGS.test(value) ? 'e' : 's';
  if (value instanceof Uint8Array) return 'b';
  if (value instanceof ArrayBuffer) return 'R';
  if (Array.isArray(value) || value?.type === 'Buffer') return 'A';
  return value === undefined ? 'u' : typeof value === 'bigint' ? 'B' : '?';
}

/** @type {[names: RegExp, kinds: RegExp][]} */
const offered = [
  [/^(alloc)$/, /^i([inb]|[se]e?)?$/],
  [/^allocUnsafe(Slow)?$/, /^i$/],
  [/^byteLength$/, /^([se]e?|[bR])$/],
  [/^compare$/, /^bb?$/],
  [/^concat$/, /^Ai?$/],
  [/^from$/, /^([se]e?|[bA]|Ri?i?)$/],
  [/^is(Buffer|Encoding)$|^toJSON$|^swap/, /^/],
  [/^copy$/, /^bi{0,3}$/],
  [/^equals$/, /^b$/],
  [/^fill$/, /^([inb]i?i?|[se](e|i?i?|iie))$/],
  [/^(includes|indexOf|lastIndexOf)$/, /^[isebn][in]?$/],
  [/^(slice|subarray)$/, /^[inu]{0,2}$/],
  [/^toString$/, /^([eu]i?i?)?$/],
  [/^write$/, /^[se](e|i{0,2}e?)$/],
  [/^read(U?[Ii]nt)[BL]E$/, /^ii$/],
  [/^read/, /^i?$/],
  [/^write(U?[Ii]nt)[BL]E$/, /^[in]ii$/],
  [/^writeBig/, /^Bi?$/],
  [/^write/, /^[in]i?$/],
];

/** @type {(name: string, values: any[]) => boolean} Those kinds, and yet a case in which the two differ. */
function differs(name, values) {
  const [first, second] = values;
  if (/^(read|write)U?[Ii]nt[BL]E$/.test(name)) return !(values.at(-1) >= 1 && values.at(-1) <= 6);
  if (/^(includes|indexOf|lastIndexOf)$/.test(name))
    return first.length === 0 || Number.isNaN(second);
  if (/^(fill|alloc)$/.test(name) && values.some((it) => it?.length === 0)) return true;
  const text = values[name === 'alloc' ? 1 : 0];
  if (typeof text !== 'string' || values.length < 2 || name === 'toString') return false;
  if (/^hex$/i.test(values.at(-1))) return !/^([\da-f]{2})*$/i.test(text);
  const digits = name === 'byteLength' ? /^[\w+/-]*={0,2}$/ : /^[\w+/\s-]*={0,2}\s*$/;
  return /^base64$/i.test(values.at(-1)) && !digits.test(text);
}

/** @type {(name: string, values: unknown[], result: any) => boolean} */
const isPooled = (name, values, result) =>
  (name === 'from' ? kindOf(values[0]) !== 'R' : name === 'concat' || name === 'allocUnsafe') &&
  result.length > 0 &&
  result.length < 4096;

/**
 * Node cuts small buffers from a shared ArrayBuffer, so code that takes `.buffer` for the bytes goes
 * wrong. It does here too, with a margin on each side. A shared one would keep states apart.
 * @param {Uint8Array} bytes
 */
function pooled(bytes) {
  const view = new Uint8Array(new ArrayBuffer(bytes.length + 16), 8, bytes.length);
  view.set(bytes);
  return Object.setPrototypeOf(view, Library.prototype);
}

/** How many calls are inside the package. Its own use of its members is not judged. */
let depth = 0;

/** @type {(name: string, kinds: RegExp, method: Function) => Function} */
const guarded = (name, kinds, method) =>
  /** @type {(this: unknown, ...values: unknown[]) => unknown} */
  function (...values) {
    if (depth > 0) return method.apply(this, values);
    while (values.length > 0 && values.at(-1) === undefined) values.pop();
    if (!kinds.test(values.map(kindOf).join('')) || differs(name, values))
      refuseUse(`\`Buffer.${name}\` with such arguments`);
    depth++;
    try {
      const result = method.apply(this, values);
      return isPooled(name, values, result) ? pooled(result) : result;
    } catch (error) {
      return refuseUse(`the error of \`Buffer.${name}\` (${Object(error).message})`);
    } finally {
      depth--;
    }
  };

Library.prototype.subarray = Uint8Array.prototype.subarray;

// The package makes more U+FFFD of bad UTF-8 than Node does.
const { toString } = Library.prototype;
/** @type {(this: Uint8Array, encoding?: string, start?: number, end?: number) => string} */
Library.prototype.toString = function (encoding = 'utf8', start, end) {
  if (!/^utf-?8$/i.test(encoding)) return toString.call(this, encoding, start, end);
  return host.decode(new Uint8Array(this.subarray(start, end)).buffer);
};

for (const name of ['readBigUInt64', 'writeBigUInt64'].flatMap((it) => [`${it}BE`, `${it}LE`]))
  Library.prototype[name.replace('UInt', 'Uint')] = Library.prototype[name];

for (const holder of [Library, Library.prototype]) {
  for (const name of Object.keys(holder)) {
    const kinds = offered.find(([names]) => names.test(name))?.[1];
    if (kinds) holder[name] = guarded(name, kinds, holder[name]);
    else if (!['_isBuffer', 'offset', 'parent'].includes(name)) delete holder[name];
  }
}
const knowsEncoding = Library.isEncoding;
Library.isEncoding = (/** @type {unknown} */ name) =>
  typeof name === 'string' && (knowsEncoding(name) || (depth === 0 && /^base64url$/i.test(name)));
put(Library.prototype, '_isBuffer', true);
put(
  Library.prototype,
  Symbol.for('nodejs.util.inspect.custom'),
  /** @this {Uint8Array} */ function () {
    const shown = Array.from(this.subarray(0, 50), (byte) => byte.toString(16).padStart(2, '0'));
    const rest = this.length - shown.length;
    return `<Buffer ${shown.join(' ')}${rest > 0 ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : ''}>`;
  },
);
Object.defineProperty(Library, 'name', { value: 'Buffer' });
Object.defineProperty(Library, Symbol.species, { value: Library, configurable: true });

module.exports = { Buffer: completeClass(Library) };
