// `fetch`, answered by the scenario's `network` lines. Every request succeeds.
'use strict';

const { withhold } = require('./unmodelled');

/**
 * A promise that the host settles, unless `signal` aborts first.
 * @param {any} signal
 * @param {(done: () => void) => void} start
 * @param {() => unknown} result
 */
function arrival(signal, start, result) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw signal.reason;
    const forget = signal && require('./abort').whenAborted(signal, () => reject(signal.reason));
    start(() => {
      forget?.();
      try {
        resolve(result());
      } catch (error) {
        reject(error);
      }
    });
  });
}

/** @extends {Map<string, string>} */
class Headers extends Map {
  /** @param {any} init */
  constructor(init = {}) {
    super(Symbol.iterator in init ? init : Object.entries(init));
  }
  /** @type {(name: string) => any} */
  get(name) {
    return super.get(name.toLowerCase()) ?? null;
  }
  /** @param {string} name */
  has(name) {
    return super.has(name.toLowerCase());
  }
  /** @param {string} name */
  delete(name) {
    return super.delete(name.toLowerCase());
  }
  /** @type {(name: string, value: unknown) => this} */
  set(name, value) {
    return super.set(name.toLowerCase(), String(value));
  }
  /** @type {(name: string, value: unknown) => void} */
  append(name, value) {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }
}

class Response {
  ok = true;
  status = 200;
  statusText = 'OK';
  bodyUsed = false;
  /** @type {Headers | undefined} */
  #headers;
  #body;
  #signal;

  /**
   * @param {string} url
   * @param {string} body
   * @param {unknown} signal
   */
  constructor(url, body, signal) {
    this.url = url;
    this.#body = body;
    this.#signal = signal;
  }
  get headers() {
    return (this.#headers ??= new Headers());
  }
  /** @type {(name: string, convert: (body: string) => unknown) => Promise<unknown>} */
  #read(name, convert) {
    if (this.bodyUsed) return Promise.reject(new TypeError('the body has already been read'));
    this.bodyUsed = true;
    return arrival(
      this.#signal,
      (done) => host.readBody(done, name),
      () => convert(this.#body),
    );
  }
  text() {
    return this.#read('response.text', String);
  }
  json() {
    return this.#read('response.json', JSON.parse);
  }
  arrayBuffer() {
    return this.#read('response.arrayBuffer', host.encode);
  }
  clone() {
    return new Response(this.url, this.#body, this.#signal);
  }
}
withhold(Response.prototype, 'Response.', 'blob() body{} bytes() formData()');

/**
 * @param {unknown} resource
 * @param {{signal?: unknown}} [options]
 */
function fetch(resource, options) {
  const url = String(resource);
  const signal = options?.signal;
  const name = `fetch of ${url.length > 40 ? `…${url.slice(-39)}` : url}`;
  let body = '';
  return arrival(
    signal,
    (done) => (body = host.fetch(done, url, name)),
    () => new Response(url, body, signal),
  );
}

module.exports = { fetch, Headers };
