// A mock stands for the network: its replies come in any order, and an abort rejects.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const http = require('node:http');
const { createRequire } = require('node:module');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const nodeTest = require('node:test');
const { everyOrder, failure, placesIn, sleep, test } = require('../harness/every-order');
const { root } = require('../harness/evsim');

const pages = path.join(root, 'tests/npm/pages');
const load = createRequire(path.join(pages, 'package.json'));
const skip =
  !fs.existsSync(path.join(pages, 'node_modules')) && 'run ./dev test, which installs msw';
const at = placesIn(__filename);

const ORIGIN = 'http://shop.test';
const wordOf = (url) => new URL(url, ORIGIN).pathname.slice(1);
const proves = async (body) => assert.ok((await everyOrder(body, { prove: true })).complete);

const byFetch = async (url, signal) => (await fetch(url, { signal })).text();
const byHttp = (url, signal) =>
  new Promise((resolve, reject) => {
    const request = http.get(url, (response) => resolve(text(response))).on('error', reject);
    signal?.addEventListener('abort', () => request.destroy(signal.reason));
  });

function stubbed(define) {
  return (answer) => {
    const before = Object.getOwnPropertyDescriptor(globalThis, 'fetch');
    define(async (url) => new Response(answer(wordOf(url))));
    return () => Object.defineProperty(globalThis, 'fetch', before);
  };
}

function served(name, handlerFor) {
  return (answer) => {
    const server = load(`${name}/node`).setupServer(handlerFor(load(name), answer));
    server.listen({ onUnhandledRequest: 'error' });
    return () => server.close();
  };
}
const msw2 = served('msw', ({ http }, answer) =>
  http.get(`${ORIGIN}/:word`, ({ params }) => new Response(answer(params.word))),
);
const msw1 = served('msw-1', ({ rest }, answer) =>
  rest.get(`${ORIGIN}/:word`, ({ params }, reply, { text }) => reply(text(answer(params.word)))),
);

function nocked(name, isFixed) {
  return (answer) => {
    const nock = load(name);
    if (!nock.isActive()) nock.activate();
    const scope = nock(ORIGIN).persist();
    if (isFixed) for (const word of ['old', 'new']) scope.get(`/${word}`).reply(200, word);
    else scope.get(/./).reply(200, (url) => answer(wordOf(url)));
    return () => (nock.cleanAll(), nock.restore());
  };
}

function mockAgent(answer) {
  const { MockAgent, getGlobalDispatcher, setGlobalDispatcher } = load('undici');
  const [before, agent] = [getGlobalDispatcher(), new MockAgent()];
  agent.disableNetConnect();
  const interceptor = agent.get(ORIGIN).intercept({ path: /./ });
  interceptor.reply(200, ({ path }) => answer(wordOf(path))).persist();
  setGlobalDispatcher(agent);
  return () => setGlobalDispatcher(before);
}
const byUndici = async (url, signal) => (await load('undici').request(url, { signal })).body.text();

const axios = () => load('axios');
function adapted(answer) {
  const adapter = new (load('axios-mock-adapter'))(axios());
  adapter.onGet().reply(({ url }) => [200, answer(wordOf(url))]);
  return () => adapter.restore();
}
const byAxios = async (url, signal) => (await axios().get(url, { signal })).data;

/** How each is put in place and asked, and whether its requests take time to reach it. */
const MOCKS = {
  'an assigned stub': [stubbed((stub) => (globalThis.fetch = stub)), byFetch],
  'a defined stub': [stubbed((value) => Object.defineProperty(globalThis, 'fetch', { value })), byFetch], // prettier-ignore
  "node:test's mock": [stubbed((stub) => nodeTest.mock.method(globalThis, 'fetch', stub)), byFetch],
  'msw 2 and fetch': [msw2, byFetch, true],
  'msw 2 and http': [msw2, byHttp, true],
  'msw 1 and fetch': [msw1, byFetch, true],
  'nock 14 and fetch': [nocked('nock'), byFetch, true],
  'nock 14 and http, with fixed replies': [nocked('nock', true), byHttp],
  'nock 13 and http': [nocked('nock-13'), byHttp, true],
  'MockAgent and fetch': [mockAgent, byFetch],
  'MockAgent and request': [mockAgent, byUndici],
  'axios-mock-adapter': [adapted, byAxios, true],
};

