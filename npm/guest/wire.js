// The messages between this Node and the engine. src/guest/remote/wire.h says what each holds.
'use strict';
const { CALL, ID, ORDER, TRIP } = require('./wire-kinds.js');
const { masked } = require('./secrets.js');

/**
 * @typedef {object} Transport
 * @property {(bytes: Buffer) => void} write The bytes are only lent.
 * @property {(ms: number) => Buffer | 'silent' | 'closed'} read Blocks. The bytes are the caller's.
 *
 * @typedef {{ kind: number, id: number, a: number, b: number, text: string }} Order
 * @typedef {{ id?: number, place?: number, a?: number, b?: number, text?: string }} Fields
 */

const HEADER = 32;

/** The texts of these are paths, which are never shown or must be opened. */
const OF_PATHS = new Set([CALL.effect, CALL.file, CALL.place, CALL.trip]);

class Wire {
  /** What a text goes through on its way to pages and reports. @type {(text: string) => string} */
  mask = masked;
  /** @type {(() => void) | undefined} Lets what is owed go first. */
  beforePut;
  #transport;
  #out = Buffer.alloc(1 << 14);
  #used = 0;
  #last = 0;
  /** @type {Buffer} */
  #in = Buffer.alloc(0);
  #read = 0;
  /** @type {Map<import('./places.js').Place | undefined, Map<string, number>>} */
  #places = new Map();
  #placeCount = 0;

  /** @param {Transport} transport */
  constructor(transport) {
    this.#transport = transport;
  }

  /** @param {number} kind @param {Fields} fields */
  put(kind, { id = 0, place = 0, a = 0, b = 0, text = '' }) {
    this.beforePut?.();
    if (text !== '' && !OF_PATHS.has(kind)) text = this.mask(text);
    const most = this.#used + HEADER + 3 * text.length;
    if (most > this.#out.length) this.#out = Buffer.concat([this.#out], 2 * most);
    const out = this.#out;
    const at = this.#used;
    const size = text === '' ? 0 : out.write(text, at + HEADER);
    out.writeUInt32LE(kind, at);
    out.writeUInt32LE(id, at + 4);
    out.writeUInt32LE(place, at + 8);
    out.writeUInt32LE(size, at + 12);
    out.writeDoubleLE(a, at + 16);
    out.writeDoubleLE(b, at + 24);
    this.#last = at;
    this.#used = at + HEADER + size;
  }

  /** Ends a reply with this call. @param {number} kind @param {Fields} fields */
  putLast(kind, fields) {
    this.put(kind, fields);
    this.#out[this.#last + 2] = 1;
  }

  /**
   * The engine's number for a call of that name at that place.
   * @param {string} name
   * @param {import('./places.js').Place | undefined} place
   */
  site(name, place) {
    this.beforePut?.();
    let names = this.#places.get(place);
    if (!names) this.#places.set(place, (names = new Map()));
    let number = names.get(name);
    if (number === undefined) {
      names.set(name, (number = ++this.#placeCount));
      const text = `${this.mask(name).replaceAll('\0', '')}\0${place?.path ?? ''}`;
      this.put(CALL.place, { a: place?.line, b: place?.column, text });
    }
    return number;
  }

  flush() {
    if (this.#used > 0) this.#transport.write(this.#out.subarray(0, this.#used));
    this.#used = 0;
  }

  /**
   * The next order, which stays the next until it is taken. Replies are sent only once there is no
   * order left to work on.
   * @param {number} ms
   * @returns {Order | 'silent' | 'closed'}
   */
  peek(ms) {
    for (;;) {
      const bytes = this.#in;
      const at = this.#read;
      const left = bytes.length - at - HEADER;
      const size = left >= 0 ? bytes.readUInt32LE(at + 12) : 0;
      if (left >= size) {
        return {
          kind: bytes[at],
          id: bytes.readUInt32LE(at + 4),
          a: bytes.readDoubleLE(at + 16),
          b: bytes.readDoubleLE(at + 24),
          text: size > 0 ? bytes.toString('utf8', at + HEADER, at + HEADER + size) : '',
        };
      }
      this.flush();
      const news = this.#transport.read(ms);
      if (typeof news === 'string') return news;
      this.#in = at < bytes.length ? Buffer.concat([bytes.subarray(at), news]) : news;
      this.#read = 0;
    }
  }

  take() {
    this.#read += HEADER + this.#in.readUInt32LE(this.#read + 12);
  }
}

module.exports = { CALL, ID, ORDER, TRIP, Wire };
