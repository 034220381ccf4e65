// msw 3 takes requests at the socket, beneath Node's own fetch.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { http, ws } from 'msw';
import { setupServer } from 'msw/node';
import { everyOrder } from 'evsim';

const server = setupServer(
  http.get('http://shop.test/:word', ({ params }) => new Response(params.word)),
);
server.listen({ onUnhandledFrame: 'error' });
after(() => server.close());

const searchTwice = (ignoresOld) => async () => {
  let shown, latest;
  async function search(word) {
    latest = word;
    const found = await (await fetch(`http://shop.test/${word}`)).text();
    if (!ignoresOld || word === latest) shown = found;
  }
  await Promise.all([search('old'), search('new')]);
  assert.equal(shown, 'new');
};

test('a stale reply is found', () =>
  assert.rejects(everyOrder(searchTwice(false)), /GET \/old → 200/));
test('its repair passes', () => everyOrder(searchTwice(true), { runs: 10 }));

test('nothing is proved of a mocked WebSocket', async () => {
  server.use(
    ws.link('ws://shop.test/').addEventListener('connection', ({ client }) => client.send('tea')),
  );
  const body = async () => {
    const socket = new WebSocket('ws://shop.test/');
    await new Promise((resolve) => socket.addEventListener('message', resolve));
    socket.close();
  };
  await assert.rejects(everyOrder(body, { prove: true }), /WebSocket that msw mocks/);
});
