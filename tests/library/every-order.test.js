// everyOrder: what it varies, what it reports, and its options.
'use strict';
const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { Readable } = require('node:stream');
const timers = require('node:timers/promises');
const { promisify } = require('node:util');
const harness = require('../harness/every-order');
const { folderWith } = require('../harness/evsim');

const { MemoryDb, choose, everyOrder, failure, refuses, sleep, test } = harness;
const at = harness.placesIn(__filename);

async function add(db, item) {
  const items = (await db.get('cart')) ?? []; // read
  await db.put('cart', [...items, item]); // write
}

/** The second edit starts late enough for the usual order to pass. */
async function lostUpdate(io) {
  const db = io.wrap(new MemoryDb(), { name: 'db' });
  await Promise.all([add(db, 'tea'), sleep(500).then(() => add(db, 'milk'))]);
  assert.equal((await db.get('cart')).length, 2);
}

/** All that the body returns in a complete search, sorted. */
async function outcomes(body, options) {
  const seen = new Set();
  await everyOrder(async (io) => seen.add(await body(io)), { prove: true, ...options });
  return [...seen].sort();
}

// ---- The report ----

test('a failure gives the error, the events that matter, and what to do next', async () => {
  const { message, cause, schedule, stack } = await failure(lostUpdate);
  assert.ok(stack.startsWith(`Error: ${message}\n    at rejection `), stack);
  assert.equal(cause.code, 'ERR_ASSERTION');
  assert.ok(message.startsWith(`AssertionError: ${cause.message.trimEnd()}\n\nIt fails when:\n`));
  assert.match(message, new RegExp(`when:\n  the first db\\.\\w+\\('cart'.* after `));
  const [read, write] = [`  db\\.get\\('cart'\\) ${at('read')}\n`, `  db\\.put.* ${at('write')}\n`];
  assert.match(
    message,
    new RegExp(`took effect:\n${read}${read}${write}${write}.* gave \\[ '\\w+' \\]\n`),
  );
  assert.ok(message.includes(`{ schedule: '${schedule}' }`));
  assert.match(message, /page: 'run\.html'/);
});

test('`page` writes the viewer of the run that fails', async () => {
  const page = path.join(folderWith(), 'run.html');
  const { schedule } = await failure(lostUpdate);
  const { message } = await failure(lostUpdate, { schedule, page });
  assert.ok(message.includes(`open ${page}`));
  const html = fs.readFileSync(page, 'utf8');
  for (const text of [schedule, 'async function lostUpdate', 'db.put'])
    assert.ok(html.includes(text), text);
  await refuses(lostUpdate, [/no\/such/], { page: path.join(page, 'no/such') });
});

test('`page` is written through a link, which stays one', async () => {
  const folder = folderWith({ 'old.html': 'old' });
  const page = path.join(folder, 'link.html');
  fs.symlinkSync('old.html', page);
  await everyOrder(() => {}, { page });
  assert.ok(fs.lstatSync(page).isSymbolicLink());
  assert.match(fs.readFileSync(path.join(folder, 'old.html'), 'utf8'), /<html/);
});

test('a body that fails in the usual order is said to', async () => {
  const { message, cause } = await failure(() => Promise.reject(42));
  assert.equal(cause, 42);
  assert.match(message, /^42\n\nIt fails in the usual order/);
});

test('only what the failing run printed is shown', async () => {
  const { message } = await failure((io) => {
    const number = io.choose(1, 2, 3);
    console.log('took', number);
    assert.notEqual(number, 2);
  });
  assert.deepEqual(message.match(/took \d/g), ['took 2']);
});

test('the same seed gives the same verdict, word for word', async () => {
  const [first, second] = [await failure(lostUpdate), await failure(lostUpdate)];
  assert.equal(first.message, second.message);
});

test('a schedule that no longer fits is refused', async () => {
  const { schedule } = await failure(lostUpdate);
  await refuses(() => sleep(1), [/does not fit/], { schedule });
  await refuses(() => sleep(1), [/cannot use the schedule `tea`/], { schedule: 'tea' });
});

// ---- Ways to fail ----

