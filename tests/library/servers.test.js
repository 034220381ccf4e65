// Real servers in other processes: PostgreSQL, Redis, and one whose protocol evsim does not know.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const nodeTest = require('node:test');
const { Worker } = require('node:worker_threads');
const { everyOrder, failure, refuses, sleep, test } = require('../harness/every-order');
const { lacksServers, load, skipAll, startServers } = require('../harness/servers');

if (lacksServers) skipAll(lacksServers);
const pg = load('pg');
const { Redis } = load('ioredis');
const { Kysely, PostgresDialect } = load('kysely');

let servers, pool, redis, other;

nodeTest.before(async () => {
  servers = await startServers();
  pool = new pg.Pool({ connectionString: servers.postgresUrl });
  [redis, other] = [new Redis(servers.redisUrl), new Redis(servers.redisUrl)];
  await pool.query("CREATE TABLE wallets (id int PRIMARY KEY, sum int); CREATE USER ann SUPERUSER PASSWORD 'hunter2'"); // prettier-ignore
  await Promise.all([redis.ping(), other.ping()]);
});

nodeTest.after(async () => {
  await Promise.all([pool.end(), redis.quit(), other.quit()]);
  await servers.stop();
});

/** On a quiet machine they do not overlap. */
const twice = (work) => Promise.all([work(0), sleep(40).then(() => work(1))]);

/** `body(false)` fails, again when it is replayed, and `body(true)` passes. Gives the failure. */
async function findsRace(body, options) {
  await everyOrder(() => body(true), { runs: 25, ...options });
  const error = await failure(() => body(false), options);
  assert.doesNotMatch(error.message, /usual order/);
  await failure(() => body(false), { ...options, schedule: error.schedule });
  return error;
}

// ---- PostgreSQL ----

const beforeEach = () =>
  pool.query('DELETE FROM wallets; INSERT INTO wallets VALUES (1, 0), (2, 0)');
const sumOf = async (db, lock = '') =>
  (await db.query(`SELECT sum FROM wallets WHERE id = 1 ${lock}`)).rows[0].sum;

