// A trace on a real Node has each tick and microtask, and blames the right line.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, fileWith, folderWith, needsQuickJs } = require('../harness/evsim');

const ON_NODE = ['--runtime', 'node', '--max-steps', '2000'];

function recordsOf(file, options) {
  const { stdout, stderr } = evsim(['trace', '--format', 'jsonl', ...options, file]);
  assert.ok(stdout, stderr);
  return stdout.trim().split('\n').slice(1).map(JSON.parse);
}

/** Each callback as its queue and line, with the callback that made it ready and what it prints. */
function treeOf(records) {
  const callbacks = new Map();
  const entries = new Map();
  for (const { kind, id, task, cause, queue, line, text } of records) {
    if (kind === 'queued') entries.set(task, { line });
    if (kind === 'queued' || kind === 'moved') entries.get(task).by = callbacks.get(cause)?.number;
    if (kind === 'began')
      callbacks.set(id, { number: callbacks.size, queue, ...entries.get(task) });
    if (kind === 'logged') callbacks.get(cause).prints = text;
  }
  return [...callbacks.values()];
}

const PUZZLE = `async function f(name) {
  await null;
  console.log(name);
  await g();
}
const g = () => new Promise((resolve) => setImmediate(resolve));
f('a')
  .then(() => console.log('b'));
process.nextTick(() => console.log('tick'));
queueMicrotask(() => process.nextTick(() => console.log('late tick')));
Promise.reject(1).catch(() => Promise.resolve())
  .then(() => console.log('c'));
Promise.all([1, g()])
  .finally(() => console.log('all'));
`;

test('the ticks and microtasks are those that QuickJS shows', needsQuickJs, () => {
  const file = fileWith('a.cjs', PUZZLE);
  const tree = treeOf(recordsOf(file, ON_NODE));
  assert.ok(tree.length > 15);
  assert.deepEqual(tree, treeOf(recordsOf(file, ['--host', 'node20'])));
});

test('why tells a tick from a microtask', () => {
  const { stdout } = evsim(['why', ...ON_NODE, fileWith('a.cjs', PUZZLE), 'tick', 'a']);
  assert.match(stdout, /nextTick .* prints it \(line 9\)/);
  assert.match(stdout, /Node empties the nextTick queue before it turns to promise callbacks/);
});

const faults = {
  'a thrown string': 'setTimeout(() => { const text = "bo" + "om";\nthrow text; });',
  'a thrown object': 'process.nextTick(() => {\nthrow { code: 1 }; });',
  'a rejection with a string':
    'const late = new Promise((_, reject) => setTimeout(() =>\nreject("late")));\n(async () => { await late.then(); })();',
  'starvation by await': '(async () => { for (;;)\nawait null; })();',
  'starvation by ticks': 'function again() {\nprocess.nextTick(again); }\nagain();',
};
for (const [name, program] of Object.entries(faults)) {
  test(`${name} is blamed on its line`, () => {
    const { stderr } = evsim(['run', ...ON_NODE, fileWith('a.cjs', program)]);
    assert.match(stderr, /a\.cjs:2:\d+: error/);
  });
}

test('a syntax error in a required file is blamed on that file', () => {
  const folder = folderWith({ 'a.cjs': 'require("./b.cjs");', 'b.cjs': '\nconst b = ;' });
  const { stderr } = evsim(['run', ...ON_NODE, path.join(folder, 'a.cjs')]);
  assert.match(stderr, /b\.cjs:2:11: error: uncaught exception: SyntaxError/);
});
