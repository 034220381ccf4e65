// The playground's tests that it loses nothing, and misleads nobody.
/* global window, localStorage, location */
'use strict';
const assert = require('node:assert/strict');
const released = require('../released/4929efb/playground.json');
const { driverOf } = require('./driver');

const keeping = {
  async 'released links and saved text open whole'(it, _, { home }) {
    for (const { hash, code, output, tab, step } of released.links) {
      await it.open(Object.fromEntries(new URLSearchParams(hash.slice(1))));
      assert.deepEqual([await it.code(), await it.text('#output')], [code, output]);
      assert.equal(
        await it.page.$eval('nav [aria-pressed=true]', ({ dataset }) => dataset.tab),
        tab,
      );
      assert.match(await it.viewed('#count'), new RegExp(`^Step ${step} of`));
    }
    const saved = released.storage.localStorage['evsim-playground-draft'];
    await it.page.evaluate((text) => {
      localStorage.clear();
      localStorage.setItem('evsim-playground-draft', text);
    }, saved);
    await it.go(home);
    assert.equal(await it.code(), saved);
  },

  async 'neither an edited lesson nor another tab takes the place of a text'(it, _, { home }) {
    await it.page.evaluate(() => localStorage.clear());
    await it.open({ code: '# mine' });
    await it.typeAtEnd('!');
    await it.select('#lesson', 'Puzzle');
    await it.typeAtEnd('#');
    await it.select('#lesson', 'Your own scenario');
    assert.equal(await it.code(), '# mine!');

    const other = driverOf(await it.page.browser().newPage());
    await other.page.setViewport(it.page.viewport());
    await other.go(home);
    await other.typeAtEnd(' there');
    await other.page.close();
    await it.page.bringToFront();
    await it.page.waitForFunction(() => JSON.stringify(localStorage).includes('mine! there'));
    await it.typeAtEnd(' here');
    await it.go(home);
    const offered = await it.texts('#lesson optgroup:last-child option');
    assert.deepEqual(offered.slice(0, 3), [
      'Your own scenario',
      'Earlier: # mine! there',
      'Puzzle, edited',
    ]);
    assert.equal(await it.code(), '# mine! here');
  },

  async 'Why follows the run that is shown, and a link keeps its question'(it) {
    const code =
      'host browser, node\nlog "a"; log "b"\nsetTimeout(0) { log "c" }\nexpect on node never "c"';
    await it.open({ code, tab: 'why' });
    await it.select('#first', 'a');
    await it.page.waitForFunction(() => location.hash.includes('first=a'));
    await it.go(await it.page.evaluate(() => location.href));
    await it.settle();
    assert.equal(await it.page.$eval('#first', ({ value }) => value), 'a');
    await it.open({
      code: 'host node, browser\nsetTimeout(0) { log "at ${now()}"; log "b" }\nexpect on browser never "b"',
      tab: 'check',
    });
    await it.click('#verdicts button');
    assert.equal(await it.text('#first option'), '“at 0”|“b”');
    await it.page.evaluate(() => window.history.back());
    await it.page.waitForSelector('[data-tab=check][aria-pressed=true]');
  },

  async 'an error leaves nothing to copy, and a misspelt claim no tick'(it) {
    await it.open({ code: 'log "done"\nexpect never "dne"' });
    assert.equal(await it.text('[data-tab=check] .badge'), '?');
    assert.match(await it.text('#verdicts'), /^Warning Line 2: no log .* can print "dne"/);
    await it.typeAtEnd('\n)');
    await it.settle();
    assert.equal(await it.text('#exported'), '');
    assert.ok(await it.page.$eval('#copy-export', ({ disabled }) => disabled));
  },

  async 'Enter takes no completion that was not picked'(it) {
    await it.open({ code: 'let ' });
    await it.typeAtEnd('cancel');
    await it.page.waitForSelector('.cm-tooltip-autocomplete');
    await new Promise((resolve) => setTimeout(resolve, 150));
    await it.page.keyboard.press('Enter');
    assert.equal(await it.code(), 'let cancel\n');
  },

  async 'advice is a button, and the language has its reference'(it) {
    await it.open({ code: 'fetch().then({ log "ok" }, { log "failed" })', tab: 'outcomes' });
    assert.doesNotMatch(await it.text('#assumes'), /--/);
    await it.click('#assumes ::-p-text(Let one request fail)');
    assert.match(await it.text('#outcome-summary'), /^2 outcomes/);
    await it.click('#open-reference');
    assert.match(
      await it.text('#reference-text'),
      /Builtins.*setTimeout.*Directives.*element name \[in parent\]/,
    );
    await it.page.keyboard.press('Escape');
  },
};

module.exports = { keeping };
