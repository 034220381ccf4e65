// Holds man/evl.5 to the tables that the compiler reads.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const read = (name) => fs.readFileSync(path.join(__dirname, '..', name), 'utf8');
const page = read('man/evl.5');
const [builtins, properties] = read('src/guest/evl/lang/builtins.h').split('#define EV_PROPERTIES');

test('the reference has an entry for each builtin, under its hosts', () => {
  const headings = { ALL: 'On every host', NODE: 'On Node', BROWSER: 'In a browser' };
  const rows = [...builtins.matchAll(/^ *X\(.*EV_ON_(\w+), *"[^"]*", *"(.*)"\)/gm)];
  assert.ok(rows.length > 40, 'the builtins were not found');
  for (const [, hosts, usage] of rows) {
    const section = page.split(`.Ss ${headings[hosts]}\n`)[1].split(/^\.S[sh] /m)[0];
    assert.ok(section.includes(`\n.It Li ${usage}\n`), usage);
  }
});

test('the reference names each property', () => {
  const rows = [...properties.matchAll(/^ *X\(\w+, *"(\w+)"/gm)];
  assert.ok(rows.length > 0, 'the properties were not found');
  for (const [, name] of rows) assert.match(page, new RegExp(`Li \\w*\\.${name}\\b`));
});

test('the reference states each limit of the compiler', () => {
  const limits = [
    ...(read('src/guest/evl/lang/front.h') + read('src/guest/evl/lang/ast.h')).matchAll(
      /EV_MAX_\w+ = (\d+)/g,
    ),
  ];
  assert.ok(limits.length > 0, 'the limits were not found');
  for (const [row, limit] of limits) {
    assert.ok(page.includes(` Ta ${Number(limit).toLocaleString('en-US')}\n`), row);
  }
});
