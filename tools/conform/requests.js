// Seeded scripts whose requests meet `network` lines and `faults`. There is nothing to export, so on
// Node the real fetch asks a server on the loopback, which gives one of the answers that they allow.
'use strict';
const { once } = require('node:events');
const http = require('node:http');
const path = require('node:path');
const { Dice } = require('./dice');
const evsim = require('./evsim');
const { tell } = require('./measure');
const { folderWith } = require('./process');

/** @typedef {{status: number, body: string}} Answer It fails if the status is 0. */

const URLS = ['http://api.test/a', 'http://api.test/b'];
const MOST_REQUESTS = 4;

/** @param {Dice} dice @returns {Answer[][]} For each turn, its alternatives. */
function turnsOf(dice) {
  const answer = () => ({ status: dice.pick([0, 200, 200, 404, 503]), body: `b${dice.below(9)}` });
  const some = () => Array.from({ length: 1 + dice.below(2) });
  return some().map(() => some().map(answer));
}

/** @param {Answer} answer */
const written = ({ status, body }) => (status === 0 ? 'fails' : `status ${status} "${body}"`);

/** @param {Dice} dice */
function scriptOf(dice) {
  let count = 0;
  /** @returns {string} */
  function request() {
    if (count === MOST_REQUESTS) return '';
    const [name, url] = [`r${++count}`, dice.pick(URLS)];
    const body = dice.pick(['', `console.log('${name}', await reply.text());`]);
    const [next, retry] = [0.3, 0.5].map((odds) => (dice.chance(odds) ? request() : ''));
    return `fetch('${url}').then(
      async (reply) => { console.log('${name}', reply.ok, reply.status); ${body} ${next} },
      (error) => { console.log('${name}', String(error)); ${retry} });\n`;
  }
  return request() + request();
}

/**
 * Runs ahead of the script. `plans` has the answers to each URL, in turn.
 * @param {string} server @param {Record<string, Answer[]>} plans @param {number[]} lost
 */
function redirect(server, plans, lost) {
  const real = fetch;
  let count = 0;
  globalThis.fetch = (url) => {
    const answer = lost.includes(count++) ? { status: 0 } : plans[String(url)].shift();
    return real(`${server}/${encodeURIComponent(JSON.stringify(answer))}`);
  };
}

/** @param {Dice} dice */
async function serve(dice) {
  const server = http.createServer((request, response) => {
    const { status, body } = JSON.parse(decodeURIComponent(String(request.url).slice(1)));
    const answer = () =>
      status === 0
        ? response.destroy()
        : response.writeHead(status, { connection: 'close' }).end(body);
    setTimeout(answer, dice.pick([0, 0, 15]));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** @param {{name: string}} seed @param {import('./tally').Tally} tally */
async function measureRequests({ name }, tally) {
  const { runtime } = tally;
  const dice = new Dice(name);
  const script = scriptOf(dice);
  const routes = URLS.map((url) => ({ url, turns: turnsOf(dice) }));
  const lost = dice.chance(0.4) ? [dice.below(MOST_REQUESTS)] : [];
  const lines = routes.map(({ url, turns }) => {
    const answers = turns.map((turn) => turn.map(written).join(' or '));
    return `network "${url}" ${answers.join(' then ')}\n`;
  });
  const scenario = `script "app.cjs"\nfaults ${lost.length}\n${lines.join('')}`;
  const plans = routes.map(({ url, turns }) => [
    url,
    Array.from({ length: MOST_REQUESTS }, (_, at) =>
      dice.pick(turns[Math.min(at, turns.length - 1)]),
    ),
  ]);

  const server = await serve(dice);
  const given = [
    `http://127.0.0.1:${Object(server.address()).port}`,
    Object.fromEntries(plans),
    lost,
  ];
  const folder = folderWith({
    'app.cjs': script,
    'app.evl': scenario,
    'real.cjs': `(${redirect})(...${JSON.stringify(given)});\n${script}`,
  });
  const output = await runtime
    .runScript(path.join(folder, 'real.cjs'))
    .finally(() => server.close());
  const found = await evsim.match('', runtime.host, output, path.join(folder, 'app.evl'));
  const verdict = found.matches && output ? 'listed' : found.complete ? 'missed' : 'undecided';
  tally.verdicts[verdict]++;
  if (verdict !== 'listed')
    tell(`${verdict.toUpperCase()} on ${runtime.name}: requests of ${name}`, scenario + script, {
      real: output,
    });
}

module.exports = { measureRequests };
