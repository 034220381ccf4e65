// Uses the playground as a person would.
/* global document, window, location */
'use strict';
let visits = 0;

/** What a user can do with a page, and see in it. */
function driverOf(page) {
  const texts = (selector) => page.$$eval(selector, (found) => found.map((it) => it.textContent));
  const settle = () => page.waitForSelector('#views[aria-busy=false]');
  const settled =
    (act) =>
    async (...words) => {
      await act(...words);
      await settle();
    };
  const pressWith = async (modifier, key) => {
    await page.keyboard.down(modifier);
    await page.keyboard.press(key);
    await page.keyboard.up(modifier);
  };
  const go = async (url) => {
    await page.goto('about:blank');
    await page.goto(url);
  };
  /** Follows a link within the page, which is much quicker than loading it again. */
  const follow = (fields) =>
    page.evaluate(
      (hash) =>
        new Promise((resolve) => {
          window.addEventListener('hashchange', () => resolve(), { once: true });
          location.hash = hash;
        }),
      String(new URLSearchParams({ ...fields, visit: ++visits })),
    );
  return {
    page,
    go,
    settle,
    texts,
    text: async (selector) => (await texts(selector)).join('|'),
    code: async () => (await texts('#editor .cm-line')).join('\n'),
    follow,
    open: settled(follow),
    click: settled((selector) => page.click(selector)),
    select: settled((selector, value) => page.select(selector, value)),
    async typeAtEnd(text) {
      await page.focus('.cm-content');
      await pressWith('Control', 'End');
      await page.keyboard.type(text);
    },
    /** The text of something in the viewer. */
    viewed: (selector) =>
      page.$eval('iframe', (it, id) => it.contentDocument.querySelector(id).textContent, selector),
    until: (selector, wanted) =>
      page.waitForFunction(
        (id, text) => document.querySelector(id)?.textContent.includes(text),
        {},
        selector,
        wanted,
      ),
  };
}

module.exports = { driverOf };
