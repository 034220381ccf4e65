/** @jest-environment jsdom */
/* global expect, jest, test */
'use strict';
const { echo, page, searches } = require('./page.cjs');
const { everyOrder } = require('evsim');

page(test, everyOrder);
searches(test, everyOrder, 'jest.fn', { before: () => (globalThis.fetch = jest.fn(echo)) });

test('a spy counts its calls, and is put back', async () => {
  const stub = (globalThis.fetch = (url) => echo(url));
  await everyOrder(async () => {
    const spy = jest.spyOn(globalThis, 'fetch');
    const reply = fetch('/search?q=tea');
    expect(fetch).toHaveBeenCalledTimes(1);
    expect((await reply).status).toBe(200);
    spy.mockRestore();
  });
  expect(globalThis.fetch).toBe(stub);
});
