// What must hold on a page, whichever runner and whichever DOM made it. React is loaded first, so its
// scheduler has saved the real timers.
/* global addEventListener, cancelAnimationFrame, document, FileReader, localStorage, requestAnimationFrame, window */
'use strict';
const assert = require('node:assert/strict');
const { cleanup, render, screen } = require('@testing-library/react');
const userEvent = require('@testing-library/user-event').default;
const { createElement: h, useEffect, useState } = require('react');

const earlyFrame = globalThis.requestAnimationFrame;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const frame = () => new Promise((resolve) => requestAnimationFrame(() => resolve()));

/** A slow answer to an old query replaces the newest, unless `isRepaired`. */
function Search({ ask, isRepaired }) {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState('');
  useEffect(() => {
    if (!query) return undefined;
    const controller = new AbortController();
    const show = (text) => setFound(`found ${text}`);
    const ignoreAbort = (error) => assert.ok(controller.signal.aborted, error);
    ask(`http://shop.test/search?q=${query}`, controller.signal).then(show, ignoreAbort);
    return () => void (isRepaired && controller.abort());
  }, [query]);
  const onChange = (event) => setQuery(event.target.value);
  return h('p', null, h('input', { value: query, onChange }), h('output', null, found));
}

const byFetch = async (url, signal) => (await fetch(url, { signal })).text();

/** `before` is called at the start of each run. */
exports.searches = (test, everyOrder, name, { before = () => {}, ask = byFetch }) => {
  const body = (isRepaired) => async (io) => {
    before();
    render(h(Search, { ask, isRepaired }));
    await userEvent.type(screen.getByRole('textbox'), 'ab');
    await screen.findByText(/found/);
    await io.settled();
    assert.equal(screen.getByRole('status').textContent, 'found ab');
  };
  test(`a stale reply through ${name} is found, and its repair passes`, async () => {
    await assert.rejects(
      everyOrder(body(false), { afterEach: cleanup }),
      /GET \/search\?q=a → 200/,
    );
    await everyOrder(body(true), { afterEach: cleanup, runs: 8 });
  });
};

exports.echo = async (url) => ({ status: 200, text: async () => url.split('=')[1] });

exports.page = (test, everyOrder) => {
  const proves = async (body) => assert.ok((await everyOrder(body, { prove: true })).complete);
  const samples = (body) => everyOrder(body, { runs: 30 }).then(() => {});

  test('a frame and a zero timer come in either order', async () => {
    const firsts = new Set();
    await proves(async () => {
      firsts.add(await Promise.race([frame().then(() => 'frame'), sleep(0).then(() => 'timer')]));
    });
    assert.deepEqual([...firsts].sort(), ['frame', 'timer']);
  });

  test('a frame runs what was requested before it, with only microtasks between', () =>
    samples(async () => {
      const log = [];
      const times = [];
      requestAnimationFrame((time) => {
        times.push(time);
        setTimeout(() => log.push('timer'));
        Promise.resolve().then(() => log.push('microtask'));
        requestAnimationFrame(() => log.push('next frame'));
        cancelAnimationFrame(cancelled);
      });
      const cancelled = requestAnimationFrame(() => log.push('cancelled'));
      requestAnimationFrame((time) => (times.push(time), log.push('second')));
      await frame();
      assert.deepEqual(log, ['microtask', 'second']);
      assert.equal(times[0], times[1]);
      await frame();
      assert.ok(log.includes('next frame'));
    }));

  test('a frame that is left pending does not stop later ones', async () => {
    const animate = () => void requestAnimationFrame(animate);
    await everyOrder(animate, { runs: 2 });
    await everyOrder(() => void earlyFrame(() => {}), { runs: 2 });
    await frame();
    await proves(frame);
  });

  test("the page's own timers and messages are the run's", () =>
    samples(async () => {
      const input = document.body.appendChild(document.createElement('input'));
      input.focus();
      input.select();
      localStorage.setItem('drink', 'tea');
      localStorage.clear();
      const heard = new Promise((resolve) => addEventListener('message', resolve, { once: true }));
      window.postMessage('hello', '*');
      assert.equal((await heard).data, 'hello');
      const reader = new FileReader();
      reader.readAsText(new Blob(['milk']));
      await new Promise((resolve) => reader.addEventListener('load', resolve));
      await new Promise((resolve) => window.setTimeout(resolve, 3600e3));
      input.remove();
    }));
};
