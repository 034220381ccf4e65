// Programs of a given size. Each prints that size.
'use strict';

const scenarios = {
  /** @param {number} size */
  lines: (size) =>
    'let v0 = 0\n' +
    Array.from({ length: size }, (_, i) => `let v${i + 1} = v${i} + 1\n`).join('') +
    `log v${size}\n`,
  /** @param {number} size */
  timers: (size) => `
    let n = 0
    for (i of 1..${size}) { setTimeout((i * 7919) % ${size}) { n += 1 } }
    setTimeout(${2 * size}) { log n }`,
  /** @param {number} size */
  equalTimers: (size) => `
    let n = 0
    repeat (${size}) { setTimeout(10) { n += 1; if (n == ${size}) { log n } } }`,
  /** The same, but a request may end between any two of the timers.
   * @param {number} size */
  equalTimersAndRequest: (size) => `${scenarios.equalTimers(size)}\nfetch(5ms..20ms)`,
  /** @param {number} size */
  listeners: (size) => `
    element button
    let n = 0
    repeat (${size}) { button.addEventListener("click") { n += 1 } }
    button.click()
    log n`,
  /** Each round leaves a list, a string, a promise and a cleared timer behind.
   * @param {number} size */
  rounds: (size) => `
    async {
      let n = 0
      while (n < ${size}) {
        let guard = setTimeout(1h) { log "late" }
        await Promise.all([sleep(1), "round \${n}"])
        clearTimeout(guard)
        n += 1
      }
      log n
    }`,
};

const scripts = {
  /** @param {number} size */
  reads: (size) => `
    const { readFile } = require('node:fs/promises');
    (async () => {
      for (let i = 0; i < ${size}; i++) await readFile(__filename);
      console.log(${size});
    })();`,
  /** @param {number} size */
  requests: (size) => `
    let ended = 0;
    for (let i = 0; i < ${size}; i++) fetch('/' + i).then(() => ++ended === ${size} && console.log(ended));`,
  /** @param {number} size */
  sleeps: (size) => `
    (async () => {
      for (let i = 0; i < ${size}; i++) await new Promise((resolve) => setTimeout(resolve, 10));
      console.log(${size});
    })();`,
};

module.exports = { scenarios, scripts };
