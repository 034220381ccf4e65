// A failure reads in the user's terms: their own line, a story that is short, and no credential.
'use strict';
const assert = require('node:assert/strict');
const { failure, placesIn, test } = require('../harness/every-order');
const { fileWith } = require('../harness/evsim');

const at = placesIn(__filename);

/** The lines under a heading. */
function linesUnder(heading, { message }) {
  const paragraph = message.split('\n\n').find((text) => heading.test(text.split('\n')[0]));
  return paragraph
    .split('\n')
    .slice(1)
    .map((line) => line.trim());
}

function withStub(t, stub) {
  const { fetch } = globalThis;
  globalThis.fetch = stub;
  t.after(() => (globalThis.fetch = fetch));
}

test("a request has its method, path and status, and the user's line before a shared one", async (t) => {
  const put = require(
    fileWith('api.js', "module.exports = (url) => fetch(url, { method: 'put' });"),
  );
  withStub(t, async (url) => new Response(null, { status: url.endsWith('9') ? 422 : 200 }));
  const error = await failure(async () => {
    const first = put('http://shop.test/rating?stars=9'); // nine
    const second = put('http://shop.test/rating?stars=4');
    assert.equal((await Promise.race([first, second])).status, 422);
  });
  const own = at('nine').replace(/\\\)$/, ', through [^()]*api.js:1\\)');
  const swap = `^PUT /rating\\?stars=9 → 422 ${own} arrived after PUT /rating\\?stars=4 → 200 `;
  assert.match(linesUnder(/It fails when/, error)[0], new RegExp(swap));
  assert.match(linesUnder(/requests and replies/, error)[0], /^PUT \/rating\?stars=4 → 200 \(/);
});

/** Two updates of one key race, among as many calls on other keys. */
const lostUpdateAmong = (others) => async (io) => {
  const rows = new Map();
  const db = io.wrap({ get: async (key) => rows.get(key) ?? 0, set: async (key, n) => void rows.set(key, n) }, { name: 'db' }); // prettier-ignore
  for (let row = 0; row < others; row++) await db.get(`row ${row}`);
  const add = async (wait) => (await wait, db.set('tea', (await db.get('tea')) + 1));
  await Promise.all([add(), add(new Promise((resolve) => setTimeout(resolve, 100)))]);
  assert.equal(await db.get('tea'), 2);
};

test('thirteen calls are all told', async () => {
  assert.equal(linesUnder(/wrapped calls/, await failure(lostUpdateAmong(8))).length, 13);
});

test('of a long story, what the failure hangs on is told, and the rest counted', async () => {
  const [gap, ...rest] = linesUnder(/wrapped calls/, await failure(lostUpdateAmong(40)));
  assert.equal(gap, '… 40 others');
  assert.deepEqual(
    rest.map((line) => /^db\.(...)\('tea'/.exec(line)[1]),
    ['get', 'set', 'get'],
  );
  assert.match(rest[0], /gave 0, 2 times$/);
});

test('if it hangs on nothing, its two ends are told, and repeats are counted', async () => {
  const error = await failure(async (io) => {
    const step = io.wrap(async () => {}, { name: 'step' });
    for (let number = 1; number <= 50; number++) await step(number);
    for (let count = 0; count < 30; count++) console.log('again');
    assert.fail();
  });
  const lines = linesUnder(/wrapped calls/, error).map((line) => line.replace(/ \(.*/, ''));
  assert.deepEqual(
    [lines[0], lines[10], lines[20], lines.length],
    ['step(1)', '… 30 others', 'step(50)', 21],
  );
  assert.deepEqual(linesUnder(/printed/, error), ['again, 30 times']);
});

test('no credential is in the story or the page', async (t) => {
  withStub(t, async () => new Response());
  const page = fileWith('run.html', '');
  // The page shows the source, so the secret must not stand in it.
  const secret = ['hun', 'ter2x'].join('');
  const error = await failure(
    async (io) => {
      const same = async (...values) => values.at(-1);
      const names = ['auth', 'connect', 'get', 'login', 'query', 'send', 'set'];
      const api = io.wrap({
        ...Object.fromEntries(names.map((name) => [name, same])),
        getToken: async () => secret,
      });
      await fetch(
        `https://ann:${secret}@shop.test/cart?page=2&api_key=${secret}#access_token=${secret}`,
        {
          headers: { authorization: `Bearer ${secret}` },
        },
      );
      await api.auth(secret);
      await api.login('ann', secret);
      await api.getToken();
      await api.set('password', secret);
      await api.connect(`redis://:${secret}@db`);
      await api.query(`ALTER ROLE a PASSWORD '${secret}'`);
      await api.send(`AUTH ann ${secret}`);
      await api.get({ user: 'ann', passWord: secret, 'X-Api-Key': secret });
      await api.get(new Map([['token', secret]]));
      await api.get(`{"secret":"${secret}"}`);
      await api.get(`Bearer ${secret}`);
      await api.get('authors');
      console.log(`postgres://ann:${secret}@db/shop`, { cookie: `id=${secret}` });
      assert.fail();
    },
    { page },
  );
  assert.doesNotMatch(error.message, new RegExp(secret));
  assert.ok(!require('node:fs').readFileSync(page, 'utf8').includes(secret));
  for (const kept of ['GET /cart?page=2&api_key=*** → 200', "user: 'ann'", "gave 'authors'"])
    assert.ok(error.message.includes(kept), error.message);
});
