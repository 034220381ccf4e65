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
 * What a real `fetch` rejects before it sends anything. A relative address is left to the scenario.
 * @type {(url: string, options?: {method?: unknown, body?: unknown, headers?: unknown}) => void}
 */
function checkRequest(url, { method = 'GET', body, headers } = {}) {
  if (/^(data|blob|file):/i.test(url))
    require('../unmodelled').refuseUse('`fetch` of such an address');
  const isPlain =
    !/^[a-z][\w+.-]*:/i.test(url) || /^https?:\/\/[a-z][\w.-]*(:\d{1,4})?([/?#]|$)/.test(url);
  if (!isPlain && !require('./lib-url').URL.canParse(url))
    throw new TypeError(`Failed to parse URL from ${url}`);
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(`${method}`))
    throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(connect|trace|track)$/i.test(`${method}`))
    throw new TypeError(`'${method}' HTTP method is unsupported.`);
  if (/^https?:\/\/[^/?#]*[^/?#:]@/i.test(url))
    throw new TypeError(
      `Request cannot be constructed from a URL that includes credentials: ${url}`,
    );
  if (/^(?!https?:)[a-z][\w+.-]*:/i.test(url))
    throw new TypeError(host.isNode ? 'fetch failed' : 'Failed to fetch');
  if (body != null && /^(get|head)$/i.test(`${method}`))
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  if (headers !== undefined) new (require('./headers').Headers)(headers);
}

/**
 * @param {unknown} resource
 * @param {{signal?: unknown, method?: unknown} | null} [options]
 */
function fetch(resource, options) {
  const url = String(resource);
  try {
    // A bare path can break no rule.
    if (options || url[0] !== '/') checkRequest(url, options ?? {});
  } catch (error) {
    return Promise.reject(error);
  }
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
