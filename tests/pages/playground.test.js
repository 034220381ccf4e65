// The playground, in real Chromium and Firefox.
/* global document, window, location */
'use strict';
const { BROWSERS, findBrowser, goOffline, launch } = require('../../tools/browser');
const { needsPlayground, npmCommand } = require('../harness/wasm');

// The toolchain may have to be fetched, which takes the network.
const missing = needsPlayground().skip;
goOffline();

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const http = require('node:http');
const { after, before, describe, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { fileWith, needsPackage, printed, scenariosIn } = require('../harness/evsim');
const { driverOf } = require('./driver');
const { keeping } = require('./keeping');
const { inEachBrowser, pasting } = require('./pasting');

const RACE = `host node
setTimeout(0) { log "timeout" }
setImmediate { log "immediate" }
expect "timeout" before "immediate"
expect sometimes "immediate"
`;
const fetches = (count) => `for (i of [${[...Array(count).keys()]}]) { fetch().then { log i } }\n`;

const html = missing || execFileSync(npmCommand, ['playground'], { maxBuffer: 1 << 24 });
const home = missing || pathToFileURL(fileWith('playground.html', html)).href;

const tests = {
  async 'it opens on the puzzle, and the arrow keys step through the editor'(it) {
    await it.settle();
    assert.equal(await it.text('#output'), '1\n4\n3\n2\n');
    const lit = [];
    for (let step = 0; step < 15; step++) {
      await it.page.keyboard.press('ArrowRight');
      if (/^Prints/.test(await it.viewed('#what'))) lit.push(await it.text('.lit'));
    }
    assert.deepEqual(lit, [
      'log 1',
      'log 4',
      'Promise.resolve().then { log 3 }',
      'setTimeout(0) { log 2 }',
    ]);
  },

  async 'the language is coloured'(it) {
    await it.open({
      code: 'host node\nlet host = "a ${now()} # b" # c\nsetTimeout(5ms) { log host }',
    });
    assert.equal(await it.text('.keyword'), 'host|node|let|log');
    assert.equal(await it.text('.builtin'), 'now|setTimeout');
    assert.equal(await it.text('.string'), '"a | # b"');
    assert.equal(await it.text('.number, .comment'), '# c|5ms');
  },

  async 'an error is marked as it is typed, and goes when it is mended'(it) {
    await it.open({ code: 'log "😀漢"; ' });
    await it.typeAtEnd('slep');
    await it.settle();
    assert.equal(await it.text('.cm-lintRange-error'), 'slep');
    assert.match(await it.text('#problems'), /^Line 1 .*slep/);
    assert.match(await it.text('#stale'), /has an error/);
    assert.equal(await it.text('nav .badge'), '!||');
    await it.page.keyboard.press('Backspace');
    await it.typeAtEnd('ep(1)');
    await it.settle();
    assert.equal(await it.text('.cm-lintRange-error, #stale, #problems'), '|');
  },

  async 'JavaScript that is said to be .evl gets its hints'(it) {
    await it.open({ code: 'setTimeout(() => console.log("a"), 0)', lang: 'evl' });
    assert.equal(await it.text('.cm-lintRange-error'), '=>');
    assert.match(await it.text('#problems'), /is JavaScript.*write a callback as a block/);
  },

  async 'a link holds the scenario, the host, the outcome and the step'(it) {
    await it.open({ code: RACE });
    await it.select('#host', 'node18');
    await it.click('[data-tab=outcomes]');
    assert.match(await it.text('#outcome-summary'), /^2 outcomes on node18\. The list is complete/);
    assert.match(await it.text('#outcome-list li:last-child'), /because no millisecond passed/);
    await it.click('[aria-label="Step through outcome 2"]');
    for (let step = 0; step < 5; step++) await it.page.keyboard.press('ArrowRight');
    await it.page.waitForFunction(() => location.hash.includes('step=6'));
    const what = await it.viewed('#what');

    await it.go(await it.page.evaluate(() => location.href));
    await it.settle();
    assert.equal(await it.code(), RACE);
    assert.equal(await it.page.$eval('#host', ({ value }) => value), 'node18');
    assert.equal(await it.text('#output'), 'immediate\ntimeout\n');
    assert.match(await it.text('#shown-name'), /^Outcome 2 of 2/);
    assert.match(await it.viewed('#count'), /^Step 6 of/);
    assert.equal(await it.viewed('#what'), what);
  },

  async 'a damaged link says what is wrong, and offers a way on'(it) {
    await it.open({ code: RACE, outcome: 'v1-node-000000-s9.9', step: 'x', tab: 'nothing' });
    assert.match(await it.text('#no-steps'), /cannot be shown.*schedule/);
    await it.click('#usual');
    assert.equal(await it.text('#output'), 'timeout\nimmediate\n');
    await it.open({ code: RACE, host: 'deno' });
    assert.match(await it.text('#problems'), /deno/);
    await it.select('#host', '');
    assert.equal(await it.text('#problems'), '');
  },

  async 'every outcome can be reached, failures first'(it) {
    const code = `let seen = ""\n${fetches(5).replace('log i', 'log i; seen += i; assert(seen != "43210")')}`;
    await it.open({ code, tab: 'outcomes' });
    assert.match(await it.text('#outcome-summary'), /^120 outcomes on browser, with 1 failure/);
    assert.equal(await it.text('#outcome-list > :first-child :is(code, mark)'), '4|3|2|1|0');
    await it.click('#more');
    await it.click('#more');
    assert.equal(new Set(await it.texts('#outcome-list .chips')).size, 120);
    await it.page.type('#filter', '3, 1,4 0');
    assert.deepEqual((await it.texts('#outcome-list .chips')).sort(), [
      'prints23140',
      'prints31402',
    ]);
  },

  async 'outcomes differ by what is painted'(it) {
    await it.open({ code: '', tab: 'outcomes' });
    await it.select('#lesson', 'After zero timer');
    const paints = await it.texts('#outcome-list .chips');
    assert.ok(paints.some((row) => row.includes('Exporting')));
    assert.ok(paints.some((row) => !row.includes('Exporting')));
  },

  async 'a verdict that fails leads to its run'(it) {
    await it.open({ code: RACE, tab: 'check' });
    assert.equal(await it.text('#check-summary'), '1 claim failed, 1 claim proved.');
    assert.equal(await it.text('#verdicts .badge'), 'Fails|Holds');
    await it.click('#verdicts button');
    assert.equal(await it.text('#output'), 'immediate\ntimeout\n');
  },

  async 'why and the export are those of the command line'(it) {
    const code = 'log "-a"\nsetTimeout(0) { log "b" }\nqueueMicrotask { log "c" }\n';
    await it.open({ code, tab: 'why' });
    await it.select('#first', '-a');
    assert.equal(await it.text('#answer'), printed(['why', '--', '-', '-a', 'b'], code));
    const exported = printed(['export', '-'], code).replaceAll('<stdin>', 'scenario.evl');
    assert.equal(await it.text('#exported'), exported);
  },

  async 'a huge search can be stopped, and the text stays'(it) {
    await it.follow({ code: fetches(14), tab: 'outcomes' });
    await it.until('#outcome-summary', 'There may be more');
    await it.page.click('#longer');
    await it.until('#go', 'Stop');
    await it.click('#go');
    assert.match(await it.text('#outcome-summary'), /was stopped. It had found [\d,]+ outcomes/);
    assert.equal((await it.texts('#outcome-list > li')).length, 50);
    assert.equal(await it.code(), fetches(14));
    await it.select('#lesson', 'Puzzle');
    assert.equal(await it.text('#output'), '1\n4\n3\n2\n');
  },

  async 'an endless scenario gets its diagnosis'(it) {
    await it.open({ code: 'log 1\nwhile (true) { }' });
    assert.match(await it.text('#problems'), /^Line 2 .*starved/);
    await it.open({ code: 'function f() { Promise(f) }; f()' });
    assert.match(await it.text('#problems'), /^Line 1 .*deep/);
  },

  async 'no text is lost to a reload, a lesson or a new visit'(it) {
    await it.open({ code: '# ' });
    await it.typeAtEnd('my words');
    await it.page.reload();
    await it.settle();
    assert.equal(await it.code(), '# my words');
    await it.select('#lesson', 'Puzzle');
    await it.page.evaluate(() => window.history.back());
    await it.until('.cm-content', '# my words');
    await it.click('#later');
    await it.select('#lesson', 'Your own scenario');
    assert.equal(await it.code(), '# my words');
    await it.open({ code: '# theirs' });
    await it.go(home);
    assert.equal(await it.code(), '# my words');
  },

  async 'text from a link stays text'(it) {
    const text = '</script><img src=x onerror=top.hit=1><!-- &amp; ]]>';
    const code = `log "${text}"; log "b"\nassert(false, "${text}")\nexpect "${text}"`;
    const images = () =>
      it.page.evaluate(
        () =>
          [document, window[0]?.document].flatMap((page) => [
            ...(page?.querySelectorAll('img[src]') ?? []),
          ]).length,
      );
    for (const fields of [
      { code, step: 99 },
      { code, outcome: text },
      { code, host: text },
    ]) {
      await it.open(fields);
      assert.match(await it.text('#problems'), /<img src=x/, JSON.stringify(fields));
      assert.equal(await images(), 0);
    }
    await it.open({ code });
    for (const view of ['#output', '#outcome-list', '#verdicts', '#answer'])
      assert.ok((await it.text(view)).includes(text), view);
  },

  async 'Tab reaches every control, and leaves the editor'(it) {
    await it.open({ code: RACE });
    const reached = [];
    await it.page.focus('#earlier');
    while (reached.length < 30 && reached.at(-1) !== 'IFRAME') {
      await it.page.keyboard.press('Tab');
      reached.push(
        await it.page.evaluate(
          ({ id, dataset, role, tagName } = document.activeElement) =>
            id || dataset.tab || role || tagName,
        ),
      );
    }
    for (const name of 'lesson host go share theme outcomes check why export textbox IFRAME'.split(
      ' ',
    ))
      assert.ok(reached.includes(name), `${name} is not among ${reached}`);
  },

  async 'the theme reaches the viewer, and survives a reload'(it) {
    await it.open({ code: RACE });
    await it.click('#theme');
    await it.page.reload();
    await it.settle();
    const grounds = await it.page.evaluate(() =>
      [window, window[0]].map((it) => it.getComputedStyle(it.document.body).backgroundColor),
    );
    assert.equal(grounds[0], grounds[1]);
    assert.match(grounds[0], /^rgb\(\d\d, /);
  },

  async 'every view fits a phone and a short window'(it) {
    await it.open({ code: RACE });
    for (const [width, height] of [
      [320, 560],
      [390, 720],
      [915, 360],
      [1366, 625],
    ]) {
      await it.page.setViewport({ width, height });
      for (const tab of [
        ...(width < 900 ? ['code'] : []),
        'outcomes',
        'check',
        'why',
        'export',
        'steps',
      ]) {
        await it.click(`[data-tab=${tab}]`);
        const fit = await it.page.$eval(`#${tab}`, (view) => ({
          isShown: view.offsetHeight > window.innerHeight / 2,
          overflows:
            view.scrollWidth > view.clientWidth ||
            document.documentElement.scrollWidth > window.innerWidth ||
            document.documentElement.scrollHeight > window.innerHeight,
        }));
        assert.deepEqual(fit, { isShown: true, overflows: false }, `${tab} at ${width}×${height}`);
      }
    }
  },
};

async function worksFromAServer(it, t) {
  const server = http.createServer((_, reply) =>
    reply.setHeader('content-type', 'text/html').end(html),
  );
  await new Promise((resolve) => server.listen(0, 'localhost', resolve));
  t.after(() => server.close().closeAllConnections());
  await it.go(`http://localhost:${server.address().port}/any/name.html#code=log+1%2B1`);
  await it.settle();
  assert.equal(await it.text('#output'), '2\n');
}

async function longRunWaits(it) {
  await it.open({
    code: 'jitter 0\nlet s = "x"; repeat (10) { s += s }\nlet i = 0; repeat (9000) { i += 1; log i, s }',
  });
  assert.match(await it.text('#no-steps'), /^This run is long/);
  await it.click('#anyway');
  assert.match(await it.viewed('#count'), /^Step 1 of 9,0/);
}

async function everyLessonHolds(it) {
  const examples = scenariosIn('examples');
  await it.open({ code: '' });
  const seen = new Set();
  for (let count = 0; count < examples.length; count++) {
    await it.click('#later');
    const title = await it.page.title();
    // Whether a script's search ends in the time allowed depends on the machine.
    const isScript = (await it.page.$eval('#lang', ({ value }) => value)) !== 'evl';
    assert.match(await it.text('[data-tab=check] .badge'), isScript ? /^[✓?]$/ : /^✓$/, title);
    assert.match(await it.viewed('#count'), /^Step 1 of/, title);
    seen.add(title);
  }
  assert.equal(seen.size, examples.length);
}

// The lessons take long enough once, and our Chromium may reach no server.
const ownTests = {
  chromium: {
    ...pasting,
    ...keeping,
    'every lesson runs, and its claims hold': everyLessonHolds,
    'a long run is shown only when asked for': longRunWaits,
  },
  firefox: { 'it works from a static host': worksFromAServer },
};

for (const name of BROWSERS) {
  const skip =
    missing || needsPackage('puppeteer-core').skip || (!findBrowser(name) && `no ${name}`);
  describe(name, { skip }, () => {
    let browser, page;
    const faults = [];
    before(async () => {
      browser = await launch(name);
      page = await browser.newPage();
      page.on('pageerror', (error) => faults.push(error.message));
      page.setDefaultTimeout(120000);
      await page.goto(home);
    });
    after(() => browser?.close());
    for (const [title, body] of Object.entries({
      ...tests,
      ...inEachBrowser,
      ...ownTests[name],
    })) {
      test(title, async (t) => {
        await page.setViewport({ width: 1366, height: 768 });
        await body(driverOf(page), t, { home, html, name });
        // Firefox logs a script's unhandled rejection, though its event was cancelled, and what it blocked.
        assert.deepEqual(
          faults
            .splice(0)
            .filter(
              (it) => !/^uncaught exception: [abx]$|^Content-Security-Policy.*\/leak /.test(it),
            ),
          [],
        );
      });
    }
  });
}
