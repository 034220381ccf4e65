import axios from 'axios';
import { http } from 'msw';
import { setupServer } from 'msw/node';
import { afterAll, afterEach, beforeAll, describe, test, vi } from 'vitest';
import { echo, page, searches } from './page.cjs';
import { everyOrder } from 'evsim';

page(test, everyOrder);

describe('stubs', () => {
  afterEach(() => (vi.unstubAllGlobals(), vi.restoreAllMocks()));
  searches(test, everyOrder, 'stubGlobal', { before: () => vi.stubGlobal('fetch', vi.fn(echo)) });
  searches(test, everyOrder, 'spyOn', {
    before: () => vi.spyOn(globalThis, 'fetch').mockImplementation(echo),
  });
});

describe('msw', () => {
  const answer = ({ request }) => new Response(new URL(request.url).searchParams.get('q'));
  const server = setupServer(http.get('http://shop.test/search', answer));
  beforeAll(() => server.listen({ onUnhandledRequest: 'error' }));
  afterAll(() => server.close());
  searches(test, everyOrder, 'fetch', {});
  searches(test, everyOrder, 'XMLHttpRequest', {
    ask: async (url, signal) => (await axios.get(url, { signal, adapter: 'xhr' })).data,
  });
});
