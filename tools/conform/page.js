// The functions that browsers.js runs in the browser. Each scenario gets a frame of its own, and
// starts only once that has loaded, since evsim does not model page load.
/* global window, document */
'use strict';

/**
 * Returns where each element can be clicked.
 * @param {string} html @returns {Promise<Record<string, [number, number]>>}
 */
async function loadScenario(html) {
  document.querySelector('iframe')?.remove();
  const frame = document.createElement('iframe');
  frame.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0';
  frame.srcdoc = html.replace(
    /<script(?: type="(module)")?>/,
    '<script type="text/plain" title="$1">',
  );
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  await new Promise((resolve) => window.requestAnimationFrame(() => setTimeout(resolve, 20)));
  const boxes = [...(frame.contentDocument?.querySelectorAll('[id]') ?? [])].map((element) => {
    const { left, top } = element.getBoundingClientRect();
    return [element.id, [left + 4, top + 4]];
  });
  return Object.fromEntries(boxes);
}

/**
 * Starts the script at a time agreed beforehand, since a page that is busy cannot say when it began.
 * It runs in a message task, so that its timers are nested in no other.
 * @param {number} at As Date.now() counts.
 */
function startScenario(at) {
  const inner = Object(document.querySelector('iframe')?.contentWindow);
  inner.printed = '';
  inner.console.log = (/** @type {unknown[]} */ ...parts) =>
    (inner.printed += `${parts.map(String).join(' ')}\n`);
  const text = inner.document.querySelector('script');
  const script = Object.assign(inner.document.createElement('script'), {
    type: text.title,
    text: text.text,
  });
  const { port1, port2 } = new inner.MessageChannel();
  inner.started = new Promise((resolve) => {
    port1.onmessage = () => {
      resolve(performance.now());
      inner.document.body.append(script);
    };
  });
  setTimeout(() => port2.postMessage(null), at - Date.now());
}

/**
 * Waits until `ms` after the start, and then for a quiet spell with a frame and an idle period.
 * @param {number} ms @param {number} quiet @returns {Promise<string>}
 */
async function readScenario(ms, quiet) {
  const inner = Object(document.querySelector('iframe')?.contentWindow);
  const startedAt = await inner.started;
  await new Promise((resolve) => setTimeout(resolve, startedAt + ms - performance.now()));
  for (let before; before !== inner.printed;) {
    before = inner.printed;
    await new Promise((resolve) => setTimeout(resolve, quiet));
    await new Promise((resolve) => inner.requestAnimationFrame(resolve));
    await new Promise((resolve) => inner.requestIdleCallback(resolve, { timeout: 1000 }));
  }
  return inner.printed;
}

module.exports = { loadScenario, readScenario, startScenario };
