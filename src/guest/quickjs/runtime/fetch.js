// `fetch`, answered by the scenario's `network` lines.
'use strict';

const { withhold } = require('./unmodelled');

/**
 * A promise that the host settles, unless `signal` aborts first.
 * @param {any} signal
 * @param {(done: (value?: any) => void) => void} start
 * @param {(value: any) => unknown} result
 */
function arrival(signal, start, result) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw signal.reason;
    const forget = signal && require('./abort').whenAborted(signal, () => reject(signal.reason));
    start((value) => {
      forget?.();
      try {
        resolve(result(value));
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
  bodyUsed = false;
  /** @type {Headers | undefined} */
  #headers;
  #body;
  #signal;

  /**
   * @param {string} url
   * @param {number} status
   * @param {string} body
   * @param {unknown} signal
   */
  constructor(url, status, body, signal) {
    this.ok = status < 300;
    this.status = status;
    this.statusText = status === 200 ? 'OK' : '';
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
    return new Response(this.url, this.status, this.#body, this.#signal);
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
  return arrival(
    signal,
    (done) => host.fetch(done, url, name),
    (reply) => {
      const [status, body] = host.reply(reply);
      if (status === 0) throw new TypeError(host.isNode ? 'fetch failed' : 'Failed to fetch');
      return new Response(url, status, body, signal);
    },
  );
}

module.exports = { fetch, Headers };
