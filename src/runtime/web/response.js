// The Fetch Standard's Response: one that `fetch` gives, or one that a script makes.
'use strict';

const { completeClass } = require('../unmodelled');

/**
 * @typedef {object} Facts
 * @property {string | ArrayBufferLike | null} body
 * @property {number} status
 * @property {string} statusText
 * @property {string} type
 * @property {string} [url]
 * @property {any} [headers] Made on first use, if none were given.
 * @property {boolean} [isShared] A clone has the same body.
 * @property {(name: string, result: () => unknown) => Promise<unknown>} [arrive] For a body on its way.
 */

/** @type {Record<number, [withBody: number, without: number]>} Node's microtasks for a made body.
 * A browser takes a task, unless there is no body. */
const ROUNDS = { 18: [5, 2], 20: [7, 2], 24: [2, 0], 26: [3, 0] };

/** Only this file can pass it, with the facts in place of options. */
const GIVEN = Symbol();

/** @type {(body: any) => [body: Facts['body'], type?: string]} */
function extract(body) {
  if (body == null) return [null];
  if (body instanceof ArrayBuffer) return [body.slice(0)];
  if (ArrayBuffer.isView(body))
    return [body.buffer.slice(body.byteOffset, body.byteOffset + body.byteLength)];
  if (host.isNode && body[Symbol.asyncIterator])
    require('../unmodelled').refuseUse('a streamed body');
  const isForm = body[Symbol.toStringTag] === 'URLSearchParams';
  return [
    `${body}`,
    `${isForm ? 'application/x-www-form-urlencoded' : 'text/plain'};charset=UTF-8`,
  ];
}

/** @type {(content: ReturnType<typeof extract>, init: any) => Facts} */
function made([body, type], init) {
  if (init != null && Object(init) !== init) throw new TypeError('the options must be an object');
  const status = init?.status === undefined ? 200 : init.status & 0xffff;
  const statusText = init?.statusText === undefined ? '' : `${init.statusText}`;
  if (status < 200 || status > 599) throw new RangeError('the status must be from 200 to 599');
  if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
  if (body !== null && [204, 205, 304].includes(status))
    throw new TypeError(`a response with status ${status} can have no body`);
  const headers = require('./headers').headersFor(init?.headers, 'response');
  if (type && !headers.has('content-type')) headers.set('content-type', type);
  return { body, status, statusText, headers, type: 'default' };
}

/** @type {(facts: Facts, name: string, result: () => unknown) => Promise<unknown>} */
function readMade({ body, isShared }, name, result) {
  return new Promise((resolve, reject) => {
    function settle() {
      try {
        resolve(result());
      } catch (error) {
        reject(error);
      }
    }
    const rounds = (ROUNDS[host.nodeMajor] ?? [undefined, 0])[Number(body === null)];
    if (rounds === undefined || (isShared && host.nodeMajor < 24)) host.readBody(settle, name);
    else require('../rounds').afterRounds(isShared ? 4 : rounds, settle);
  });
}

/** @param {Facts['body']} body */
const textOf = (body) =>
  (typeof body === 'string' ? Object(body).toWellFormed() : body ? host.decode(body) : '').replace(
    /^\uFEFF/,
    '',
  );

/** @param {Facts['body']} body */
const bufferOf = (body) =>
  typeof body === 'string' || !body ? host.encode(body ?? '') : body.slice(0);

class Response {
  /** @type {Facts} */
  #facts;
  #isUsed = false;

  /**
   * @param {unknown} [body]
   * @param {any} [init]
   */
  constructor(body, init) {
    this.#facts = body === GIVEN ? init : made(extract(body), init);
  }
  static error() {
    return new Response(GIVEN, { body: null, status: 0, statusText: '', type: 'error' });
  }
  /** @type {(value: unknown, init?: object) => Response} */
  static json(value, init) {
    const text = JSON.stringify(value);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return new Response(GIVEN, made([text, 'application/json'], init));
  }

  get status() {
    return this.#facts.status;
  }
  get statusText() {
    return this.#facts.statusText;
  }
  get ok() {
    return this.#facts.status >= 200 && this.#facts.status < 300;
  }
  get type() {
    return this.#facts.type;
  }
  get url() {
    return this.#facts.url ?? '';
  }
  get redirected() {
    return false;
  }
  get headers() {
    return (this.#facts.headers ??= require('./headers').headersFor({}, 'immutable'));
  }
  get bodyUsed() {
    return this.#isUsed;
  }
  get body() {
    return this.#facts.body === null
      ? null
      : require('../withheld').placeholder('Response.body', 'object');
  }

  /** @type {(name: string, convert: (body: Facts['body']) => unknown) => Promise<unknown>} */
  #read(name, convert) {
    if (this.#isUsed) return Promise.reject(new TypeError('the body has already been read'));
    const { body, arrive = readMade.bind(null, this.#facts) } = this.#facts;
    this.#isUsed = body !== null;
    return arrive(`response.${name}`, () => convert(body));
  }
  text() {
    return this.#read('text', textOf);
  }
  json() {
    return this.#read('json', (body) => JSON.parse(textOf(body)));
  }
  arrayBuffer() {
    return this.#read('arrayBuffer', bufferOf);
  }
  bytes() {
    return this.#read('bytes', (body) => new Uint8Array(bufferOf(body)));
  }
  clone() {
    if (this.#isUsed) throw new TypeError('the body has already been read');
    const { body, type, headers } = this.#facts;
    this.#facts.isShared = body !== null;
    const copy =
      type === 'default' ? require('./headers').headersFor(headers, 'response') : undefined;
    return new Response(GIVEN, { ...this.#facts, headers: copy });
  }
}

/** @param {Facts} facts */
const responseWith = (facts) => new Response(GIVEN, facts);

module.exports = { Response: completeClass(Response), responseWith };
