// `fetch`, answered by the scenario's `network` lines.
'use strict';
const { aside, patch } = require('./patch.js');
const { onAbort } = require('./timers.js');
const { CALL } = require('./wire.js');

const WITHOUT_BODY = [204, 205, 304];
const LONGEST_URL = 40;

/** @param {string} url */
const nameFor = (url) =>
  `fetch of ${url.length > LONGEST_URL ? `…${url.slice(1 - LONGEST_URL)}` : url}`;

/**
 * The body is there with the response, but reading it takes another task.
 * @param {import('./run.js').Run} run
 * @param {string} url
 * @param {import('./wire.js').Order} reply
 * @param {AbortSignal | undefined} signal
 */
function responseTo(run, url, { a: status, text }, signal) {
  /** @param {ReadableStreamDefaultController} stream */
  const pull = (stream) =>
    new Promise((resolve, reject) => {
      const id = run.enrolOnce(() => {
        if (signal?.aborted) return reject(signal.reason);
        stream.enqueue(new TextEncoder().encode(text));
        resolve(stream.close());
      });
      run.tell(CALL.trip, { id, a: 1, place: run.site('response body') });
    });
  const body = WITHOUT_BODY.includes(status)
    ? null
    : new ReadableStream({ pull }, { highWaterMark: 0 });
  const response = new (aside(() => Response))(body, {
    status,
    statusText: status === 200 ? 'OK' : '',
  });
  return Object.defineProperty(response, 'url', { value: url });
}

function install() {
  patch(globalThis, 'fetch', (run, [resource, options], original) => {
    const url = String(resource?.url ?? resource);
    /** @type {AbortSignal | undefined} */
    const signal = options?.signal ?? resource?.signal;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const forget = onAbort(signal, () => reject(signal?.reason));
      const isMock = !/undici/i.test(Function.prototype.toString.call(original));
      const real = run.fetch(url, () => original(resource, options), isMock);
      if (real) return void real.then(resolve, reject).then(forget);
      const id = run.enrolOnce((number) => {
        forget();
        const reply = run.ask(CALL.reply, { a: number });
        if (reply?.a) resolve(responseTo(run, url, reply, signal));
        else reject(new TypeError('fetch failed'));
      });
      run.tell(CALL.fetch, { id, place: run.site(nameFor(url)), text: url });
    });
  });
}

module.exports = { install, nameFor };