const boom = () => {
  throw new Error('boom');
};
for (const [name, body, pattern] of [
  ['throws at once', boom, /^Error: boom/],
  ['throws in a timer', () => (setTimeout(boom), sleep(5)), /^uncaught Error: boom/],
  ['throws in a tick', () => (process.nextTick(boom), sleep(5)), /^uncaught Error: boom/],
  ['throws in a microtask', () => (queueMicrotask(boom), sleep(5)), /^uncaught Error: boom/],
  ['leaves a rejection', () => (sleep(1).then(boom), sleep(5)), /^unhandled rejection: Error/],
  ['leaves one as it ends', () => void Promise.resolve().then(boom), /^unhandled rejection/],
  ['fails after it has ended', () => void sleep(1).then(() => sleep(1).then(boom)), /boom/],
  ['waits with nothing pending', () => new Promise(() => {}), /deadlocked/],
]) {
  test(`a body fails that ${name}`, async () => {
    const { message, schedule } = await failure(body);
    assert.match(message, pattern);
    assert.match((await failure(body, { schedule })).message, pattern);
  });
}

test('a deadlock in one order is found', async () => {
  const { Mutex } = require('async-mutex');
  const { message } = await failure(async (io) => {
    const [a, b, work] = [new Mutex(), new Mutex(), io.wrap(async () => {}, { name: 'work' })];
    const both = (x, y) => x.runExclusive(() => work().then(() => y.runExclusive(() => {})));
    await Promise.all([both(a, b), sleep(500).then(() => both(b, a))]);
  });
  assert.match(message, /deadlocked[^]*It fails when:\n {2}the first work/);
});

test('what outlives the body is dropped, and listed', async () => {
  const { assumes } = await everyOrder(() => {
    setInterval(() => {}, 10); // interval
    (function beat() {
      setTimeout(beat, 10);
    })();
  });
  assert.match(assumes.find(({ kind }) => kind === 'pending').text, new RegExp(at('interval')));
});

test('a timeout with unref fires while the body waits, as under a runner, but not after', () =>
  everyOrder(async () => {
    setTimeout(boom, 100).unref();
    await timers.setTimeout(10, undefined, { ref: false });
  }));

// ---- What varies ----

test('a wrapped call takes effect and answers at different times', async () => {
  const seen = await outcomes(async (io) => {
    const log = [];
    const call = io.wrap(async (name) => void log.push(name));
    await Promise.all(
      ['a', 'b'].map((name) => call(name).then(() => log.push(name.toUpperCase()))),
    );
    return log.join('');
  });
  assert.deepEqual(seen, ['aAbB', 'abAB', 'abBA', 'bBaA', 'baAB', 'baBA']);
});

test('`takes` bounds a call', async () => {
  const winners = (takes) =>
    outcomes((io) =>
      Promise.race([io.wrap(async () => 'call', { takes })(), sleep(50).then(() => 'timer')]),
    );
  assert.deepEqual(await winners([0, 40]), ['call']);
  assert.deepEqual(await winners([60, 70]), ['timer']);
  assert.deepEqual(await winners([40, 60]), ['call', 'timer']);
});

test('`mayFail` loses a request or a reply, up to `faults` times', async () => {
  const body = async (io) => {
    let done = 0;
    const call = io.wrap(async () => void done++, { mayFail: true });
    const results = await Promise.allSettled([call(), call()]);
    const faults = results.filter(({ reason }) => reason?.code === 'EVSIM_FAULT');
    return `${faults.length} failed, ${done} done`;
  };
  const upToOne = ['0 failed, 2 done', '1 failed, 1 done', '1 failed, 2 done'];
  assert.deepEqual(await outcomes(body, { faults: 0 }), upToOne.slice(0, 1));
  assert.deepEqual(await outcomes(body), upToOne);
  assert.equal((await outcomes(body, { faults: 2 })).length, 6);
});

test('`choose` gives each value in a run, and the first outside', async () => {
  assert.deepEqual(await outcomes((io) => io.choose('a', 'b') + choose(1, 2)), [
    'a1',
    'a2',
    'b1',
    'b2',
  ]);
  assert.equal(choose('a', 'b'), 'a');
  assert.throws(() => choose(), /at least one/);
});

test('`jitter` lets a timer be late', async () => {
  const body = async () => {
    let ticks = 0;
    const interval = setInterval(() => ticks++, 10);
    await sleep(35);
    clearInterval(interval);
    return ticks;
  };
  assert.deepEqual(await outcomes(body), [3]);
  assert.ok((await outcomes(body, { jitter: 10 })).includes(2));
});

