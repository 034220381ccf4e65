// Holds the man pages to the tables that the program reads.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { claims, commands, directives, hosts, options, read } = require('../harness/tables');

const page = read('man/evl.5');
const usage = read('man/evsim.1');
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

const section = (text, name) => text.split(`.Sh ${name}\n`)[1].split(/^\.Sh /m)[0];

for (const [kind, names, text, pattern] of [
  ['directive', directives, page, (name) => `^\\.It Ic ${name}\\b|^\\.Ic ${name}\\n\\.Op`],
  ['claim', claims, section(page, 'EXPECTATIONS'), (name) => `^\\.(It Li|Op Ic.*) ${name}\\b`],
  ['host, in evl(5)', hosts, section(page, 'DIRECTIVES'), (name) => `^\\.Li .*\\b${name}\\b`],
  ['host, in evsim(1)', hosts, section(usage, 'OPTIONS'), (name) => `Cm .*\\b${name}\\b`],
  ['command', commands, section(usage, 'COMMANDS'), (name) => `^\\.It Cm ${name}\\b`],
  ['option', options, section(usage, 'OPTIONS'), (name) => `^\\.It Fl (. , )?-${name}\\b`],
]) {
  test(`the reference has each ${kind}`, () => {
    assert.deepEqual(
      names.filter((name) => !new RegExp(pattern(name), 'm').test(text)),
      [],
    );
  });
}
