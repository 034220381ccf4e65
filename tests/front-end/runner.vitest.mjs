import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { everyOrder } from 'evsim';

test('vi.waitFor and expect.poll wait in virtual time', () =>
  everyOrder(async () => {
    let count = 0;
    setInterval(() => count++, 60e3);
    const patience = { timeout: 600e3, interval: 25e3 };
    await vi.waitFor(() => expect(count).toBe(1), patience);
    await expect.poll(() => count, patience).toBe(2);
  }));

test('expect.soft fails the run, and not the test', async () => {
  const soft = everyOrder((io) => void expect.soft(io.choose(1, 2)).toBe(1));
  await expect(soft).rejects.toThrow(/expected 2 to be 1[^]*schedule/);
});

test("named imports of Node's modules are the run's", () =>
  everyOrder(() => Promise.all([sleep(3600e3), readFile('page.cjs')])));

test('a stub is seen', async () => {
  const body = async () => {
    vi.stubGlobal('fetch', async (url) => url);
    expect(await Promise.race([fetch('/a'), fetch('/b')])).toBe('/a');
  };
  await expect(everyOrder(body, { afterEach: vi.unstubAllGlobals })).rejects.toThrow(/GET \/a/);
});