test('every timer and clock is virtual', async () => {
  const HOUR = 3600000;
  const clocks = [
    Date.now,
    () => +new Date(),
    () => performance.now(),
    () => process.uptime() * 1e3,
  ];
  const waits = [
    () => timers.setTimeout(HOUR),
    () => promisify(setTimeout)(HOUR),
    () => timers.setInterval(HOUR).next(),
    () => once(AbortSignal.timeout(HOUR), 'abort'),
  ];
  const body = async (io) => {
    const [clock, wait] = [io.choose(...clocks), io.choose(...waits)];
    const start = clock();
    await wait();
    assert.ok(Math.abs(clock() - start - HOUR) < 10);
  };
  assert.ok((await everyOrder(body, { runs: 100 })).assumes.some(({ kind }) => kind === 'clock'));
});

test('Math.random is sampled and replayed', async () => {
  const body = () => assert.ok(Math.random() < 0.9);
  await failure(body, { schedule: (await failure(body)).schedule });
  const { assumes } = await everyOrder(() => Math.random(), { runs: 20 });
  assert.ok(assumes.some(({ kind }) => kind === 'random'));
});

test('work on files is ordered', async () => {
  const folder = folderWith();
  const seen = await outcomes(async () => {
    const file = path.join(folder, 'note');
    fs.writeFileSync(file, 'old');
    const [text] = await Promise.all([
      fs.promises.readFile(file, 'utf8'),
      fs.promises.writeFile(file, 'new'),
    ]);
    fs.rmSync(file);
    return text;
  });
  assert.deepEqual(seen, ['', 'new', 'old']);
});

