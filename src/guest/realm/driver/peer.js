// One of the engine's channels, whose other end is on the same thread. ../guest.h says what passes.
'use strict';

const { CALL } = require('../../../../npm/guest/wire-kinds.js');
const { Files } = require('./files.js');

/** @typedef {{ kind: number, b: number, text: string }} Order */

const HEADER = 32;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

class Peer {
  /** @type {Order[]} */
  orders = [];
  files = new Files();
  /** What the engine said as it examined the script. @type {{ calls: string[] } | undefined} */
  examined;

  #out = new Uint8Array(1 << 14);
  #view = new DataView(this.#out.buffer);
  #used = 0;
  #taken = 0;
  /** The engine's number for each place and name. @type {Map<string, number>} */
  #places = new Map([['0 ', 0]]);

  /** @param {() => void} awaited Called when the engine starts to wait for this peer. */
  constructor(awaited) {
    /** @type {import('../../../../npm/engine/engine.js').Channel} */
    this.channel = {
      send: (bytes) => this.#read(bytes),
      receive: (ms, most) => {
        const start = this.#taken;
        this.#taken = Math.min(this.#used, start + most);
        if (this.#taken > start) return this.#out.subarray(start, this.#taken);
        if (ms === 0) return 'silent';
        awaited();
        return 'suspend';
      },
      stop() {},
    };
  }

  /** The engine sends only whole orders. @param {Uint8Array} bytes */
  #read(bytes) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, end; at < bytes.length; at = end) {
      end = at + HEADER + view.getUint32(at + 12, true);
      const text = decoder.decode(bytes.subarray(at + HEADER, end));
      this.orders.push({ kind: view.getUint16(at, true), b: view.getFloat64(at + 24, true), text });
    }
  }

  /** @type {(kind: number, id: number, place: number, a: number, b: number, text: string) => void} */
  #write(kind, id, place, a, b, text) {
    if (this.#taken === this.#used) this.#taken = this.#used = 0;
    const at = this.#used;
    if (at + HEADER + 3 * text.length > this.#out.length) {
      const larger = new Uint8Array(2 * (at + HEADER + 3 * text.length));
      larger.set(this.#out);
      this.#out = larger;
      this.#view = new DataView(larger.buffer);
    }
    const size = text && encoder.encodeInto(text, this.#out.subarray(at + HEADER)).written;
    const isLast = kind !== CALL.place && kind !== CALL.value && kind !== CALL.note;
    this.#view.setUint16(at, kind, true);
    this.#view.setUint16(at + 2, +isLast, true);
    this.#view.setUint32(at + 4, id, true);
    this.#view.setUint32(at + 8, place, true);
    this.#view.setUint32(at + 12, +size, true);
    this.#view.setFloat64(at + 16, a, true);
    this.#view.setFloat64(at + 24, b, true);
    this.#used = at + HEADER + +size;
  }

  /** @type {import('../kernel/kernel.js').Port['put']} */
  put(kind, id, place, name, a, b, text) {
    const key = `${place} ${name}`;
    if (!this.#places.has(key)) {
      const { name: path, line, column } = this.files.locate(place);
      this.#write(CALL.place, 0, 0, line, column, `${name.replaceAll('\0', '')}\0${path}`);
      this.#places.set(key, this.#places.size);
    }
    this.#write(kind, id, Number(this.#places.get(key)), a, b, text);
  }
}

module.exports = { Peer };
