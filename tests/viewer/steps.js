// What the viewer shows and says at a step.
/* global document, window, KeyboardEvent */
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { AWKWARD, awkward, testPage, trace } = require('./pages');
const { fileWith, folderWith, needsQuickJs, scenariosIn } = require('../harness/evsim');

const MARKED = '.line[aria-current]';

testPage(
  'the queues follow the puzzle, forward and back',
  trace('puzzle.evl'),
  async ({ page, text, stepTo }) => {
    const state = () =>
      Promise.all(
        ['[data-queue=microtasks] .chip', '[data-queue=timers] .chip', '#console button'].map(text),
      );
    await stepTo(/Prints “4”/);
    assert.deepEqual(await state(), ['then line 4', 'setTimeout line 3', '1|4']);
    assert.equal(await text('.line[aria-current]'), 'log 4');
    await stepTo(/Prints “3”/);
    assert.deepEqual(await state(), ['', 'setTimeout line 3', '1|4|3']);
    assert.equal(await text('#stack .chip'), 'then callback line 4');
    assert.match(await text('#why'), /every microtask runs before/);
    await stepTo(/Prints “2”/);
    assert.deepEqual(await state(), ['', '', '1|4|3|2']);
    await page.click('#back');
    assert.deepEqual(await state(), ['', '', '1|4|3']);
    await page.keyboard.press('Home');
    assert.deepEqual(await state(), ['', '', '']);
  },
);

testPage(
  'a printed line leads to its causes, and a reload keeps them, the step and the theme',
  trace('puzzle.evl'),
  async ({ page, text }) => {
    await page.keyboard.press('End');
    await page.click('#console li:nth-child(3) button');
    assert.match(await text('#causes button'), /“3”.*\|.*then.*\|.*then.*\|.*main script/);
    const causes = await text('#causes button');
    await page.click('#theme');
    await page.reload();
    assert.equal(await text('#what'), 'Prints “3”.');
    assert.equal(await text('#causes button'), causes);
    assert.equal(await text('.dark #theme[aria-pressed=true]'), 'Dark');
  },
);

testPage('it plays to the end, and follows a drag', trace('puzzle.evl'), async ({ page, text }) => {
  await page.select('#speed', '120');
  await page.click('#play');
  await page.waitForFunction(
    () => document.getElementById('count').textContent === 'Step 13 of 13',
  );
  const { x, y, width, height } = await (await page.$('#timeline')).boundingBox();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 1, y + height / 2);
  await page.mouse.up();
  assert.equal(await text('#count'), 'Step 1 of 13');
});

testPage(
  "Node's phase is marked",
  trace('3-node/3-immediate-first-inside-io.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/Prints “immediate”/);
    assert.equal(await text('#phases [aria-current=step]'), 'check');
    await stepTo(/Prints “timeout”/);
    assert.equal(await text('#phases [aria-current=step]'), 'timers');
    assert.match(await text('#timeline text.late'), /19 ms late/);
  },
);

testPage(
  'a message that never shows is plain to see',
  trace('7-busy-message/1-never-paints.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/“Exporting”/);
    assert.equal(await text('#page td'), 'Exportingnever painted|');
    assert.match(await text('#timeline text.long'), /400 ms/);
  },
);

testPage(
  'a starved run has its start and its diagnosis',
  trace('6-frozen-pages/3-microtask-starvation.evl', '--max-steps', '5000'),
  async ({ page, text }) => {
    await page.keyboard.press('End');
    assert.match(await text('#cut'), /Only the start/);
    assert.match(await text('#diagnosis'), /keeps queuing itself/);
    assert.match(await text('#outside'), /click on agree/);
  },
);

testPage(
  'JavaScript is shown as its source',
  trace('9-javascript/3-lost-update.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/Prints “balance 130”/);
    assert.match(await text('.line[aria-current]'), /console\.log\('balance', balance\)/);
  },
  needsQuickJs,
);

testPage("a scenario's text stays text in the viewer", trace(awkward), async ({ page, texts }) => {
  await page.keyboard.press('End');
  const shown = await texts('#console button');
  assert.deepEqual(shown.slice(0, 2), AWKWARD.slice(0, 2));
  assert.equal(shown.length, AWKWARD.length);
  assert.equal(await page.evaluate(() => document.querySelector('img') ?? window.hit), undefined);
});

/** In the page: goes to the end and back by keys, and tells what each step showed. */
function walkBothWays() {
  const read = (selector) => document.querySelector(selector)?.textContent;
  const walk = (key) =>
    Array.from({ length: Number(document.getElementById('slider').max) }, () => {
      const line = document.querySelector('.line[aria-current]')?.dataset.line;
      const shown = {
        place: `${read('#source-name')}:${line}`,
        ms: Number(read('#clock').replace(/[^\d.]/g, '')),
      };
      window.dispatchEvent(new KeyboardEvent('keydown', { key }));
      return shown;
    });
  return [walk('ArrowRight'), walk('ArrowLeft').reverse()];
}

