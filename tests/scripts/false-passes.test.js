// No program that fails on Node passes `check` in silence. The programs are in false-passes/. Each must
// fail for its own reason, which is a failed assertion or `throw 1`, unless its heading says, after `//`:
//   refused        it may be refused, or left undecided, instead
//   assumes KIND   it may even pass, if the verdict has an assumption of that kind
//   sometimes      it fails on Node in some runs only, so Node is not asked
//   says PATTERN   this is its reason. It comes last
//
// A run on real Node is dear, so there the conditions share one, and the programs are checked only in
// CI or with EVSIM_EVERY_NODE=1.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { folderWith, needsQuickJs, program } = require('../harness/evsim');
const { comparedNodes, nodeOf, takesEveryNode } = require('../harness/nodes');
const { execute, programsIn } = require('../harness/programs');

const HOLDS = 42;
const FOR_CONDITIONS = `const caught = (f) => { try { f() } catch (error) { return error } };
const message = (f) => caught(f)?.message;\n`;
const FOR_FILES = `const fs = require('node:fs'), fsp = fs.promises, assert = require('node:assert');
const read = (name) => fs.readFileSync(name, 'utf8');\n`;
const USUAL_REASON = 'AssertionError|assertion failed|(^|: )1$|reason "1"';
const REFUSAL = /is not modelled|limit of the engine|reads only below/;
const [QUICKJS, REAL_NODE] = [['--host', 'node'], ['--runtime', 'node']]; // prettier-ignore

const fileOf = (name) => path.join(__dirname, '../false-passes', name);
const folderFor = ({ name, script }) =>
  folderWith({ [name]: script, 'package.json': '{ "name": "x" }', old: 'old' });
const reasonOf = ({ marks }) => new RegExp(/says (.*)/.exec(marks)?.[1] ?? USUAL_REASON, 'm');

const programs = [
  ...programsIn(fileOf('files.txt'), FOR_FILES),
  ...programsIn(fileOf('programs.txt')),
];
const conditions = fs
  .readFileSync(fileOf('conditions.txt'), 'utf8')
  .match(/^[^#\n].*/gm)
  .map((line) => {
    const [title, marks = ''] = line.split(' // ');
    const script = `${FOR_CONDITIONS}if (${title}) process.exit(${HOLDS});`;
    return { title, name: 'app.js', marks: `${marks} says exit code ${HOLDS}`, script };
  });

/** Whether it fails on that Node by itself, which must be for its reason. */
async function failsOn({ binary, env }, each) {
  const { status, signal, stderr } = await execute(binary, [each.name], { cwd: folderFor(each), env }); // prettier-ignore
  return status !== 0 && reasonOf(each).test(`${stderr}\nexit code ${status ?? signal}`);
}

async function judge(flags, { env }, each) {
  const cwd = folderFor(each);
  const search = (...args) => execute(program, [...args, ...flags, each.name], { cwd, env });
  const { status, said } = await search('check');
  const kind = /assumes (\w+)/.exec(each.marks)?.[1];
  if (status === 0 && kind) {
    const { assumes } = JSON.parse((await search('explore', '--format', 'json')).stdout);
    return assert.ok(assumes.map((it) => it.kind).includes(kind), said);
  }
  const mayRefuse = kind || each.marks.includes('refused');
  assert.ok(status === 1 || (mayRefuse && status > 1), `exit ${status}\n${said}`);
  // The lines of source that it quotes are no reason.
  const words = said.replace(/^ *\d* \|.*/gm, '');
  if (status === 1 || !REFUSAL.test(words)) assert.match(words, reasonOf(each));
}

test("a script's own error is not taken for V8's wording", needsQuickJs, async () => {
  const cwd = folderWith({ 'app.js': `() => new TypeError(name + ' is not iterable');` });
  const { stdout } = await execute(program, ['check', ...QUICKJS, 'app.js'], { cwd });
  assert.match(stdout, /^ok /);
  assert.doesNotMatch(stdout, /QuickJS/);
});

test('a slip of the pen is not taken for a failure of its own', needsQuickJs, async () => {
  const slip = { name: 'app.js', marks: '', script: 'asert(false, "assertion failed")' };
  await assert.rejects(judge(QUICKJS, nodeOf(24), slip), /ReferenceError/);
});

describe('under QuickJS', { ...needsQuickJs, concurrency: 4 }, () => {
  const node = nodeOf(24);
  for (const each of [...programs, ...conditions]) {
    test(each.title ?? each.name, async (t) => {
      await judge(QUICKJS, node, each);
      if (each.marks.includes('sometimes')) return;
      if (!node.binary) return t.skip(node.needed.skip);
      assert.ok(await failsOn(node, each), 'Node does not fail for that reason');
    });
  }
});

for (const node of comparedNodes()) {
  describe(
    `under --runtime node, on Node ${node.major}`,
    { ...node.needed, concurrency: 2 },
    () => {
      test('each condition is as it is on that Node', async () => {
        const lines = conditions
          // A function that is stood in for shows no source.
          .filter(({ title, marks }) => !/assumes (clock|process)|String\(setT/.test(title + marks))
          .map(({ title }) => `say(${JSON.stringify(title)}, () => (${title}));`);
        const say = `const say = (title, f) => console.log(title, caught(() => { throw !!f() }) === true);`;
        const cwd = folderFor({
          name: 'app.js',
          script: [FOR_CONDITIONS, say, ...lines].join('\n'),
        });
        const options = { cwd, env: node.env };
        const real = await execute(node.binary, ['app.js'], options);
        const ours = await execute(program, ['run', ...REAL_NODE, 'app.js'], options);
        assert.equal(real.stdout.split('\n').length, lines.length + 1);
        assert.deepEqual(
          ours.stdout.split('\n'),
          real.stdout.split('\n'),
          ours.stderr || undefined,
        );
      });

      for (const each of takesEveryNode ? programs : []) {
        test(each.name, async () => {
          // Some fail only on the newer Nodes.
          if (each.marks.includes('sometimes') || (await failsOn(node, each)))
            return judge(REAL_NODE, node, each);
          assert.ok(node.major !== 24, 'Node does not fail for that reason');
        });
      }
    },
  );
}
