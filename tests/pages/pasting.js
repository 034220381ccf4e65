// The playground's tests of pasted JavaScript. EVSIM_PUZZLES=all tries every puzzle, and not a few.
/* global document, localStorage, indexedDB */
'use strict';
const assert = require('node:assert/strict');
const http = require('node:http');
const { puzzles } = require('../realm/puzzles');

const FEW = /bubble|unhandled|handled-late|print-promise|tla|yield-star/;
const valueOf = (it, selector) => it.page.$eval(selector, ({ value }) => value);

/** Each way to the network or to storage, as a script would try it. */
const triesAt = (address) =>
  [
    `fetch('${address}')`,
    `const x = new XMLHttpRequest(); x.open('GET', '${address}', false); x.send()`,
    `new WebSocket('${address.replace('http', 'ws')}')`,
    `new EventSource('${address}')`,
    `importScripts('${address}')`,
    `import('${address}')`,
    `new Worker('${address}')`,
    `indexedDB.open('evsim')`,
    `new BroadcastChannel('evsim').postMessage(1)`,
    `localStorage.clear()`,
  ].map((line) => `(() => { ${line} })()`);

const inEachBrowser = {
  async 'puzzles print what the real runtime did'(it) {
    for (const { name, code, scenario, output } of puzzles) {
      if (process.env.EVSIM_PUZZLES !== 'all' && !FEW.test(name)) continue;
      // Only its name says that this one is a module.
      await it.open({ code, scenario, ...(name === 'node-esm-tick.mjs' && { lang: 'mjs' }) });
      assert.equal(await it.text('#output'), output, name);
      assert.equal(await valueOf(it, '#lang'), name.split('.')[1]);
      assert.match(await it.viewed('#count'), /^Step 1 of/);
    }
  },

  async 'code from a link reaches no network, storage or part of the page'(it, t, { html, name }) {
    const asked = [];
    const server = http.createServer((request, reply) => {
      asked.push(request.url);
      reply.setHeader('content-type', 'text/html').end(html);
    });
    server.on('upgrade', (request, socket) => (asked.push(request.url), socket.destroy()));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.after(() => server.close().closeAllConnections());
    const origin = `http://127.0.0.1:${server.address().port}`;
    const tries = triesAt(`${origin}/leak`);
    // Our Chromium is given no server, by name or by number, so there the policy must say that it acted.
    if (name === 'firefox') await it.go(`${origin}/page`);
    await it.page.evaluate(() => localStorage.setItem('secret', 'kept'));
    for (const code of tries) {
      await it.open({ code, lang: 'js' });
      if (!code.includes('fetch'))
        assert.match(await it.text('#problems'), /is not (modelled|defined)/, code);
    }
    // The same in a bare worker of that kind, as if a script had got hold of the real functions.
    const results = await it.page.evaluate(
      (lines) =>
        new Promise((resolve) => {
          const program = `(async () => {
            const ends = [];
            const blocked = new Promise((resolve) => addEventListener('securitypolicyviolation', resolve));
            for (const line of ${JSON.stringify(lines)})
              ends.push(await (async () => eval(line))().then(() => 'done', () => 'failed'));
            if (navigator.userAgent.includes('Chrome')) await blocked;
            postMessage([self.origin, ...ends]);
          })()`;
          new document.defaultView.Worker(
            `data:text/javascript,${encodeURIComponent(program)}`,
          ).onmessage = ({ data }) => resolve(data);
        }),
      [
        `fetch('${origin}/leak', { mode: 'no-cors' })`,
        `import('${origin}/leak')`,
        tries[1],
        tries[4],
        tries[7],
        tries[9],
      ],
    );
    assert.deepEqual(results, ['null', ...Array(6).fill('failed')]);
    assert.deepEqual(asked, name === 'firefox' ? ['/page'] : []);
    assert.equal(await it.page.evaluate(() => localStorage.getItem('secret')), 'kept');
    assert.deepEqual(await it.page.evaluate(() => indexedDB.databases()), []);
  },
};

