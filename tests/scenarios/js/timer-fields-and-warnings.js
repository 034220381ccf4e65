// What Node's timers say of themselves, and the warnings that odd delays and many listeners give.
const timers = require('node:timers/promises');
process.on('warning', (warning) => console.log(warning.name, warning.count));
const say = (when, timer) =>
  console.log(when, timer._destroyed, timer._idleTimeout, timer._repeat, timer.hasRef());
const cleared = setInterval(() => {}, 30.5);
say('waiting', cleared);
say('cleared', cleared.unref().ref().close());
clearTimeout(setTimeout(() => {}, 2 ** 31));
const crowded = new EventTarget();
for (let count = 0; count < 12; count++) crowded.addEventListener('a', () => {});
crowded.addEventListener('a', null);

let runs = 0;
const timer = setTimeout(() => {
  say('running', timer);
  const immediate = setImmediate(async () => {
    console.log('immediate', immediate._destroyed, immediate.ref().hasRef());
    say('done', timer);
    if (++runs === 1) return say('refreshed', timer.refresh());
    const signal = AbortSignal.abort();
    for (const options of [7, null, { ref: 1 }, { signal: new AbortController() }, { signal }]) {
      await timers.setTimeout(1, 0, options).catch((error) => console.log(error.code));
      await timers.setImmediate(0, options).catch((error) => console.log(error.code));
      await timers.setInterval(1, 0, options).next().catch((error) => console.log(error.code));
    }
    await timers.scheduler.wait('1').catch((error) => console.log(error.code));
    await timers.scheduler.yield();
  });
  console.log('queued', immediate._destroyed, immediate.unref().hasRef(), immediate.ref().hasRef());
}, 0);
