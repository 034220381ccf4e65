// Each record has its own place and says what is true, whichever guest made it.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, fileWith, folderWith, needsQuickJs, scenariosIn } = require('../harness/evsim');

function recordsOf(file, ...more) {
  const { stdout, stderr } = evsim(['trace', '--format', 'jsonl', ...more, file]);
  assert.ok(stdout, stderr);
  return stdout.trim().split('\n').slice(1).map(JSON.parse);
}

const run = (name, ...lines) => recordsOf(fileWith(name, lines.join('\n')), '--host', 'node');
const linesOf = (records, kind) =>
  records.filter((it) => it.kind === kind && it.line).map((it) => it.line);
const named = (records, kind) =>
  records.filter((it) => it.kind === kind).map((it) => `${it.name} ${it.line}`);

test('code that never returns is blamed on its loop', needsQuickJs, () => {
  const programs = [
    'let done = false; console.log(1);\nwhile (!done) {}',
    'console.log(1);\nfor (;;) {}',
    'let n = 3, done; while (n > 0) n--;\nwhile (!done) n++;',
    'let a = 0, b = 1; if (a) { while (b) {} } else {\ndo { a++; } while (b); }',
    'let done, n = 0; const check = () => done;\nwhile (!check()) {\nfor (let i = 0; i < 9; i++) n++; }',
    'let done; function check(n) { while (n > 0) n--; return done; }\nwhile (!check(5)) {}',
    'for (const done of [false]) {\n  while (!done) {}\n}',
    'async function f() { let done = await 0;\nwhile (!done) {}\n}\nf().catch(console.log);',
  ];
  const endOf = (file) => recordsOf(file, '--max-steps', '20000').at(-1);
  for (const program of programs) {
    const end = endOf(fileWith('a.cjs', program));
    assert.deepEqual([end.name, end.line], ['starved', 2], program);
  }
  const folder = folderWith({
    'a.cjs': 'require("./b.cjs").spin({});',
    'b.cjs': 'exports.spin = (state) => {\n  while (!state.done) {}\n};',
  });
  const end = endOf(path.join(folder, 'a.cjs'));
  assert.deepEqual([path.basename(end.file), end.line], ['b.cjs', 2]);
});

test('a syntax error in a required file is no limit', needsQuickJs, () => {
  const folder = folderWith({ 'a.cjs': 'require("./b.cjs");', 'b.cjs': '\nconst b = ;' });
  const { stdout } = evsim(['trace', path.join(folder, 'a.cjs')]);
  assert.match(stdout, /end +could not go on: SyntaxError.*b.cjs line 2/);
});

test('a crash ends at the line that threw', needsQuickJs, () => {
  const crashes = {
    'a.evl': [
      ['setTimeout(1) {', '  throw "boom"', '}'],
      ['async function f() { await 1', '  throw "boom"', '}', 'f()'],
    ],
    'a.cjs': [
      ['setTimeout(() => {', '  throw new Error("boom");', '});'],
      ['(async () => { await 1;', '  null.x;', '})();'],
      ['const error = new Error("boom"); error.code = 1;', 'throw error;'],
      [
        'class A extends Error { constructor() { super(); } } class B extends A {}',
        'throw new B();',
      ],
      ['Promise.resolve().then(() => {', '  throw "boom";', '}).then(() => {});'],
      ['setTimeout(() => { const text = "bo" + "om";', '  throw text;', '});'],
      ['async function f(n) { await 1;', '  throw "boom" + n; }', 'f(1);'],
      ['new Promise((_, reject) => { setTimeout(() =>', 'reject("late")); })', '.then(() => {});'],
      [
        'const late = new Promise((_, reject) => setTimeout(() =>',
        'reject("late")));',
        '(async () => { await Promise.race([late]); if (!late) throw "late"; })();',
      ],
    ],
    'a.mjs': [['await 1;', 'throw new Error("boom");']],
  };
  for (const [name, programs] of Object.entries(crashes)) {
    for (const lines of programs) {
      for (const host of ['node', 'browser']) {
        const end = recordsOf(fileWith(name, lines.join('\n')), '--host', host).at(-1);
        assert.deepEqual([end.name, end.line], ['crashed', 2], `${lines.join('\n')} on ${host}`);
      }
    }
  }
});

