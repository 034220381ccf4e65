// `fetch`, answered by the scenario's `network` lines.
'use strict';
const { aside, originalOf, outerGlobal, patch } = require('../guest/patch.js');
const { expectBookkeeping } = require('../guest/places.js');
const { onAbort } = require('./timers.js');
const { CALL, TRIP } = require('../guest/wire.js');

const WITHOUT_BODY = [204, 205, 304];
const LONGEST_URL = 40;
const DISPATCHER = Symbol.for('undici.globalDispatcher.1');

/** @param {string} url */
const nameFor = (url) =>
  `fetch of ${url.length > LONGEST_URL ? `…${url.slice(1 - LONGEST_URL)}` : url}`;

/** Makes a response look as if it had come from `url`. @type {(response: Response, url: string) => Response} */
function fetched(response, url) {
  const { clone } = response;
  const refuse = () => {
    throw new TypeError('immutable');
  };
  for (const key of ['append', 'delete', 'set'])
    Object.defineProperty(response.headers, key, { value: refuse });
  return Object.defineProperties(response, {
    url: { value: url },
    type: { value: 'basic' },
    clone: { value: () => fetched(clone.call(response), url), writable: true },
  });
}

/**
 * The body is there with the response, but reading it takes another task.
 * @param {import('../guest/run.js').Run} run
 * @param {{ url: string, method: string, signal: AbortSignal | undefined }} request
 * @param {import('../guest/wire.js').Order} reply
 */
function responseTo(run, { url, method, signal }, { a: status, text }) {
  /** @param {ReadableStreamDefaultController} stream */
  const pull = (stream) =>
    new Promise((resolve, reject) => {
      const id = run.enrolOnce(() => {
        if (signal?.aborted) return reject(signal.reason);
        stream.enqueue(new TextEncoder().encode(text));
        resolve(stream.close());
      });
      run.tell(CALL.trip, { id, a: TRIP.noTime, place: run.site('response body') });
    });
  const body =
    WITHOUT_BODY.includes(status) || method === 'HEAD'
      ? null
      : new ReadableStream({ pull }, { highWaterMark: 0 });
  const response = new (aside(() => Response))(body, {
    status,
    statusText: status === 200 ? 'OK' : '',
  });
  return fetched(response, url);
}

/**
 * Throws what Node's `fetch` would, before it sent anything. Node has no base for a relative URL,
 * so one is good only if a `network` line answers it.
 * @type {(run: import('../guest/run.js').Run, url: string, resource: any, options: any) => Request}
 */
function requestFor(run, url, resource, options) {
  const isLent = !URL.canParse(url) && run.ask(CALL.routed, { text: url })?.a;
  return new (aside(() => Request))(isLent ? new URL(url, 'http://evsim') : resource, options);
}

/** As against a stub, or a page's own. @param {unknown} value */
const isNodesFetch = (value) =>
  /internal\/deps\/undici|lazyUndici/.test(Function.prototype.toString.call(originalOf(value)));

/** Whether a library waits for the request beneath Node's `fetch`: undici's MockAgent, msw 3 or nock 15. @param {any} options */
function isMockedBeneath(options) {
  const dispatcher = options?.dispatcher ?? Reflect.get(outerGlobal, DISPATCHER);
  const interceptors = Reflect.get(globalThis, '__MSW_INTERCEPTORS_REGISTRY')?.values() ?? [];
  return (
    /^Mock(Agent|Client|Pool)$/.test(dispatcher?.constructor.name) ||
    [...interceptors].some(({ readyState }) => readyState === 'ACTIVE')
  );
}

function install() {
  if (!globalThis.fetch || !isNodesFetch(globalThis.fetch)) return;
  patch(globalThis, 'fetch', (run, [resource, options], original) => {
    if (isMockedBeneath(options)) return original(resource, options);
    const url = String(resource?.url ?? resource);
    /** @type {AbortSignal | undefined} */
    const signal = options?.signal ?? resource?.signal;
    return new Promise((resolve, reject) => {
      const request = requestFor(run, url, resource, options);
      // Making a request of another uses up its body.
      const unused = resource?.bodyUsed ? request : resource;
      if (!/^https?:/.test(request.url)) return resolve(original(unused, options));
      signal?.throwIfAborted();
      const forget = onAbort(signal, () => reject(signal?.reason));
      const real = run.fetch(url, () => (expectBookkeeping(), original(unused, options)));
      if (real) return void real.then(resolve, reject).then(forget);
      const id = run.enrolOnce((number) => {
        forget();
        const reply = run.ask(CALL.reply, { a: number });
        const whole = URL.canParse(url) ? new URL(url).href.replace(/#.*/, '') : url;
        const { method } = request;
        if (reply?.a) resolve(responseTo(run, { url: whole, method, signal }, reply));
        else reject(new TypeError('fetch failed', { cause: new Error('the network failed') }));
      });
      run.tell(CALL.fetch, { id, place: run.site(nameFor(url)), text: url });
    });
  });
}

module.exports = { install, isNodesFetch, nameFor };
