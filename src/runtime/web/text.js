// TextEncoder and TextDecoder, from the package `@exodus/bytes`.
'use strict';

const { codedError } = require('../errors');
const library = require('./lib-text');
const { completeClass, refuseUse } = require('../unmodelled');

class TextEncoder {
  #inner = new library.TextEncoder();
  get encoding() {
    return 'utf-8';
  }
  encode(text = '') {
    return this.#inner.encode(text);
  }
  /** @type {(text: string, target: Uint8Array) => object} */
  encodeInto(text, target) {
    return withCode('ERR_INVALID_ARG_TYPE', () => this.#inner.encodeInto(text, target));
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return { encoding: this.encoding };
  }
}

/** @type {<T>(code: string, action: () => T) => T} */
function withCode(code, action) {
  try {
    return action();
  } catch (error) {
    const { message, constructor } = Object(error);
    throw host.isNode ? codedError(code, message, constructor) : error;
  }
}

class TextDecoder {
  /** @type {any} */
  #inner;
  /** @param {object} [options] */
  constructor(label = 'utf-8', options = undefined) {
    // Hosts disagree on the others.
    if (!/^\s*(utf-?8|utf-16([bl]e)?)\s*$/i.test(label)) refuseUse(`decoding \`${label}\``);
    this.#inner = withCode(
      'ERR_INVALID_ARG_TYPE',
      () => new library.TextDecoder(label, options ?? {}),
    );
  }
  get encoding() {
    return this.#inner.encoding;
  }
  get fatal() {
    return this.#inner.fatal;
  }
  get ignoreBOM() {
    return this.#inner.ignoreBOM;
  }
  /** @type {(bytes?: unknown, options?: object) => string} */
  decode(bytes, options) {
    const isBytes =
      ArrayBuffer.isView(bytes) || bytes instanceof ArrayBuffer || bytes === undefined;
    const code = isBytes ? 'ERR_ENCODING_INVALID_ENCODED_DATA' : 'ERR_INVALID_ARG_TYPE';
    return withCode(code, () => this.#inner.decode(bytes, options ?? {}));
  }
}

module.exports = {
  TextDecoder: completeClass(TextDecoder),
  TextEncoder: completeClass(TextEncoder),
};
