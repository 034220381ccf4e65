// Bodies for everyOrder. Each notes what happens in `log`, and fails in some unusual run.
const assert = require('node:assert');
const fs = require('node:fs/promises');

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

exports.calls = async (io, log) => {
  const db = io.wrap({ async get(key) { log.push(`got ${key}`); } }, { name: 'db' });
  const ask = (key) => db.get(key).then(() => log.push(`heard ${key}`));
  await Promise.all([ask('a'), ask('b'), ask('c'), sleep(3000).then(() => log.push('timer'))]);
  assert.ok(!(log.indexOf('heard a') > log.indexOf('timer') && log[0] === 'got c'));
};

exports.windows = async (io, log) => {
  const api = io.wrap({ async call() {} }, { name: 'api', takes: [5, 40] });
  const start = Date.now();
  await api.call();
  await api.call();
  log.push(Date.now() - start);
  assert.ok(log[0] < 60);
};

exports.faults = async (io, log) => {
  let done = 0;
  const bank = io.wrap({ async charge() { log.push(++done); } }, { name: 'bank', mayFail: true });
  await bank.charge().catch(() => bank.charge());
  assert.equal(done, 1);
};

exports.chance = async (io, log) => {
  const start = Date.now();
  log.push(io.choose(1, 2, 3), Math.random());
  await sleep(10);
  log.push(Date.now() - start);
  assert.ok(!(log[0] === 3 && log[1] > 0.6 && log[2] < 10));
};

exports.files = async (io, log) => {
  await Promise.all([fs.stat(__filename).then(() => log.push('stat')), sleep(80).then(() => log.push('timer'))]);
  assert.equal(log[0], 'stat');
};

exports.stall = async (io, log) => {
  setTimeout(() => log.push('timer'), 1);
  setImmediate(() => log.push('immediate'));
  await sleep(5);
  assert.equal(log[0], 'timer');
};
