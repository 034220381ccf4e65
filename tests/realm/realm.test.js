// Scripts in a realm, as the playground and the npm command run them. EVSIM_SCRIPTS says how many
// random ones to compare with the native command.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Dice } = require('../../tools/conform/dice');
const { lessons } = require('../../tools/playground/lessons');
const { evsim, fileWith, folderWith, needsQuickJs, root } = require('../harness/evsim');
const { inRealm } = require('../harness/realm');
const { needsWasm, npmCommand } = require('../harness/wasm');
const { generate } = require('./generate');
const { puzzles } = require('./puzzles');

const wasm = needsWasm();
const both = { skip: wasm.skip || needsQuickJs.skip };
const SCRIPTS = Number(process.env.EVSIM_SCRIPTS ?? 24);

const runEach = (scripts, ...words) =>
  inRealm(scripts.map((code) => [...words, fileWith('a.js', code)]));

/** Each callback and job as it begins, with the one that queued it; and what is printed. */
function treeOf(jsonl) {
  const [tasks, begun, tree] = [new Map(), new Map(), []];
  for (const record of jsonl.trim().split('\n').map(JSON.parse)) {
    const task = tasks.get(record.task);
    if (record.kind === 'queued') tasks.set(record.task, record);
    if (record.kind === 'moved' && record.queue === 'microtasks') task.cause = record.cause;
    if (record.kind === 'logged') tree.push(record.text);
    if (record.kind !== 'began') continue;
    begun.set(record.id, begun.size);
    tree.push(`${task?.name} from ${begun.get(task?.cause)}`);
  }
  return tree;
}

const outcomesOf = (json) => {
  const { complete, outcomes } = JSON.parse(json);
  return { complete, outcomes: outcomes.map(({ output, end }) => `${output} ${end}`).sort() };
};

test('each puzzle prints what the real runtime did', wasm, async () => {
  const results = await inRealm(
    puzzles.map(({ name, code, scenario }) => {
      const folder = folderWith({ [name]: code, 'a.evl': `${scenario}script "${name}"` });
      return ['run', path.join(folder, 'a.evl')];
    }),
  );
  assert.equal(results.length, 39);
  puzzles.forEach(({ name, output }, i) => assert.equal(results[i].out, output, name));
});

test('random scripts have the native outcomes and tree of jobs', both, async () => {
  const commands = Array.from({ length: SCRIPTS }, (_, seed) => {
    const dice = new Dice(`script ${seed}`);
    const code = generate((limit) => dice.below(limit), seed % 2 === 1, seed % 3 === 0);
    const words = ['--host', seed % 2 ? 'node' : 'browser', fileWith(`${seed}.js`, code)];
    return [
      ['trace', '--format', 'jsonl', ...words],
      ['explore', '--format', 'json', ...words],
    ];
  }).flat();
  const results = await inRealm(commands);
  const differing = commands.filter((args, i) => {
    const read = args[0] === 'trace' ? treeOf : outcomesOf;
    return JSON.stringify(read(results[i].out)) !== JSON.stringify(read(evsim(args).stdout));
  });
  assert.deepEqual(
    differing.map((args) => `${args[0]} ${path.basename(args.at(-1))}`),
    [],
  );
});

test('instrumenting changes no meaning', wasm, async () => {
  const scripts = [
    'function f() { "use strict"; return this }; console.log(f(), (function () { return typeof this })())',
    'const o = { a: null, f() { return this === o } }; console.log(o.a?.b(), o?.f(), o.f?.(), (o?.f)(), o.a?.b.c(1).d)',
    'function f() { console.log(typeof g); var g = 1; function g() {} console.log(g); { function h() { return 1 } } function h() { return 2 } return h() }; console.log(f())',
    'function* g() { const a = yield\n[1].forEach(console.log); yield* [a] }; const it = g(); it.next(); console.log(it.next(2))',
    'const f = (a) => ({ a }), g = async x => (1, x); console.log(f(1), `${f}`, f.name, `${class A { m() {} }}`); g(2).then(console.log)',
    'a: for (const i of [1, 2]) for (;;) { if (i < 2) continue a; else break a }\ndo console.log(1); while (0)\nswitch (1) { case 1: console.log(2)\ndefault: }',
    'try { ({}).a.b() } catch (e) { console.log(e.message) } try { const x = {}; x.y(1) } catch ({ message }) { console.log(message) }',
    '(async () => { out: for (const a of [1]) for await (const b of [a, 2]) { console.log(b); continue out } console.log(await/a/.test("a")) })()',
    'class A { static x = console.log(1); #p = () => 2; m() { return this.#p() } }; class B extends A { constructor() { super() } }; console.log(new B().m(), new A instanceof A)',
    'console.log(new Function("a", "return a + 1")(1), typeof nothing, typeof(1)); // the end',
    'const p = (async () => 1)(), q = (async () => { await 0 })(); console.log(p, q, [1].map(async (x) => x), Promise.all([]), new Promise((r) => r(p))); setTimeout(() => console.log(q))',
  ];
  const results = await runEach(scripts, 'run', '--host', 'node');
  scripts.forEach((code, i) => {
    const real = spawnSync(process.execPath, [fileWith('a.js', code)], { encoding: 'utf8' });
    assert.deepEqual([results[i].out, results[i].status], [real.stdout, 0], code + results[i].err);
  });
});