const pasting = {
  async 'pasted text says its language, and every view works'(it) {
    await it.open({ code: '' });
    await it.page.focus('.cm-content');
    await it.page.keyboard.sendCharacter(
      'async function f() { return Promise.resolve() }\nf().then(() => console.log("slow"));\n' +
        'Promise.resolve().then(() => console.log("quick"));\nconsole.assert(Math.abs(-1) === 2);',
    );
    await it.until('#output', 'quick\nslow');
    await it.settle();
    assert.equal(await valueOf(it, '#lang'), 'js');
    await it.page.waitForFunction(() => document.location.hash.includes('lang=js'));
    assert.match(await it.text('#outcome-summary'), /^1 outcome on browser, with 1 failure/);
    assert.match(await it.text('#verdicts'), /Fails.*Line 4/);
    assert.match(await it.text('#answer'), /"slow" takes 3 ticks:\s+2 +returning a promise/);
    await it.page.focus('[data-tab=steps]');
    for (let step = 0; step < 20 && !(await it.text('.lit')).includes('assert'); step++)
      await it.page.keyboard.press('ArrowRight');
    assert.match(await it.viewed('#queues'), /resolve.*then/);
    await it.select('#lang', 'evl');
    await it.typeAtEnd(' ');
    await it.settle();
    assert.equal(await valueOf(it, '#lang'), 'evl');
  },

  async 'an element is there when it is asked for, and takes a click'(it) {
    const code = `const $ = (id) => document.getElementById(id);
      $('my-button').addEventListener('click', () => queueMicrotask(() => console.log('micro')));
      $('my-button').addEventListener('click', () => console.log('second'));`;
    await it.open({ code });
    assert.equal(await it.text('#clicks button'), 'Click #my-button');
    await it.click('#clicks button');
    assert.equal(await it.text('#output'), 'micro\nsecond\n');
    await it.open({ code, scenario: 'at 5ms click "my-button"\nexpect "second" before "micro"' });
    assert.match(await it.text('#check-summary'), /^1 claim failed/);
  },

  async 'what cannot be done is marked at its line'(it) {
    await it.open({ code: 'console.log(1);\nlet a = ' });
    await it.typeAtEnd(';');
    await it.settle();
    assert.equal(await it.text('.cm-lintRange-error'), ';');
    for (const line of ['import a from "lodash"', 'require("lodash")']) {
      await it.open({ code: `console.log(1);\n${line}` });
      assert.match(await it.text('#problems'), /^Line 2 a package cannot be loaded/);
    }
    await it.open({ code: 'console.log(1);\nwhile (true) {}' });
    assert.match(await it.text('#problems'), /^Line 2 .*starved.*Allow ten times the steps/);
  },

  async 'a script that no step counts can be stopped'(it) {
    await it.follow({
      code: 'console.log(/(a*)*b/.test("a".repeat(60)), Array(2 ** 32 - 1).includes(1, 0n < 1))',
    });
    await it.until('#go', 'Stop');
    await it.click('#go');
    await it.select('#lesson', 'Puzzle');
    assert.equal(await it.text('#output'), '1\n4\n3\n2\n');
  },

  async 'no run sees what an earlier one left'(it) {
    const code =
      'console.log(typeof left, [].left, Object.isFrozen(Map)); left = Array.prototype.left = 1;';
    for (const more of ['', 'Object.freeze(Map)', '']) {
      await it.open({ code: code + more });
      assert.equal(await it.text('#output'), 'undefined undefined false\n');
    }
  },

  async "a script that forges the steps' page gets none of its own shown"(it, _, { home }) {
    await it.go(home);
    await it.page.evaluate(() => {
      const { prototype } = document.defaultView.MessageEvent;
      const real = Object.getOwnPropertyDescriptor(prototype, 'data').get;
      const forged = '<script>top.document.title = "reached"</script>';
      Object.defineProperty(prototype, 'data', {
        get() {
          const data = real.call(this);
          return data.out?.includes('script.js') ? { ...data, out: data.out + forged } : data;
        },
      });
    });
    await it.open({ code: 'console.log(1)' });
    assert.match(await it.viewed('#count'), /^Step 1 of/);
    assert.notEqual(await it.page.title(), 'reached');
    await it.go(home);
  },

  async 'a lesson can be seen in JavaScript, and the next one is too'(it) {
    await it.select('#lesson', 'Puzzle');
    await it.click('#twin');
    assert.match(await it.code(), /console\.log\(1\)/);
    assert.equal(await it.text('[data-tab=check] .badge'), '✓');
    await it.click('#later');
    assert.equal(await valueOf(it, '#lang'), 'js');
    await it.click('#twin');
    assert.equal(await valueOf(it, '#lang'), 'evl');
  },
};

module.exports = { inEachBrowser, pasting };