async function searchTwice(ask, abortsOld) {
  let shown;
  const controller = new AbortController();
  const search = async (word, signal) => (shown = await ask(`${ORIGIN}/${word}`, signal));
  const first = search('old', controller.signal).catch(({ name }) =>
    assert.match(name, /^(Abort|Canceled)Error$/),
  );
  await sleep(20);
  if (abortsOld) controller.abort();
  await Promise.all([first, search('new')]);
  assert.equal(shown, 'new');
}

for (const [name, [install, ask, takesTime]] of Object.entries(MOCKS)) {
  nodeTest.test(name, { skip }, async (t) => {
    const heard = [];
    const answer = (word) => (heard.push(word), word);
    let remove = install(answer);
    t.after(() => remove());
    await searchTwice(ask, false);

    const { message } = await failure(() => searchTwice(ask, false));
    assert.match(message, /GET \/old → 200/);
    // These read the clock, and a proof would try each reading.
    if (/^(msw|axios)/.test(name)) await everyOrder(() => searchTwice(ask, true), { runs: 20 });
    else await proves(() => searchTwice(ask, true));
    if (takesTime) {
      await failure(async () => {
        heard.length = 0;
        await Promise.all(['old', 'new'].map((word) => ask(`${ORIGIN}/${word}`)));
        assert.deepEqual(heard, ['old', 'new']);
      });
    }

    remove();
    remove = () => {};
    await failure(async () => {
      const remove = install(answer);
      await searchTwice(ask, false).finally(remove);
    }).then(({ cause }) => assert.equal(cause.actual, 'old'));
  });
}

const withStub = (t, stub) => t.after(stubbed(() => (globalThis.fetch = stub))());

test('a stub is called at once, and is itself again afterwards', async (t) => {
  const stub = t.mock.fn(async () => new Response('tea'));
  withStub(t, stub);
  const { assumes } = await everyOrder(async () => {
    stub.mock.resetCalls();
    const reply = fetch('/menu'); // menu
    assert.equal(fetch.mock.callCount(), 1);
    await reply;
  });
  assert.match(assumes.find(({ kind }) => kind === 'mocks').text, new RegExp(at('menu')));
  assert.equal(Object.getOwnPropertyDescriptor(globalThis, 'fetch').value, stub);
});

test('a stub fails only if `faults` is given, and then its reply may be lost', async (t) => {
  let charges;
  withStub(t, async () => (charges++, new Response()));
  const pay = async () => {
    charges = 0;
    await fetch('/pay', { method: 'POST' }).catch(() => fetch('/pay', { method: 'POST' }));
    assert.equal(charges, 1);
  };
  await proves(pay);
  assert.match((await failure(pay, { faults: 1 })).message, /POST \/pay → error/);
});

test('an abort rejects a wrapped call whose reply is on its way', () =>
  proves((io) => {
    const ask = io.wrap(async (url, { signal }) => (signal?.throwIfAborted(), wordOf(url)));
    return searchTwice((url, signal) => ask(url, { signal }), true);
  }));

test('io.settled waits for chains of requests and calls, and not for timers', async (t) => {
  withStub(t, async () => (await sleep(300), new Response()));
  await proves(async (io) => {
    const done = [];
    const timer = setTimeout(() => done.push('timer'), 60e3);
    const save = io.wrap(async () => {}, { takes: [0, 100] });
    fetch('/a')
      .then(() => new Promise(setImmediate))
      .then(save)
      .then(() => done.push('saved'));
    await io.settled();
    clearTimeout(timer);
    assert.deepEqual(done, ['saved']);
  });
});
