// Times the viewer in Chromium, on a trace of 100,000 callbacks.
/* global document, window, KeyboardEvent */
'use strict';
const { pathToFileURL } = require('node:url');
const { launch } = require('../tools/browser.js');
const { run, saveInput } = require('./measure.js');

const CALLBACKS = 100_000;

/** Runs in the page: the longest that a key takes to be drawn, at the start, middle and end. */
async function slowestStep() {
  const slider = /** @type {HTMLInputElement} */ (document.getElementById('slider'));
  let slowest = 0;
  for (const place of [1, Number(slider.max) / 2, Number(slider.max) - 20]) {
    slider.value = String(place);
    slider.dispatchEvent(new Event('input'));
    for (let steps = 0; steps < 20; steps++) {
      await new Promise((resolve) => window.requestAnimationFrame(resolve));
      const began = performance.now();
      window.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
      await new Promise((resolve) => setTimeout(resolve));
      slowest = Math.max(slowest, performance.now() - began);
    }
  }
  return { steps: Number(slider.max), stepMs: slowest };
}

/**
 * @param {string} evsim
 * @param {AbortSignal} signal
 */
async function timeViewer(evsim, signal) {
  const file = saveInput(`for (i of 1..${CALLBACKS}) { setTimeout(i % 5000) { log i } }`);
  await run([evsim, 'trace', file, '-o', `${file}.html`], signal);
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const began = performance.now();
    await page.goto(pathToFileURL(`${file}.html`).href);
    await page.waitForSelector('#stack li');
    const openMs = performance.now() - began;
    if (await page.$('#cut:not([hidden])')) throw new Error('the page holds only the start');
    return { callbacks: CALLBACKS, openMs, ...(await page.evaluate(slowestStep)) };
  } finally {
    await browser.close();
  }
}

module.exports = { timeViewer };
