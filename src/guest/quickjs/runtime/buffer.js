// As much of Buffer as reading and writing text files takes.
'use strict';

const { withhold } = require('./unmodelled');

/** @param {unknown} encoding */
function needUtf8(encoding) {
  if (!/^utf-?8$/i.test(String(encoding ?? 'utf8')))
    host.refuse(`the encoding \`${String(encoding)}\` is not modelled`);
}

/** @type {any} */
const Buffer = class Buffer extends Uint8Array {
  /** @param {string} [encoding] */
  toString(encoding, start = 0, end = this.length) {
    needUtf8(encoding);
    return host.decode(new Uint8Array(this.subarray(start, end)).buffer);
  }
  /** @param {Uint8Array} other */
  equals(other) {
    return this.length === other.length && this.every((byte, i) => byte === other[i]);
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    const bytes = Array.from(this.subarray(0, 50), (byte) => byte.toString(16).padStart(2, '0'));
    const rest = this.length - bytes.length;
    return `<Buffer ${bytes.join(' ')}${rest > 0 ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : ''}>`;
  }
};

/** @type {Record<string, Callback>} */
const statics = {
  from(value, encoding) {
    if (typeof value !== 'string') return new Buffer(value);
    needUtf8(encoding);
    return new Buffer(host.encode(value));
  },
  alloc: (size, fill = 0) => new Buffer(size).fill(fill),
  byteLength: (value, encoding) => Buffer.from(value, encoding).length,
  concat: (/** @type {Uint8Array[]} */ parts) => new Buffer(parts.flatMap((part) => [...part])),
  isBuffer: (value) => value instanceof Buffer,
};
Object.assign(Buffer, statics);
withhold(Buffer, 'Buffer.', 'allocUnsafe() compare()');
withhold(Buffer.prototype, 'Buffer.', 'copy() readUInt8() readUInt32BE() readUInt32LE() write()');

module.exports = { Buffer };