test('what cannot be done is refused at its line', wasm, async () => {
  const refusals = {
    'let a = ;': /SyntaxError: Unexpected token/,
    'import x from "no-such-package"': /Cannot find module 'no-such-package'/,
    'import("./a.js")': /`import\(\)` is not modelled/,
    'eval("1")': /`eval` is not modelled/,
    'new XMLHttpRequest()': /`XMLHttpRequest` is not modelled/,
    'console.log((async function* () {})().next())': /state of this promise is not known/,
  };
  const results = await runEach(
    Object.keys(refusals).map((line) => `1;\n${line}\n`),
    'run',
  );
  Object.values(refusals).forEach((words, i) => {
    assert.equal(results[i].status, 2, results[i].err);
    assert.match(results[i].err, /a\.js:2:\d+: error: /);
    assert.match(results[i].err, words);
  });
});

test('a script that never ends is diagnosed, whatever it catches', wasm, async () => {
  const scripts = [
    'for (;;) try { while (true) {} } catch {} finally { continue }',
    '(function again() { Promise.resolve().then(again) })()',
    '(async () => { for (;;) await 0 })()',
    '(function again() { process.nextTick(again) })()',
  ];
  for (const { err } of await runEach(
    scripts.map((it) => `1;\n${it}`),
    'run',
    '--max-steps',
    '2000',
  ))
    assert.match(err, /a\.js:2:\d+: .*starved/);
  const [deep] = await runEach(
    ['const f = () => f(); try { f() } catch (e) { console.log(e.name) }'],
    'run',
  );
  assert.equal(deep.out, 'RangeError\n');
});

test('no run sees what an earlier one left', wasm, async () => {
  const race = 'setTimeout(() => console.log("t")); setImmediate(() => console.log("i"));';
  const looks =
    'console.log(typeof left, [].left, Math.max(1, 2), RegExp.$1 === "x", Object.isFrozen(Map));';
  const changes = 'left = Array.prototype.left = 1; Math.max = null; /(x)/.exec("x");';
  const scripts = [looks + changes + race, `${looks}Object.freeze(Map);${race}`];
  for (const { out, err } of await runEach(scripts, 'explore', '--format', 'json')) {
    const first = 'undefined undefined 2 false false';
    assert.deepEqual(
      outcomesOf(out).outcomes,
      [`${first},i,t finished`, `${first},t,i finished`],
      err,
    );
  }
});

test('the npm command checks each example, as the native one does', both, () => {
  for (const name of ['1-stale-search.evl', '2-stale-search-fixed.evl']) {
    const args = ['check', '--format', 'tap', path.join(root, 'examples/9-javascript', name)];
    const { stdout, status } = spawnSync(npmCommand, args, { encoding: 'utf8' });
    assert.equal(status, 0);
    assert.deepEqual(stdout.match(/^(not )?ok.*/gm), evsim(args).stdout.match(/^(not )?ok.*/gm));
  }
});

test("a browser's script gets its modules from the npm command, and nothing of Node", wasm, () => {
  const folder = folderWith({
    'count.js': 'export let count = 0; export default function up() { count++ }',
    'all.js': 'export * from "./count.js"; export { default as up } from "./count.js"',
    'a.js': `import { count, up } from './all.js';
      up();
      const reach = (it) => it.constructor.constructor('return typeof process + typeof require')();
      console.log(count, typeof window, reach(globalThis), reach(setTimeout), reach(new Error()));
      await 0;
      Function('return import("node:fs")')().then((fs) => fs.writeFileSync('written', ''));`,
  });
  const { stdout, stderr, status } = spawnSync(npmCommand, ['run', '--host', 'browser', 'a.js'], {
    cwd: folder,
    encoding: 'utf8',
  });
  assert.equal(stdout, `1 object${' undefinedundefined'.repeat(3)}\n`, stderr);
  assert.match(stderr, /`import\(\)` is not modelled/);
  assert.equal(status, 2);
  assert.deepEqual(fs.readdirSync(folder).sort(), ['a.js', 'all.js', 'count.js']);
});

test('an id that is no name of the language is declared in quotes', needsQuickJs, () => {
  const folder = folderWith({
    'a.js':
      'document.querySelector("#my-list #log").onclick = (e) => (e.target.textContent = "hit")',
    'a.evl':
      'element "my-list"\nelement "log" in "my-list"\nscript "a.js"\nat 5ms click "log"\nexpect painted "log" "hit"',
  });
  assert.equal(evsim(['check', path.join(folder, 'a.evl')]).status, 0);
  assert.match(evsim(['run', '-'], 'element "a-b"').stderr, /only beside a `script` line/);
});

test("each lesson's JavaScript bears out its claims", both, () => {
  const twins = lessons().flatMap(({ forms }) => forms.slice(1));
  assert.ok(twins.length >= 30);
  // Only the playground has `work`, so those that use it are left to its suite.
  for (const { code, scenario } of twins.filter(({ code }) => !/\bwork\(|stalled/.test(code))) {
    const folder = folderWith({ 'a.js': code, 'a.evl': `${scenario}script "a.js"` });
    const { status, stdout } = evsim(['check', '--max-steps', '5000', path.join(folder, 'a.evl')]);
    assert.equal(status, 0, code + stdout);
  }
});
