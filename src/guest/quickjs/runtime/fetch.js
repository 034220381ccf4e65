// `fetch`, answered by the scenario's `network` lines.
'use strict';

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
      return require('./response').responseWith({
        url,
        status,
        statusText: status === 200 ? 'OK' : '',
        type: 'basic',
        body,
        arrive: (call, result) => arrival(signal, (done) => host.readBody(done, call), result),
      });
    },
  );
}

module.exports = { fetch };
