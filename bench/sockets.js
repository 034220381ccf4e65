// usage: node bench/sockets.js
//
// Prints a table: how fast runs over sockets are, and how often a failure replays while another
// core is busy. The first search of each body warms the process up, and is not counted.
'use strict';
const assert = require('node:assert/strict');
const { Worker } = require('node:worker_threads');
const { everyOrder } = require('../npm/lib/index.js');
const { lacksServers, load, startServers } = require('../tests/harness/servers.js');

const RUNS = 1000;
const REPLAYS = 100;

/** @typedef {(isFixed: boolean) => Promise<void>} Race */

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @type {<T>(work: () => Promise<T>) => Promise<T[]>} */
const twice = (work) => Promise.all([work(), sleep(40).then(work)]);

/** Two requests to Express, each with a server and a connection of its own. @returns {Race} */
function seatThroughSupertest() {
  const [express, request] = [load('express'), load('supertest')];
  let [isTaken, isFixed] = [false, false];
  const app = express().post('/seat', async (/** @type {any} */ _, /** @type {any} */ response) => {
    if (isTaken) return response.sendStatus(409);
    isTaken = isFixed;
    await sleep(20);
    isTaken = true;
    response.sendStatus(201);
  });
  return async (fixed) => {
    [isTaken, isFixed] = [false, fixed];
    const statuses = await twice(async () => (await request(app).post('/seat')).status);
    assert.deepEqual(statuses.sort(), [201, 409]);
  };
}

/** Two transactions of four statements each, and two more statements. @param {any} pool @returns {Race} */
const depositsInPostgres = (pool) => async (isFixed) => {
  await pool.query('UPDATE wallet SET sum = 0');
  await twice(async () => {
    const client = await pool.connect();
    await client.query('BEGIN');
    const { rows } = await client.query(`SELECT sum FROM wallet ${isFixed ? 'FOR UPDATE' : ''}`);
    await client.query('UPDATE wallet SET sum = $1', [rows[0].sum + 1]);
    await client.query('COMMIT');
    client.release();
  });
  assert.equal((await pool.query('SELECT sum FROM wallet')).rows[0].sum, 2);
};

/** @param {Race} race */
async function runsASecond(race) {
  let runs = 0;
  const search = () => everyOrder(() => (runs++, race(true)), { runs: RUNS });
  await search();
  runs = 0;
  const start = performance.now();
  await search();
  return Math.round((1000 * runs) / (performance.now() - start));
}

/** @param {Race} race */
async function replays(race) {
  /** @type {(schedule?: string) => Promise<any>} */
  const search = (schedule) => everyOrder(() => race(false), { schedule }).catch((error) => error);
  const { schedule } = await search();
  assert.ok(schedule, 'the race is found');
  const busy = new Worker('for (;;);', { eval: true });
  let count = 0;
  for (let left = REPLAYS; left > 0; left--)
    count += Number((await search(schedule)).code === 'EVSIM_FAILED');
  await busy.terminate();
  return count;
}

/** @type {(name: string, race: Race, speed: number, replayed: number) => Promise<void>} */
async function printRow(name, race, speed, replayed) {
  const cells = [name, await runsASecond(race), speed, await replays(race), replayed];
  console.log(`| ${cells.join(' | ')} |`);
}

async function main() {
  if (lacksServers) throw new Error(lacksServers);
  console.log(`| Race | Runs a second | Target | Replays that fail, of ${REPLAYS} | Target |`);
  console.log('| --- | ---: | ---: | ---: | ---: |');
  await printRow('Two requests through supertest', seatThroughSupertest(), 500, 100);
  const servers = await startServers();
  const pool = new (load('pg').Pool)({ connectionString: servers.postgresUrl });
  try {
    await pool.query('CREATE TABLE wallet AS SELECT 0 AS sum');
    await printRow('Two transactions in PostgreSQL', depositsInPostgres(pool), 200, 95);
  } finally {
    await pool.end();
    await servers.stop();
  }
}

main();
