import { createRequire } from 'node:module';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';

const common = createRequire(import.meta.url)('./common.cjs');
describe('common', () => common({ test, describe, beforeEach, afterEach }));

const withList = test.extend({ list: ({ task }, use) => use([task.name]) });
withList('steady: its fixture is new in each run, and it has snapshots', async ({ list }) => {
  expect.assertions(2);
  expect(list.push('more')).toMatchSnapshot();
  await new Promise((resolve) => setImmediate(resolve));
  expect({ b: 2 }).toMatchSnapshot();
});

test('flaky: a soft assertion', async () => {
  vi.stubGlobal('fetch', async (url) => new Response(url));
  const order = [];
  const get = (name) => fetch(`http://api.test/${name}`).then(() => order.push(name));
  await Promise.all([get('a'), get('b')]);
  vi.unstubAllGlobals();
  expect.soft(order).toEqual(['a', 'b']);
});

test('skipped: by itself', ({ skip }) => skip());

test('unexplored: fake timers', () => {
  vi.useFakeTimers();
  vi.useRealTimers();
});

test.fails('unexplored: it is meant to fail', () => expect(1).toBe(2));
