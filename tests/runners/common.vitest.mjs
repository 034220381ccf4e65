import { describe, expect, it, vi } from 'vitest';
import { everyOrder } from 'evsim';
import { createRequire } from 'node:module';

const { alone, together } = createRequire(import.meta.url)('./common.cjs');

const fake = () => (vi.useFakeTimers(), () => vi.useRealTimers());
describe('together', () => together(it.concurrent, everyOrder));
describe('alone', () => alone(it, everyOrder, fake, vi.spyOn));
it('gives vi.waitFor the virtual clock', () =>
  expect(
    everyOrder(() => vi.waitFor(() => expect.fail('never'), { timeout: 1e6, interval: 1e5 })),
  ).rejects.toThrow(/never/));
it('times out', { timeout: 50 }, ({ signal }) =>
  everyOrder((io) => Promise.all([...'abcdefghijkl'].map(io.wrap(async () => {}))), {
    prove: true,
    signal,
  }),
);
