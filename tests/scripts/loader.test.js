// Loading a script: which host it gets, which files its names mean, and where a refusal points.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, folderWith, needsQuickJs } = require('../harness/evsim');

/** The first of the files is the entry. */
const run = (files, args = ['run'], cwd = folderWith(files)) =>
  evsim([...args, Object.keys(files)[0]], '', { cwd });

function assertPrints(result, text) {
  assert.deepEqual([result.stdout, result.stderr, result.status], [text, '', 0]);
}

const tell = 'console.log(typeof window === "object" ? "browser" : "node");';
const usesPackage = (code) => ({
  'app.mjs': `import "dep"; ${tell}`,
  'node_modules/dep/index.js': code,
});

for (const [host, why, files] of [
  ['browser', 'nothing speaks for Node', { 'app.js': tell }],
  ['node', 'it is a .cjs file', { 'app.cjs': tell }],
  ['node', 'it reads import.meta.main', { 'app.mjs': `if (import.meta.main) ${tell}` }],
  [
    'node',
    'an import of an import names a builtin',
    {
      'app.mjs': `import "./a.mjs"; ${tell}`,
      'a.mjs': 'import "./b.mjs"',
      'b.mjs': 'import "node:assert"',
    },
  ],
  [
    'node',
    'a file that comes late uses a global',
    { 'app.mjs': `${tell} import("./a.mjs")`, 'a.mjs': 'setImmediate(() => {})' },
  ],
  [
    'browser',
    'a required file uses the page',
    { 'app.js': `require("./a"); ${tell}`, 'a.js': 'requestAnimationFrame(() => {})' },
  ],
  ['node', 'a package needs a builtin', usesPackage('require("events")')],
  [
    'browser',
    'a package can do without a builtin',
    usesPackage('try { require("node:fs") } catch {}'),
  ],
  [
    'browser',
    'a package tests for a global',
    usesPackage('if (typeof process !== "undefined") process.exit()'),
  ],
  [
    'browser',
    'a package counts on a bundler',
    usesPackage('if (process.env.NODE_ENV !== "production") {}'),
  ],
]) {
  test(`the host is ${host} if ${why}`, needsQuickJs, () => assertPrints(run(files), `${host}\n`));
}

const member = {
  'packages/a/app.js': 'console.log(require("dep"))',
  'packages/a/package.json': '{}',
};

test('a dependency is found in the node_modules of any folder above', needsQuickJs, () => {
  assertPrints(run({ ...member, 'node_modules/dep/index.js': 'module.exports = 1' }), '1\n');
});

for (const [name, contents] of [
  ['package.json', '{"workspaces": ["packages/*"]}'],
  ['pnpm-workspace.yaml', 'packages: [packages/*]'],
]) {
  test(`a package of the same monorepo is found, by its ${name}`, needsQuickJs, () => {
    const files = {
      ...member,
      [name]: contents,
      'packages/b/index.js': 'module.exports = 2',
      'node_modules/.keep': '',
    };
    const cwd = folderWith(files);
    fs.symlinkSync('../packages/b', path.join(cwd, 'node_modules/dep'));
    assertPrints(run(files, ['run'], cwd), '2\n');
  });
}

const onNode = ['run', '--host', 'node'];
const codeOf = (call) =>
  `${call}.then(() => console.log("loaded"), (error) => console.log(error.code))`;

for (const [what, text, files, args = onNode] of [
  [
    'import.meta.main is true in the entry alone',
    'false\ntrue\n',
    {
      'app.mjs': 'import "./a.mjs"; console.log(import.meta.main)',
      'a.mjs': 'console.log(import.meta.main)',
    },
  ],
  [
    'import.meta.resolve gives a URL',
    'true\n',
    { 'app.mjs': 'console.log(import.meta.resolve("./app.mjs") === import.meta.url)' },
  ],
  [
    'a module knows its parent and children',
    'true\n1\n',
    {
      'app.js': 'module.require("./a"); console.log(module.children.length)',
      'a.js': 'console.log(module.parent === require.main)',
    },
  ],
  [
    'require sees what the run wrote',
    '1 2\n',
    {
      'app.js':
        'const fs = require("fs"); fs.writeFileSync("a.json", "1"); fs.writeFileSync("b.js", "module.exports = 2"); console.log(require("./a.json"), require("./b"))',
      'a.json': '0',
    },
  ],
  [
    'a package can name itself',
    '3\n',
    {
      'app.js': 'console.log(require("me/x"))',
      'package.json': '{"name": "me", "exports": {"./x": "./a.js"}}',
      'a.js': 'module.exports = 3',
    },
  ],
  [
    'import tries no suffix',
    'ERR_MODULE_NOT_FOUND\n',
    { 'app.js': codeOf('import("./a")'), 'a.js': '' },
  ],
  [
    'import knows its suffixes',
    'ERR_UNKNOWN_FILE_EXTENSION\n',
    { 'app.js': codeOf('import("./a.txt")'), 'a.txt': '' },
  ],
  [
    'import meets the condition module-sync',
    'loaded\n',
    {
      'app.js': codeOf('import("dep")'),
      'node_modules/dep/package.json': '{"exports": {"module-sync": "./a.mjs"}}',
      'node_modules/dep/a.mjs': '',
    },
  ],
  [
    'import takes no folder',
    'ERR_UNSUPPORTED_DIR_IMPORT\n',
    { 'app.js': codeOf('import("./a")'), 'a/index.js': '' },
  ],
  [
    "a browser's import is as lax as a bundler's",
    'loaded\n',
    { 'app.js': codeOf('import("./a")'), 'a/index.js': '' },
    ['run'],
  ],
  [
    'import of JSON needs its attribute',
    'ERR_IMPORT_ATTRIBUTE_MISSING\n',
    { 'app.js': codeOf('import("./a.json")'), 'a.json': '1' },
  ],
  [
    'import of JSON has a default',
    '1 1\n',
    {
      'app.mjs':
        'import a from "./a.json" with { type: "json" }; console.log(a, (await import("./a.json", { with: { type: "json" } })).default)',
      'a.json': '1',
    },
  ],
  [
    'a hidden path is not exported',
    'ERR_PACKAGE_PATH_NOT_EXPORTED\n',
    {
      'app.js': codeOf('import("dep/a.js")'),
      'node_modules/dep/package.json': '{"exports": "./a.js"}',
      'node_modules/dep/a.js': '',
    },
  ],
  [
    'a builtin that is not modelled can be imported',
    'function function\n',
    {
      'app.mjs':
        'import { Readable } from "node:stream"; import * as os from "os"; console.log(typeof Readable, typeof os.cpus)',
    },
  ],
  [
    'a browser fails an optional import',
    'none\nnone\n',
    {
      'app.mjs':
        'try { await import("node:fs") } catch { console.log("none") } import("fs").catch(() => console.log("none"))',
    },
    ['run', '--host', 'browser'],
  ],
]) {
  test(what, needsQuickJs, () => assertPrints(run(files, args), text));
}

