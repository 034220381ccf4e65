// The report for a CI service. An unexplored test has passed, and its reason is its output.
'use strict';
const { detailsOf, isBad } = require('./text.js');

/** @typedef {import('../ledger.js').Verdict} Verdict */

/** XML has no way to write most control characters, or half a surrogate pair. @param {unknown} text */
const escaped = (text) =>
  String(text)
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** @type {(name: string, attributes: object, content?: string) => string} */
function element(name, attributes, content = '') {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  return `<${name}${pairs.join('')}${content === '' ? '/>' : `>${content}</${name}>`}`;
}

/** @param {Verdict} test */
function contentOf(test) {
  const { verdict, error = '', reason } = test;
  if (isBad(test))
    return element(
      'failure',
      { type: verdict, message: error.split('\n')[0] },
      escaped(detailsOf(test)),
    );
  if (verdict === 'skipped') return element('skipped', {});
  return element('system-out', {}, escaped(reason ? `${verdict}: ${reason}` : verdict));
}

/** @type {(tests: Verdict[], stop: string | undefined) => string} */
function junitReport(tests, stop) {
  const cases = tests.map((test) => {
    const name = `${test.project ? `[${test.project}] ` : ''}${test.name}`;
    return element('testcase', { classname: test.file, name }, contentOf(test));
  });
  if (stop)
    cases.push(
      element('testcase', { classname: '', name: 'the rest' }, element('error', { message: stop })),
    );
  const counts = {
    tests: cases.length,
    failures: tests.filter(isBad).length,
    errors: stop ? 1 : 0,
    skipped: tests.filter(({ verdict }) => verdict === 'skipped').length,
  };
  const suite = element(
    'testsuite',
    { name: 'evsim test', ...counts },
    `\n${cases.map((line) => `  ${line}\n`).join('')}`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', counts, `\n${suite}\n`)}\n`;
}

module.exports = { junitReport };