for (const [name, options, exit] of [
  ['a.evl', {}, 'exit'],
  ['a.cjs', needsQuickJs, 'process.exit'],
]) {
  test(`an async function of ${name} stops at its await, return, throw or end`, options, () => {
    const records = run(
      name,
      'async function f(how) {',
      '  let a = await 1',
      '  let b = await 2',
      '  if (how == 1) { return a }',
      '  if (how == 2) { throw b }',
      '  if (how == 3) { return }',
      '  if (how == 4) { return 5 }',
      '}',
      'for (let how of [0, 1, 2, 3]) { Promise.allSettled([f(how)]) }',
    );
    assert.deepEqual(linesOf(records, 'ended'), [3, 3, 3, 3, 8, 4, 5, 6]);
    assert.deepEqual(linesOf(records, 'moved'), [8, 4, 5, 6]);
    assert.deepEqual(named(records, 'queued').slice(1, 3), ['await 2', 'Promise.allSettled 9']);
    assert.deepEqual(linesOf(records, 'began').slice(-4), [9, 9, 9, 9]);
  });

  test(`${exit} in ${name} is the end`, options, () => {
    const { exited, exitCode, line } = run(name, 'let a = 1', `${exit}(3)`).at(-1);
    assert.deepEqual({ exited, exitCode, line }, { exited: true, exitCode: 3, line: 2 });
  });
}

test('an await of a chain is placed at the await', needsQuickJs, () => {
  const records = run(
    'a.cjs',
    'async function f() {',
    '  const text = await Promise.resolve("await )")',
    '    // await (',
    '    .then(async (it) => `${it.replace(/[)"]/, `}`)} await`)',
    '    .then((it) => it.await ?? it);',
    '  await Promise.resolve(',
    '    await text,',
    '  );',
    '}',
    'f();',
  );
  const awaits = named(records, 'queued').filter((it) => it.startsWith('await'));
  assert.deepEqual(awaits, ['await 2', 'await 7', 'await 6']);
});

test('the steps of `for await` and of a generator are named and placed', needsQuickJs, () => {
  const records = run(
    'a.mjs',
    'async function* count() {',
    '  yield 1;',
    '}',
    'for await (const n of count()) console.log(n);',
    'for await (const n of [2]) console.log(n);',
  );
  const calls = new Set(named(records, 'queued').slice(1));
  assert.deepEqual([...calls], ['yield 2', 'for await 4', 'for await 5', 'end of module 5']);
  assert.ok(records.every((it) => it.kind !== 'began' || it.line));
});

test('a generator is marked where it ends or throws', needsQuickJs, () => {
  const records = run(
    'a.cjs',
    'async function* count(fails) {',
    '  await 1;',
    '  if (fails) throw new Error("boom");',
    '}',
    'Promise.allSettled([count(false).next(), count(true).next()]);',
  );
  assert.deepEqual(linesOf(records, 'moved'), [4, 3]);
});

test('a top-level await waits from the moment that it suspends', needsQuickJs, () => {
  const folder = folderWith({
    'ready.mjs': 'export const ready = new Promise((resolve) => setTimeout(resolve, 50));',
    'a.mjs': 'import { ready } from "./ready.mjs";\nawait ready;',
  });
  const records = recordsOf(path.join(folder, 'a.mjs'), '--host', 'node');
  const { id, queue, time, line } = records.find((it) => it.name === 'await');
  assert.deepEqual({ queue, time, line }, { queue: 'promises', time: 0, line: 2 });
  assert.equal(records.find((it) => it.kind === 'moved' && it.task === id).time, 50);
});

test("a script's calls nest", needsQuickJs, () => {
  const records = run(
    'a.cjs',
    'const inner = () => console.log(1);',
    'function outer() { inner(); }',
    'outer();',
    'inner();',
  );
  assert.deepEqual(named(records, 'called'), ['outer 3', 'inner 2', 'inner 4']);
  const kinds = records.map((it) => it.kind).join(' ');
  assert.match(kinds, /called called logged returned returned called logged returned ended/);
});

test('what a worker was stopped before doing is left out', () => {
  const worker = 'let w = Worker { parent => work 500ms; parent.post(1) }\nw.onMessage { log 1 }';
  for (const stop of ['w.terminate()', 'exit(0)']) {
    const records = run('a.evl', worker, `setTimeout(200) { ${stop} }`);
    assert.ok(!records.some((it) => it.kind === 'queued' && it.name === 'post'), stop);
  }
});

test('in every example time never runs back, and a record follows its causes', needsQuickJs, () => {
  for (const file of scenariosIn('examples')) {
    recordsOf(file, '--max-steps', '2000').forEach((record, i, records) => {
      const { id, time, cause = 0, task = 0 } = record;
      const where = `${file}: ${JSON.stringify(record)}`;
      assert.ok(id === i + 1 && cause < id && task <= id, where);
      assert.ok(time >= (records[i - 1]?.time ?? 0), where);
      if (task) assert.equal(records[task - 1].kind, 'queued', where);
    });
  }
});
