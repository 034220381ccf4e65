// A script's files, instrumented and compiled, and the places in them.
'use strict';

const { instrument } = require('./instrument.js');

/** @typedef {{ name: string, text: string, starts: number[], tried?: { start: number, end: number }[] }} File */

class Files {
  /** The first lies nowhere. @type {{ file?: File, start: number, end?: number }[]} */
  #places = [{ start: 0 }];
  /** @type {Map<string, string>} */
  #loaded = new Map();
  /** @type {{ text: string, compiled?: Function, realm?: object }[]} */
  #codes = [];

  /**
   * Gives a file's facts as JSON, or its syntax error. A file with no name has no places.
   * @type {(name: string, text: string, format: string) => string}
   */
  load(name, text, format) {
    const key = `${format}\0${name || text}`;
    if (!this.#loaded.has(key))
      this.#loaded.set(key, JSON.stringify(this.#instrument(name, text, format)));
    return String(this.#loaded.get(key));
  }

  /** @type {(name: string, text: string, format: string) => object} */
  #instrument(name, text, format) {
    /** @type {File} */
    const file = {
      name,
      text,
      starts: [0, ...[...text.matchAll(/\n/g)].map((it) => Number(it.index) + 1)],
    };
    /** @type {import('./instrument.js').Placer} */
    const place = (start, end) => (name ? this.#places.push({ file, start, end }) - 1 : 0);
    try {
      const { code, tried, ...facts } = instrument(
        text,
        format,
        place,
        /(^|\/)node_modules\//.test(name),
      );
      file.tried = tried;
      return {
        ...facts,
        code: this.#codes.push({ text: code }) - 1,
        place: place(text.trimEnd().length - 1),
      };
    } catch (error) {
      const { message, pos = 0, isRefusal } = /** @type {any} */ (error);
      const at = Math.min(pos, text.trimEnd().length - 1);
      const words = message.replace(/ \(\d+:\d+\)$/, '');
      return { error: isRefusal || !name ? words : `SyntaxError: ${words}`, place: place(at), at };
    }
  }

  /** @type {(index: number, realm: import('../platform.js').Realm) => Function} */
  code(index, realm) {
    const code = this.#codes[index];
    if (code.realm !== realm) Object.assign(code, { compiled: realm.compile(code.text), realm });
    return Object(code.compiled);
  }

  /** @param {number} place */
  original(place) {
    const { file, start, end } = this.#places[place] ?? {};
    return file?.text.slice(start, end) ?? '';
  }

  /** @param {number} place */
  isTried(place) {
    const { file, start } = this.#places[place] ?? {};
    return file?.tried?.some((it) => it.start <= start && start < it.end) ?? false;
  }

  /** Lines and columns count from 1. @param {number} place */
  locate(place) {
    const { file, start } = this.#places[place] ?? {};
    if (!file) return { name: '', line: 0, column: 0 };
    const line = file.starts.findLastIndex((it) => it <= Math.max(start, 0));
    return { name: file.name, line: line + 1, column: start - file.starts[line] + 1 };
  }
}

module.exports = { Files };
