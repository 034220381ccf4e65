import { describe, expect, it, vi } from 'vitest';
import { everyOrder } from 'evsim';
import { createRequire } from 'node:module';

const { alone, together } = createRequire(import.meta.url)('./common.cjs');

const fake = () => (vi.useFakeTimers(), () => vi.useRealTimers());
describe('together', () => together(it.concurrent, everyOrder));
describe('alone', () => alone(it, everyOrder, fake, vi.spyOn));
it('explains its own real timers', () =>
  expect(everyOrder(() => vi.waitFor(() => expect.fail()))).rejects.toThrow(/vi\.waitFor/));
it('times out', { timeout: 50 }, ({ signal }) =>
  everyOrder((io) => Promise.all([...'abcdefghijkl'].map(io.wrap(async () => {}))), {
    prove: true,
    signal,
  }),
);