// In each, the fault is on line 2 of the last file.
const advice = /--runtime node/;
for (const [code, message, others = {}, host = 'node'] of [
  ['import { title } from "node:process";', /process\.title.*--runtime node/],
  ['import { none } from "node:path";', /no export named 'none'/],
  ['import { none } from "./a.cjs";', /no export named 'none'/, { 'a.cjs': 'exports.a = 1' }],
  ['import { none } from "./a.mjs";', /none/, { 'a.mjs': 'export const a = 1' }],
  ['import none from "./a.mjs";', /default/, { 'a.mjs': 'export const a = 1' }],
  ['import "./a";', /needs 'a\.js' in full/, { 'a.js': '' }],
  ['import "./a.ts";', advice, { 'a.ts': '' }],
  ['await import("./a.ts");', advice, { 'a.ts': '' }],
  ['await import("./a" + ".ts");', advice, { 'a.ts': '' }],
  ['await import("./a.mjs?again");', advice, { 'a.mjs': '' }],
  ['await import("../outside.mjs");', /reads only below.*--runtime node/],
  ['(await import("node:os")).cpus();', /node:os\.cpus.*--runtime node/],
  [
    '(await import("node:module")).createRequire(import.meta.url)("./a.mjs");',
    advice,
    { 'a.mjs': '' },
  ],
  ['describe("a", () => {});', /for a test runner/],
  ['test.each([1])("a", () => {});', /for a test runner/, {}, 'browser'],
  ['import { test } from "vitest";', /for a test runner/],
  ['Promise.resolve([]).then(console.table);', /console\.table/],
  ['process.emit = () => {};', /process\.emit/],
  ['process.env.TZ = "Asia/Tokyo";', /TZ/],
  ['globalThis.navigator = {};', /navigator/],
  [
    '(await import("assert")).deepStrictEqual(new Event("a"), new Event("b"));',
    /comparing one `Event`/,
  ],
  ['structuredClone(setTimeout(() => {}));', /cloning a `Timeout`/],
  ['{ using a = null; }', /`using`.*--runtime node/],
  ['try { new ReadableStream(); } catch {}', /ReadableStream.*--runtime node/],
  ['process.on("multipleResolves", () => {});', advice],
  ['Buffer.from("a").toString("base64url");', advice],
  ['import "node:assert";', /--host node/, {}, 'browser'],
  ['await import("assert");', /--host node/, {}, 'browser'],
  ['localStorage.getItem("a");', /localStorage\.getItem.*everyOrder/, {}, 'browser'],
  ['onresize = () => {};', /onresize/, {}, 'browser'],
]) {
  test(`refused at its line: ${code}`, needsQuickJs, () => {
    const files = { 'app.mjs': 'import "./inner.mjs";', ...others, 'inner.mjs': `\n${code}` };
    for (const command of ['run', 'check']) {
      const { status, stdout, stderr } = run(files, [command, '--host', host]);
      assert.match(stdout + stderr, /^inner\.mjs:2:\d+: error: /m);
      assert.match(stdout + stderr, message);
      assert.equal(status, 2);
    }
  });
}

for (const [status, code] of [
  [0, 'assert.rejects(async () => { await new Promise(setImmediate); assert(false); })'],
  [0, 'assert.rejects(Promise.any([(async () => assert(false))()]))'],
  [0, 'assert.throws(() => assert(false))'],
  [1, 'try { assert(false); } catch {}'],
  [1, 'assert.rejects(async () => assert(false), TypeError).catch(() => {})'],
  [1, 'assert.rejects(async () => assert(false)); try { assert(false); } catch {}'],
  [1, 'assert.rejects(async () => { try { assert(false); } catch {} throw new Error(); })'],
  [1, 'console.assert(false); assert.rejects(async () => assert(false))'],
]) {
  test(`check exits with ${status}: ${code}`, needsQuickJs, () => {
    const result = run({ 'app.js': `const assert = require("assert"); ${code}` }, ['check']);
    assert.equal(result.status, status, result.stdout + result.stderr);
  });
}
