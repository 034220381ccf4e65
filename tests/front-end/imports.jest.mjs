/* global expect, test */
import { randomUUID } from 'node:crypto';
import { readFile } from 'fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { http } from 'msw';
import { setupServer } from 'msw/node';
import { everyOrder } from 'evsim';

test("named imports of Node's modules are the run's", async () => {
  const body = () => Promise.all([randomUUID(), sleep(3600e3), readFile('page.cjs')]);
  const { assumes } = await everyOrder(body, { runs: 5 });
  expect(assumes.map(({ kind }) => kind)).toContain('random');
});

test('requests reach an imported msw in either order', async () => {
  const heard = [];
  const answer = ({ params }) => (heard.push(params.word), new Response());
  const server = setupServer(http.get('http://shop.test/:word', answer));
  server.listen({ onUnhandledRequest: 'error' });
  const body = async () => {
    heard.length = 0;
    await Promise.all(['a', 'b'].map((word) => fetch(`http://shop.test/${word}`)));
    expect(heard).toEqual(['a', 'b']);
  };
  await expect(everyOrder(body).finally(() => server.close())).rejects.toThrow(/GET \/a/);
});
