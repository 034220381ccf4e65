// Only what is known to be right is offered. Each member of the real Node 24, and of Chromium for the
// classes that evsim has, is refused by name, or else is there and held against the real one: by a probe
// of tests/surface/probes, or by a script of tests/scenarios.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { findBrowser, launch } = require('../../tools/browser');
const { installNode } = require('../../tools/conform/nodes');
const { isScript, observations } = require('../../tools/conform/records');
const { askChromium, askNode } = require('../../tools/surface/ask');
const { needsPackage, needsQuickJs, root } = require('../harness/evsim');
const { comparedNodes } = require('../harness/nodes');
const { disagreements, inPage, onNode, probesFor, programOf } = require('../surface/compare');
const { LANGUAGE, survey } = require('../surface/survey');

const filesIn = (folder) =>
  fs
    .readdirSync(path.join(root, folder))
    .filter(isScript)
    .map((name) => path.join(root, folder, name));

/** The scripts whose output on that host is compared with a real runtime's. */
function comparedScripts(host) {
  const isSeen = (file) =>
    observations(file).some(({ hosts }) =>
      hosts.some((it) => it.startsWith('node') === (host === 'node')),
    );
  const files = [
    ...filesIn('tests/scenarios/js').filter(isSeen),
    ...(host === 'node' ? [...filesIn('tests/scenarios/parity'), ...filesIn('tests/files')] : []),
  ];
  return files.map((file) => fs.readFileSync(file, 'utf8'));
}

/** Runs the probes, and returns for each file its text and what it printed. */
async function probe(t, host, family, runReal, settings) {
  const texts = [];
  for (const name of probesFor(family).filter((name) => !settings?.unsettled?.includes(name))) {
    const real = await runReal(programOf(name));
    const found = await disagreements(['--host', host], programOf(name), real, settings);
    await t.test(name, () => assert.deepEqual(found, []));
    texts.push(programOf(name) + real.join('\n'));
  }
  return texts;
}

async function walk(t, host, real, texts) {
  const states = Object.entries(survey(host, real)).map(([member, state]) => {
    const [owner, name] = member.split(' ');
    return { member, state, owner, name, type: real[owner][name] };
  });
  const offered = states.filter(({ state }) => state !== 'missing' && state !== 'withheld');
  const those = (list) => list.map(({ member }) => member);
  t.diagnostic(`${states.length} members, ${offered.length} offered`);

  await t.test('each member is there, or refused by name', () => {
    assert.ok(states.length > 1000);
    assert.deepEqual(those(states.filter(({ state }) => state === 'missing')), []);
  });
  await t.test('what is there has the real type', () => {
    const fits = ({ state, type }) =>
      [state, type].includes('any') || state === type.replace('null', 'object');
    assert.deepEqual(those(offered.filter((it) => !fits(it))), []);
  });
  await t.test('what is there is held against the real one', () => {
    const sources = [...texts, ...comparedScripts(host)].map(
      (text) => new Set(text.match(/[\w$]+/g)),
    );
    const isChecked = ({ owner, name }) =>
      name.startsWith('@@') ||
      // A page cannot read what its console shows. The same code is probed on Node.
      (owner === 'console' && host !== 'node') ||
      LANGUAGE.has(owner === 'globalThis' ? name : owner.split('.')[0]) ||
      // The probes of fs name each call once for its three forms.
      sources.some(
        (words) => words.has(name) || (owner === 'node:fs' && words.has(name.replace(/Sync$/, ''))),
      );
    assert.deepEqual(those(offered.filter((it) => !isChecked(it))), []);
  });
}

test('Node 24', needsQuickJs, async (t) => {
  const binary = await installNode('node24');
  const texts = await probe(t, 'node', 'node', (program) => onNode(binary, program));
  await walk(t, 'node', await askNode(binary), texts);
});

// The host `node` follows Node 24, so there is none to hold against Node 22.
for (const { major } of comparedNodes().filter(({ major }) => major === 20 || major === 26)) {
  test(`Node ${major}`, needsQuickJs, async (t) => {
    const binary = await installNode(`node${major}`);
    const runReal = (program) => onNode(binary, program);
    // The wording of errors and the escaping of file URLs changed between releases of Node 20.
    const unsettled = major === 20 ? ['node-errors.js', 'node-path.js'] : [];
    await probe(t, `node${major}`, 'node', runReal, { mayRefuse: true, unsettled });
  });
}

const lacksChromium = !findBrowser('chromium') && 'chromium is not installed; run ./dev setup';

test(
  'Chromium',
  { skip: needsQuickJs.skip || needsPackage('puppeteer-core').skip || lacksChromium },
  async (t) => {
    const browser = await launch('chromium');
    t.after(() => browser.close());
    const page = await browser.newPage();
    const texts = await probe(t, 'chromium', 'browser', (program) => inPage(page, program));
    await walk(t, 'chromium', await askChromium(browser), texts);
  },
);
