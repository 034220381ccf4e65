// Equal states of a script are merged. tests/search/oracle.sh checks that unequal ones are not.
'use strict';
const assert = require('node:assert');
const test = require('node:test');
const { fileWith, needsQuickJs, printed } = require('../harness/evsim');

function explore(code, host, name = 'a.js') {
  const args = ['explore', '--format', 'json', '--host', host, fileWith(name, code)];
  const found = JSON.parse(printed(args));
  assert(found.complete);
  return found;
}

const outputs = (found) => found.outcomes.map((outcome) => outcome.output.join(' ')).sort();

for (const name of ['a.js', 'a.mjs']) {
  test(`n independent requests take 2ⁿ states in ${name}`, needsQuickJs, () => {
    const code = `let ended = 0;
      for (let i = 0; i < 8; i++) fetch('/' + i).then(() => ++ended === 8 && console.log('done'));`;
    const found = explore(code, 'browser', name);
    assert.deepStrictEqual(outputs(found), ['done']);
    assert(found.states < 2 * 2 ** 8, `${found.states} states`);
  });
}

test('the order in which Promise.all is filled does not count', needsQuickJs, () => {
  const code = `const limit = new Promise((resolve) => setTimeout(resolve, 100));
    const ask = (i) => Promise.race([fetch('/' + i).then(() => i), limit]);
    Promise.all([0, 1, 2, 3, 4, 5, 6].map(ask)).then((all) => console.log(all.includes(undefined)));`;
  const found = explore(code, 'node');
  assert.deepStrictEqual(outputs(found), ['false', 'true']);
  assert(found.states < 8 * 2 ** 7, `${found.states} states`);
});

test('an order that is kept is not merged away', needsQuickJs, () => {
  const code = `const seen = new Set();
    Promise.all([1, 2, 3, 4].map((k) => fetch('/').then(() => seen.add(k))))
      .then(() => console.log(...seen));`;
  assert.strictEqual(explore(code, 'browser').outcomes.length, 24);
});

test('reads one after another take states in proportion', needsQuickJs, () => {
  const reads = (count) => `const { readFile } = require('node:fs/promises');
    (async () => { for (let i = 0; i < ${count}; i++) await readFile(__filename); })();`;
  const [few, many] = [10, 100].map((count) => explore(reads(count), 'node').states);
  assert(many <= 11 * few, `${few} and ${many} states`);
});

test('readings of the clock that are thrown away do not multiply', needsQuickJs, () => {
  const code = `let i = 0;
    (function next() { const t = Date.now(); if (++i < 15) setTimeout(next, 30); })();`;
  assert(explore(code, 'node').states < 2000);
});

test('the clock is exact when only an unusual run reads it', needsQuickJs, () => {
  const code = `const { choose } = require('evsim');
    setTimeout(() => setTimeout(() => choose(false, true) && console.log(performance.now()), 5),
      choose(5, 20));`;
  const times = outputs(explore(code, 'browser'));
  for (const time of ['', '10', '25']) assert(times.includes(time), `${time} in ${times}`);
});

test('a buffer that changes before the pool writes it gives both texts', needsQuickJs, () => {
  const code = `const fs = require('fs'), bytes = Buffer.from('old');
    fs.writeFile('out', bytes, () => console.log(fs.readFileSync('out', 'utf8')));
    fs.stat(__filename, () => bytes.set(Buffer.from('new')));`;
  assert.deepStrictEqual(outputs(explore(code, 'node')), ['new', 'old']);
});
