import { setTimeout as sleep } from 'node:timers/promises';
import Keyv from 'keyv';
import { expect, test, vi } from 'vitest';
import { openShop } from './shop.js';

test('a seat is sold once', async () => {
  const seats = new Keyv();
  const bank = { charge: vi.fn(() => sleep(Math.random() * 1100)) };
  const shop = openShop({ seats, bank });
  await Promise.all([shop.book('A1', 'ann'), sleep(1000).then(() => shop.book('A1', 'bob'))]);
  expect(bank.charge).toHaveBeenCalledTimes(1);
});
