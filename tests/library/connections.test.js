// The model of a connection against real sockets: no order that they show may be missing from it.
// EVSIM_CONVERSATIONS=N has more of them.
'use strict';
const assert = require('node:assert/strict');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const path = require('node:path');
const { setImmediate: turn } = require('node:timers/promises');
const { conversation, converse } = require('../harness/connections');
const { everyOrder, sleep, test } = require('../harness/every-order');

const COUNT = Number(process.env.EVSIM_CONVERSATIONS ?? 30);
/** With those that have shown a fault of the model. */
const SEEDS = new Set([33, 68, 109, 157, 362, 371, ...Array(COUNT).keys()]);
/** Loopback has no delay, so all is over after a few turns of the loop. */
const TURNS = 25;

/** Each phase of the loop that a conversation may start in. */
const STARTS = [turn, () => sleep(1), () => require('node:fs/promises').access('.')];

async function realOrders(plan, file) {
  const orders = new Set();
  const quiet = async () => {
    for (let left = TURNS; left > 0; left--) await turn();
  };
  for (const [index, start] of STARTS.entries()) {
    await start();
    orders.add(`${index}: ${await converse(plan, quiet, file)}`);
  }
  return orders;
}

/** Takes from `orders` each that the model has. */
async function strikeOut(orders, plan, file) {
  for (const [index, start] of STARTS.entries()) {
    const found = new AbortController();
    const body = async () => {
      await start();
      if (orders.delete(`${index}: ${await converse(plan, () => sleep(5000), file)}`))
        found.abort();
    };
    await everyOrder(body, { prove: true, signal: found.signal }).catch((error) => {
      if (!found.signal.aborted) throw error;
    });
  }
}

test('every order that real sockets show is one of the model', async (t) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'evsim-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'socket');
  const missing = [];
  let events = 0;
  for (const seed of SEEDS) {
    const plan = conversation(seed);
    const orders = await realOrders(plan, file);
    events += [...orders].join().split(',').length;
    await strikeOut(orders, plan, file);
    if (orders.size > 0)
      missing.push(`${seed} ${JSON.stringify(plan)}\n  ${[...orders].join('\n  ')}`);
  }
  assert.ok(events > 10 * COUNT, 'the conversations are not empty');
  assert.equal(missing.length, 0, missing.join('\n'));
});