testPage(
  'in every example a step has one place in both directions, and the clock never runs back',
  trace('puzzle.evl'),
  async ({ page, open }) => {
    const files = scenariosIn('examples');
    assert.ok(files.length > 30);
    for (const file of files) {
      await open(trace(() => file, '--max-steps', '5000')());
      const [forward, backward] = await page.evaluate(walkBothWays);
      assert.ok(forward.length > 3, file);
      assert.deepEqual(backward, forward, file);
      const times = forward.map(({ ms }) => ms);
      assert.deepEqual(
        times,
        [...times].sort((a, b) => a - b),
        file,
      );
    }
  },
  needsQuickJs,
);

testPage(
  'a link shows the file that stepping does',
  trace('9-javascript/1-stale-search.evl'),
  async ({ page, open, text }) => {
    const [forward] = await page.evaluate(walkBothWays);
    for (const step of [2, 3, 29, 30]) {
      await open(trace('9-javascript/1-stale-search.evl')(), `#step=${step}`);
      assert.equal(await text('#source-name'), forward[step - 1].place.split(':')[0]);
    }
  },
  needsQuickJs,
);

const twoIndexes = () =>
  path.join(
    folderWith({
      'index.js':
        "const load = require('./lib');\nasync function main() {\n  await load();\n}\nmain();",
      'lib/index.js': `function check() {
  console.log('checking');
  throw new Error('boom');
}
module.exports = () => new Promise((resolve) => setTimeout(resolve)).then(() => check());`,
    }),
    'index.js',
  );

testPage(
  "a script's crash is foretold, marked in its own file, and has causes",
  trace(twoIndexes, '--host', 'node'),
  async ({ page, text, stepTo }) => {
    assert.match(await text('#fate-text'), /^This run crashes at lib\/index.js line 3, .*boom/);
    await stepTo(/Prints “checking”/);
    assert.match(await text('#stack .chip'), /^check lib\/index.js line 5\|then callback/);
    await page.click('#go-to-fate');
    assert.equal(await text('#source-name'), 'lib/index.js');
    assert.match(await text(MARKED), /throw new Error/);
    await page.click('#console .threw');
    assert.match(
      await text('#causes button'),
      /rejected at .*index.js line 3.*in main after await.*rejected at lib\/index.js line 3.*a call of main.*main script/,
    );
  },
  needsQuickJs,
);

testPage(
  'an async function is marked where it returns, and process.exit is named as the end',
  trace(() =>
    fileWith(
      'a.evl',
      'async function f() {\n  await 1\n  return 2\n}\nsetTimeout(9) { log 1 }\nf().then { exit(0) }\nhost node',
    ),
  ),
  async ({ page, text, stepTo }) => {
    await stepTo(/A promise settles/);
    assert.equal(await text(MARKED), '  return 2');
    await stepTo(/returns at line 3/);
    assert.equal(await text(MARKED), '  return 2');
    await page.keyboard.press('End');
    assert.match(await text('#why'), /^process.exit ends the process/);
    assert.match(await text(MARKED), /exit\(0\)/);
  },
);

testPage(
  'a cut run says that output is missing',
  trace(
    () => fileWith('a.evl', 'function f() { log "again"; queueMicrotask(f) }\nf()'),
    '--max-steps',
    '5000',
  ),
  async ({ page, text }) => {
    assert.match(await text('#cut'), /Output is missing: the last 4,9\d\d of/);
    await page.keyboard.press('End');
    assert.match(await text('#console li:last-child'), /later lines are missing/);
  },
);

testPage(
  "a worker's reply is not ready before it is sent",
  trace('8-staying-responsive/5-worker-keeps-main-thread-free.evl'),
  async ({ text, stepTo }) => {
    await stepTo(/Prints “timer is on time”/);
    assert.equal(await text('[data-queue=messages] .chip'), '');
    assert.equal(await text('#lanes'), '2 threads');
  },
);

testPage(
  'lanes that are not drawn are owned up to',
  trace(() => {
    const chain =
      'function next(n) {\n  let w = Worker { parent => log 1 }\n  setTimeout(200) { w.terminate(); if (n > 1) { next(n - 1) } }\n}';
    return fileWith('a.evl', `${chain}\nnext(70)`);
  }),
  async ({ text }) =>
    assert.equal(await text('#lanes'), '71 threads, of which the last 7 are not drawn'),
);

testPage(
  'a failed request and a choice are shown as those',
  trace(() =>
    path.join(
      folderWith({
        'a.evl': 'script "a.cjs"\nnetwork "/a" fails',
        'a.cjs': "fetch(require('evsim').choose('/a', '/b')).catch(() => console.log('lost'));",
      }),
      'a.evl',
    ),
  ),
  async ({ page, text, stepTo }) => {
    await stepTo(/Calls choose.*gives its first value/);
    await stepTo(/starts a request/);
    assert.match(await text('.chip.fails'), /^fetch .*\(fails\)/);
    await page.keyboard.press('ArrowRight');
    await stepTo(/fetch .*\(fails\).* starts\./);
    assert.match(await text('#why'), /request has failed/);
  },
  needsQuickJs,
);
