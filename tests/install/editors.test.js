// Runs the highlighters in Vim and in VS Code's TextMate engine, and holds them to the language.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { claims, directives, hosts, read } = require('../harness/tables');

const root = path.join(__dirname, '../..');

// Each sample is the text before a token, the text from the token on, and the token's kind.
const samples = [
  ...directives.map((word) => ['', `${word} 1`, 'directive']),
  ...hosts.map((name) => ['host ', name, 'clause']),
  ...claims.map((word) => ['expect ', word, 'clause']),
  ...['status 503', 'fails', 'or "b"', 'then "b"'].map((text) => ['network "/a" ', text, 'clause']),
  ['expect "a" ', 'before "b"', 'clause'],
  ['', 'at = 1', 'plain'],
  ['let ', 'before = 1', 'plain'],
  ['', 'log 1', 'keyword'],
  ['async { ', 'await x }', 'keyword'],
  ['work 1.5', 'ms', 'number'],
  ['work 1..', '5s', 'number'],
  ['log "a ', '# b"', 'string'],
  ['log "\\" ', 'b"', 'string'],
  ['log "${', 'now()}"', 'builtin'],
  ['log "${x} ', 'if"', 'string'],
  ['log "a" # ', 'log', 'comment'],
  ['/* ', 'log */', 'comment'],
];
const [builtins, properties] = read('src/guest/evl/lang/builtins.h')
  .split('#define EV_PROPERTIES')
  .map((table) => [...table.matchAll(/^ *X\(\w+, *"([\w.]+)"/gm)].map((row) => row[1]));
for (const name of [...builtins, ...properties.map((property) => `.${property}`)]) {
  const dot = name.indexOf('.') + 1;
  samples.push([dot === 1 ? 'x.' : name.slice(0, dot), name.slice(dot), 'builtin']);
}

function assertKinds(kinds) {
  assert.ok(samples.length > 60, 'the builtins were not found');
  const label = (kindAt) => samples.map(([before, token], i) => `${before}${token}: ${kindAt(i)}`);
  assert.deepEqual(
    label((i) => kinds[i]),
    label((i) => samples[i][2]),
  );
}

test('Vim', { skip: spawnSync('vim', ['--version']).error && 'Vim is not installed' }, (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-vim-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(`${folder}/a.evl`, samples.map(([before, token]) => before + token).join('\n'));
  const groups = samples.map(
    ([before], i) => `synIDattr(synID(${i + 1}, ${before.length + 1}, 1), "name")`,
  );
  const script = [
    'let &rtp .= "," . $RUNTIME',
    'syntax on',
    'edit a.evl',
    `call writefile([${groups}], "out")`,
    'quit',
  ];
  fs.writeFileSync(`${folder}/test.vim`, script.join('\n'));
  const env = { ...process.env, RUNTIME: path.join(root, 'contrib/vim') };
  execFileSync('vim', ['-Nes', '-u', 'NONE', '-i', 'NONE', '-S', 'test.vim'], { cwd: folder, env });
  const names = fs.readFileSync(`${folder}/out`, 'utf8').split('\n');
  assertKinds(
    names.map((name) => name.slice(3).toLowerCase().replace('member', 'builtin') || 'plain'),
  );
});

const hasEngine = fs.existsSync(path.join(root, 'node_modules/vscode-textmate'));

test(
  'TextMate',
  { skip: !hasEngine && 'vscode-textmate is not installed; run ./dev setup' },
  async () => {
    const { Registry } = require('vscode-textmate');
    const oniguruma = require('vscode-oniguruma');
    await oniguruma.loadWASM(
      fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')),
    );
    const registry = new Registry({
      onigLib: Promise.resolve(oniguruma),
      loadGrammar: async () => JSON.parse(read('contrib/textmate/evl.tmLanguage.json')),
    });
    const grammar = await registry.loadGrammar('source.evl');
    const kinds = {
      'keyword.control.directive': 'directive',
      'keyword.other.clause': 'clause',
      'keyword.control': 'keyword',
      'constant.numeric': 'number',
      'support.function': 'builtin',
      string: 'string',
      comment: 'comment',
      source: 'plain',
    };
    assertKinds(
      samples.map(([before, token]) => {
        const { tokens } = grammar.tokenizeLine(before + token, null);
        const scope = tokens.find((each) => each.endIndex > before.length).scopes.at(-1);
        return Object.entries(kinds).find(([prefix]) => scope.startsWith(prefix))?.[1];
      }),
    );
  },
);
