// A request to this machine as one wrapped call, which is what it is in schedules of the first release.
'use strict';
const { nameFor } = require('../shims/fetch.js');
const words = require('./words.js');

/** @type {(run: import('./test-run.js').TestRun, url: string, request: () => Promise<Response>) => Promise<any>} */
function fetchAsOneCall(run, url, request) {
  const work = async () => {
    const response = await request();
    const bytes = await response.arrayBuffer();
    const whole = new Response(response.body && bytes, response);
    const { url, redirected } = response;
    return Object.defineProperties(whole, {
      url: { value: url },
      redirected: { value: redirected },
    });
  };
  const fault = () => new TypeError('fetch failed', { cause: words.faultIn('fetch') });
  const name = nameFor(url);
  return run.operate({
    name,
    origin: '',
    values: [],
    takes: [0, Infinity],
    mayFail: true,
    work,
    fault,
  });
}

module.exports = { fetchAsOneCall };