async function inTransaction(from, work) {
  const client = await from.connect();
  try {
    await client.query('BEGIN');
    await work(client);
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}

const deposit = (from, isLocked) =>
  inTransaction(from, async (client) => {
    const sum = await sumOf(client, isLocked ? 'FOR UPDATE' : '');
    await client.query('UPDATE wallets SET sum = $1 WHERE id = 1', [sum + 1]);
  });

/** Two deposits, of which one is lost unless the row is locked. */
const losesUpdate = (add) =>
  findsRace(
    async (isLocked) => {
      await twice(() => add(isLocked));
      assert.equal(await sumOf(pool), 2);
    },
    { beforeEach },
  );

test('a lost update through pg, told in SQL', async () => {
  const { message } = await losesUpdate((isLocked) => deposit(pool, isLocked));
  assert.match(message, /UPDATE wallets SET sum = \$1 WHERE id = 1 → 1 row/);
});

test('with a password, which evsim cannot use to ask about locks', async (t) => {
  const connectionString = servers.postgresUrl.replace('postgres@', 'ann:hunter2@');
  const own = new pg.Pool({ connectionString });
  t.after(() => own.end());
  await own.query('SELECT 1');
  const { message } = await losesUpdate((isLocked) => deposit(own, isLocked));
  assert.doesNotMatch(message, /hunter2/);
});

test('a lost update through postgres.js', async (t) => {
  const sql = load('postgres').default(servers.postgresUrl);
  t.after(() => sql.end());
  const add = (isLocked) =>
    sql.begin(async (sql) => {
      const lock = isLocked ? sql`FOR UPDATE` : sql``;
      const [{ sum }] = await sql`SELECT sum FROM wallets WHERE id = ${1} ${lock}`;
      await sql`UPDATE wallets SET sum = ${sum + 1} WHERE id = 1`;
    });
  await add(true);
  await losesUpdate(add);
});

test('a lost update through Kysely', () => {
  const db = new Kysely({ dialect: new PostgresDialect({ pool }) });
  return losesUpdate((isLocked) =>
    db.transaction().execute(async (trx) => {
      const query = trx.selectFrom('wallets').select('sum').where('id', '=', 1);
      const { sum } = await (isLocked ? query.forUpdate() : query).executeTakeFirst();
      await trx.updateTable('wallets').set({ sum: sum + 1 }).execute(); // prettier-ignore
    }),
  );
});

test('a deadlock', async () => {
  const transfer = (ids) =>
    inTransaction(pool, async (client) => {
      for (const id of ids) await client.query('UPDATE wallets SET sum = 1 WHERE id = $1', [id]);
    });
  const body = (isSorted) => twice((who) => transfer(who && !isSorted ? [2, 1] : [1, 2]));
  assert.equal((await findsRace(body, { beforeEach })).cause.code, '40P01');
});

test('a slow query is waited for, and is not taken for a blocked one', async () => {
  const slow = () => pool.query('SELECT pg_sleep(0.06)').then(() => 'query');
  const body = async () => assert.equal(await Promise.race([slow(), sleep(900)]), 'query');
  const { assumes } = await everyOrder(body, { runs: 2 });
  assert.match(assumes.find(({ kind }) => kind === 'unordered').text, /clock/);
});

test('a run that is stuck in a transaction leaves no lock', async (t) => {
  const client = new pg.Client(servers.postgresUrl);
  t.after(() => client.end());
  await client.connect();
  await beforeEach();
  await failure(async () => {
    await client.query('BEGIN; SELECT pg_advisory_lock(7); UPDATE wallets SET sum = 5');
    await new Promise(() => {});
  });
  assert.equal(await sumOf(pool, 'FOR UPDATE NOWAIT'), 0);
  assert.equal((await pool.query("SELECT FROM pg_locks WHERE locktype = 'advisory'")).rowCount, 0);
});

test("a refusal within a transaction gives the pool's client back", async () => {
  const body = () =>
    inTransaction(pool, async (client) => {
      await sumOf(client, 'FOR UPDATE');
      require('node:dgram').createSocket('udp4').close();
      await sleep(100);
    });
  await refuses(body, [/does not control/], { beforeEach });
  assert.equal(pool.idleCount, pool.totalCount);
  assert.equal(await sumOf(pool, 'FOR UPDATE NOWAIT'), 0);
});

test('a secret in a statement is not told', async () => {
  const body = () => pool.query("ALTER USER ann PASSWORD 'hunter2'").then(() => assert.fail());
  const { message } = await failure(body);
  assert.match(message, /ALTER USER ann PASSWORD/);
  assert.doesNotMatch(message, /hunter2/);
});

// ---- Redis ----

const emptied = { beforeEach: () => redis.flushdb() };

test('a lost update through ioredis, told in commands', async () => {
  const add = async () => redis.set('hits', Number(await redis.get('hits')) + 1);
  const body = async (isAtomic) => {
    await twice(() => (isAtomic ? redis.incr('hits') : add()));
    assert.equal(await redis.get('hits'), '2');
  };
  assert.match((await findsRace(body, emptied)).message, /GET hits → nil/);
});

test('one connection keeps its commands in order, wrapped or not, and two do not', async () => {
  const body = async (first, second) =>
    assert.deepEqual(await Promise.all([first.incr('hits'), second.exists('hits')]), [1, 1]);
  await findsRace((isOne) => body(redis, isOne ? redis : other), emptied);
  const proof = { ...emptied, prove: true };
  assert.ok((await everyOrder(() => body(redis, redis), proof)).complete);
  const wrapped = (io) => body(...Array(2).fill(io.wrap(redis)));
  assert.ok((await everyOrder(wrapped, proof)).complete);
});

test('BLPOP waits for a push', () =>
  findsRace(async (isReadyFirst) => {
    const work = other.blpop('jobs', 0).then(() => sleep(40)).then(() => other.get('input')); // prettier-ignore
    const steps = [() => redis.rpush('jobs', 'mail'), () => redis.set('input', 'text')];
    for (const step of isReadyFirst ? steps.reverse() : steps) await step();
    assert.equal(await work, 'text');
  }, emptied));

test("BLPOP runs out by the server's clock", async () => {
  const body = async () => assert.equal(await other.blpop('nothing', 0.05), null);
  await everyOrder(body, { runs: 1 });
  await refuses(body, [/clock/], { prove: true });
});

test('a message that is published before the subscription is lost', () =>
  findsRace(async (isAwaited) => {
    const message = new Promise((resolve) => other.once('message', (_, text) => resolve(text)));
    const subscribed = other.subscribe('news');
    await (isAwaited ? subscribed : sleep(30));
    await redis.publish('news', 'hello');
    const heard = await Promise.race([message, sleep(2000)]);
    await other.removeAllListeners('message').unsubscribe('news');
    assert.equal(heard, 'hello');
  }));

test('nothing is proved if time has passed', () =>
  refuses(() => sleep(10).then(() => redis.ping()), [/clock of its own/], { prove: true }));

test('under `faults` a connection is reset, and a command may be sent twice', async () => {
  const body = async () => {
    const client = new Redis(servers.redisUrl).on('error', () => {});
    await client.incr('hits').finally(() => client.disconnect()).then((hits) => assert.equal(hits, 1)); // prettier-ignore
  };
  assert.equal((await failure(body, { ...emptied, faults: 1 })).cause.actual, 2);
});

// ---- Any other ----

test('a server that evsim does not know is waited for', async (t) => {
  const program = `let count = 0;
    const server = require('net').createServer((socket) =>
      socket.on('data', (line) => socket.write('' + (count = line == 'get' ? count : Number(line)))),
    ).listen(0, '127.0.0.1', () => require('worker_threads').parentPort.postMessage(server.address()));`;
  const worker = new Worker(program, { eval: true });
  const [{ port }] = await once(worker, 'message');
  const sockets = [0, 1].map(() => net.connect(port, '127.0.0.1'));
  t.after(() => (sockets.forEach((socket) => socket.destroy()), worker.terminate()));
  const ask = async (who, line) => (sockets[who].write(line), Number(await once(sockets[who], 'data'))); // prettier-ignore
  await Promise.all([ask(0, '0'), ask(1, '0')]);
  const body = async () => {
    await ask(0, '0');
    await twice(async (who) => ask(who, `${(await ask(who, 'get')) + 1}`));
    assert.equal(await ask(0, 'get'), 2);
  };
  assert.equal((await failure(body)).cause.actual, 1);
  await refuses(() => ask(0, 'get'), [/could only wait/], { prove: true });
});