/** A server of the test's own, which answers with the path. */
async function startServer(t) {
  const asked = [];
  const server = http.createServer(({ url }, response) => (asked.push(url), response.end(url)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { asked, port: server.address().port };
}

test('fetch really asks a server on this machine, and may fail', async (t) => {
  const { port } = await startServer(t);
  const get = async (name) => (await fetch(`http://127.0.0.1:${port}/${name}`)).text();
  const body = () => Promise.race([get('a'), get('b')]).catch((error) => error.message);
  assert.deepEqual(await outcomes(body, { prove: false, runs: 60 }), ['/a', '/b', 'fetch failed']);
});

test('any other fetch is not sent, and the result says so', async (t) => {
  const { asked, port } = await startServer(t);
  // The same server, by a name that evsim does not take for this machine's.
  const url = `http://[::ffff:127.0.0.1]:${port}/api`;
  const body = async () => assert.equal(await (await fetch(url)).text(), '');
  const { assumes } = await everyOrder(body, { faults: 0 });
  assert.match(assumes.find(({ kind }) => kind === 'network').text, /\/api.*was not sent/);
  assert.deepEqual(asked, []);
});

test('work of zlib and crypto is ordered', async () => {
  const seen = await outcomes(() =>
    Promise.race([
      promisify(require('node:zlib').gzip)('tea').then(() => 'gzip'),
      promisify(require('node:crypto').randomBytes)(4).then(() => 'bytes'),
    ]),
  );
  assert.deepEqual(seen, ['bytes', 'gzip']);
});

test('streams and AsyncLocalStorage work as ever', async () => {
  const storage = new AsyncLocalStorage();
  const seen = await outcomes(async (io) => {
    const upper = io.wrap(async (text) => text.toUpperCase());
    const serve = async (name) => {
      const pieces = await Readable.from([name]).map(upper).toArray();
      await sleep(1);
      return pieces + storage.getStore();
    };
    return String(await Promise.all(['a', 'b'].map((name) => storage.run(name, serve, name))));
  });
  assert.deepEqual(seen, ['Aa,Bb']);
});

// ---- io.wrap ----

test('a wrapped object keeps its fields, groups, errors and listeners', () =>
  everyOrder(async (io) => {
    class Client extends EventEmitter {
      #secret = 7;
      port = 1;
      users = { find: async (id) => ({ id }) };
      async secret() {
        this.emit('asked');
        return this.#secret;
      }
      async refuse() {
        throw new RangeError('no');
      }
    }
    const client = io.wrap(new Client());
    let asked = 0;
    client.on('asked', () => asked++);
    assert.ok(client instanceof Client);
    assert.deepEqual([client.port, await client.secret(), asked], [1, 7, 1]);
    assert.deepEqual(await client.users.find(3), { id: 3 });
    await assert.rejects(client.refuse(), RangeError);
    assert.equal(await io.wrap(Object.freeze({ get: async () => 1 })).get(), 1);
    assert.equal(await io.wrap(new Map([['a', 2]])).get('a'), 2);
  }));

test('the methods of what a wrapped object holds are wrapped, but not its data', async () => {
  const seen = await outcomes(async (io) => {
    const rows = new Map();
    const db = io.wrap({ rows, carts: new MemoryDb(), v1: { shop: { get: async () => {} } } });
    assert.equal(db.rows, rows);
    return Promise.race([db.carts.get().then(() => 'class'), db.v1.shop.get().then(() => 'deep')]);
  });
  assert.deepEqual(seen, ['class', 'deep']);
});

test("a wrapped call's work sees the run's clock", async () => {
  const seen = await outcomes(async (io) => {
    let expiry;
    const lease = io.wrap(
      {
        take: async (ms) => void (expiry = Date.now() + ms),
        holds: async () => Date.now() < expiry,
      },
      { takes: [0, 1] },
    );
    await lease.take(60000);
    const early = await lease.holds();
    await sleep(70000);
    return `${early} ${await lease.holds()}`;
  });
  assert.deepEqual(seen, ['true false']);
});

test("a wrapped call's work may choose, and draw numbers", async () => {
  assert.deepEqual(await outcomes((io) => io.wrap(async () => choose('paid', 'declined'))()), [
    'declined',
    'paid',
  ]);
  const body = async (io) => assert.ok(await io.wrap(async () => Math.random() < 0.9)());
  await failure(body, { schedule: (await failure(body)).schedule });
});

test('what a wrapped class makes is wrapped', async () => {
  const seen = await outcomes((io) => {
    const db = new (io.wrap(MemoryDb))();
    return Promise.race(['a', 'b'].map((key) => db.get(key).then(() => key)));
  });
  assert.deepEqual(seen, ['a', 'b']);
});

test("a wrapped call's work may take real time", async () => {
  const seen = await outcomes((io) => {
    const echo = io.wrap((text) => timers.setTimeout(1, text));
    return Promise.race([echo('a'), echo('b')]);
  });
  assert.deepEqual(seen, ['a', 'b']);
});

test('a call that a listener makes during a wrapped call is ordered too', async () => {
  const seen = await outcomes(async (io) => {
    const [events, log, pending] = [new EventEmitter(), [], []];
    const save = io.wrap(async (text) => void log.push(text));
    const publish = io.wrap(async (text) => events.emit('news', text));
    events.on('news', (text) => pending.push(save(text)));
    await publish('a');
    await publish('b');
    await Promise.all(pending);
    return log.join('');
  });
  assert.deepEqual(seen, ['ab', 'ba']);
});

// ---- The result, and the options ----

test('`complete` is true only if every order was covered', async () => {
  const calls = (count) => (io) =>
    Promise.all(
      Array.from(
        { length: count },
        io.wrap(async () => {}),
      ),
    );
  assert.equal((await everyOrder(calls(2))).complete, true);
  const { complete, runs, assumes } = await everyOrder(calls(8), { runs: 50 });
  assert.equal(complete, false);
  assert.ok(runs > 25 && runs <= 51, `${runs} runs`);
  assert.deepEqual(assumes.map(({ kind }) => kind).sort(), ['atomic', 'faults', 'jitter']);
  await refuses(calls(12), [/ran out of time/], { prove: true, timeout: 200 });
});

test('a wrong argument is named', async () => {
  const body = () => {};
  for (const [options, pattern] of [
    [{ run: 5 }, /no option `run`/],
    [{ runs: 0 }, /`runs` must be/],
    [{ jitter: 1.5 }, /`jitter` must be/],
    [{ runs: 5, prove: true }, /not both/],
    [{ schedule: 'v1', prove: true }, /not both/],
    [null, /must be an object/],
  ])
    await assert.rejects(everyOrder(body, options), pattern);
  await assert.rejects(everyOrder('name', body), /takes a function/);
  for (const [target, options, pattern] of [
    [{}, { takes: [5, 1] }, /`takes` must be/],
    [{}, { mayfail: true }, /no option `mayfail`/],
    [Promise.resolve(), {}, /not a promise/],
  ])
    assert.match((await failure((io) => io.wrap(target, options))).message, pattern);
});

test('calls at the same time keep apart, and real timers go on', async () => {
  let ticks = 0;
  const interval = setInterval(() => ticks++, 1);
  const alone = await failure(lostUpdate);
  const slow = (io) => Promise.all([1, 2].map(io.wrap(() => timers.setTimeout(1))));
  const [found, stray, passed] = await Promise.all([
    failure(lostUpdate),
    failure(() => (sleep(1).then(boom), sleep(5))),
    everyOrder(slow, { prove: true }),
  ]).finally(() => clearInterval(interval));
  assert.equal(found.message, alone.message);
  assert.equal(stray.cause.message, 'boom');
  assert.equal(passed.complete, true);
  assert.ok(ticks > 0);
});
