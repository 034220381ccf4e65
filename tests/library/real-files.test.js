// A test's files are real. Their times follow its clock, and what a run leaves rules out a proof.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { everyOrder, failure, refuses, sleep, test } = require('../harness/every-order');
const { folderWith } = require('../harness/evsim');

const ageOf = (file) => Date.now() - fs.statSync(file).mtimeMs;

test('a new file is young, and an old one keeps its age', async () => {
  const folder = folderWith({ old: '' });
  const [old, made] = ['old', 'made'].map((name) => path.join(folder, name));
  fs.utimesSync(old, new Date(), new Date(Date.now() - 7200e3));
  await everyOrder(async () => {
    await sleep(3600e3);
    await fs.promises.writeFile(made, '');
    assert.ok(ageOf(made) >= 0 && ageOf(made) < 500, `it is ${ageOf(made)} ms old`);
    assert.equal(Math.round(ageOf(old) / 3600e3), 3);
  }, { runs: 20 }); // prettier-ignore
});

test('a lock goes stale', async () => {
  const lock = path.join(folderWith(), 'lock');
  const { message } = await failure(async () => {
    fs.writeFileSync(lock, '');
    await sleep(60e3);
    assert.ok(ageOf(lock) < 30e3, 'stale');
  });
  assert.match(message, /stale/);
});

test("a test's spies on `fs` see only its own calls", async (t) => {
  const file = path.join(folderWith(), 'new');
  const names = ['existsSync', 'lstatSync', 'readFileSync', 'statSync', 'writeFileSync'];
  const spies = names.map((name) => t.mock.method(fs, name));
  await everyOrder(() => fs.promises.writeFile(file, 'x').then(() => fs.promises.stat(file)));
  const given = spies.flatMap(({ mock }) => mock.calls.map((call) => call.arguments[0]));
  assert.ok(!given.some((it) => typeof it === 'number' || it === file), String(given));
});

/** It fails if the folder is late, which it can be only if it is not there. */
const saveIn = (folder) => async () => {
  const made = fs.promises.mkdir(`${folder}/out/a`, { recursive: true });
  await sleep(1);
  await fs.promises.writeFile(`${folder}/out/a/x`, '1');
  await made;
};

test('a folder that the first run leaves rules out a proof', () =>
  refuses(saveIn(folderWith()), [/one run changed `\S*out` and left it/], { prove: true }));

test('once afterEach removes it, the race is found', async () => {
  const folder = folderWith();
  const afterEach = () => fs.rmSync(`${folder}/out`, { recursive: true, force: true });
  const { message } = await failure(saveIn(folder), { prove: true, afterEach });
  assert.match(message, /ENOENT/);
});

test('files that are removed, or have a new name each time, leave the proof alone', async () => {
  const folder = folderWith();
  const body = async () => {
    fs.writeFileSync(`${fs.mkdtempSync(`${folder}/run-`)}/left`, '');
    await Promise.all([fs.promises.mkdir(`${folder}/d`), sleep(5)]);
    fs.rmdirSync(`${folder}/d`);
  };
  assert.equal((await everyOrder(body, { prove: true })).complete, true);
});

test("a failure and its page mask the environment's secrets", async () => {
  const page = path.join(folderWith(), 'run.html');
  process.env.SHOP_PASSWORD = ['correct', 'horse'].join('-');
  const body = async (io) => {
    const logIn = io.wrap(async function logIn() {});
    await logIn(process.env.SHOP_PASSWORD);
    console.log(process.env.SHOP_PASSWORD);
    throw new Error(`${process.env.SHOP_PASSWORD} was turned down`);
  };
  const { message } = await failure(body, { page });
  for (const text of [message, fs.readFileSync(page, 'utf8')]) {
    assert.ok(!text.includes(process.env.SHOP_PASSWORD));
    assert.match(text, /\[masked SHOP_PASSWORD\] was turned down/);
  }
});

test("a path that is too long gets the system's error", async () => {
  const file = folderWith() + '/part'.repeat(20000);
  await everyOrder(() => assert.rejects(fs.promises.stat(file), { code: 'ENAMETOOLONG' }));
});
