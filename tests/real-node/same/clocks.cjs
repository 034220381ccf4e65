const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const vm = require('node:vm');
const { probe } = require('./probe.js');

const idle = () => {};
function withTimer(use) {
  const timer = setTimeout(idle, 5, 'argument');
  try {
    return use(timer);
  } finally {
    clearTimeout(timer);
  }
}
async function grows(read, least) {
  const before = read();
  await sleep(200);
  return read() - before >= least;
}
const anyOfMany = (test) => Array.from({ length: 20 }, test).includes(true);
const cells = () => new Int32Array(new SharedArrayBuffer(4));

probe({
  'a timer as JSON': () => withTimer(JSON.stringify),
  'a timer cloned': () => withTimer(structuredClone),
  'the fields of a timer': () => withTimer((timer) => Object.keys(timer).sort().join()),
  'a cleared timer as JSON': () => withTimer((timer) => typeof JSON.stringify(timer.close())),
  'a spent timer as JSON': async () => {
    const timer = setTimeout(idle);
    await sleep(5);
    return typeof JSON.stringify(timer);
  },
  'one immediate as JSON': () => typeof JSON.stringify(setImmediate(idle)),
  'two immediates as JSON': () => JSON.stringify([setImmediate(idle), setImmediate(idle)]),
  'a delay that is a BigInt': () => setTimeout(idle, 1n),
  'a callback that is text': () => setTimeout('1'),
  'promisified timers': () => promisify(setTimeout)(1, 'value'),
  'performance.now has fractions': () => anyOfMany(() => !Number.isInteger(performance.now())),
  'performance.now as a BigInt': () => anyOfMany(() => BigInt(performance.now()) < 0),
  'two readings differ': () => anyOfMany(() => performance.now() < performance.now()),
  'two of hrtime differ': () => anyOfMany(() => process.hrtime.bigint() < process.hrtime.bigint()),
  'hrtime since a reading': () => anyOfMany(() => process.hrtime(process.hrtime())[1] > 0),
  'hrtime since a number': () => process.hrtime(5),
  'uptime is not zero': () => process.uptime() > 0,
  'the date is whole': () => Number.isInteger(Date.now()),
  'the origin fits the date': () =>
    Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60000,
  'marks follow timers': () => grows(() => performance.mark('a').startTime, 190),
  'measures follow timers': () => grows(() => performance.measure('b', 'a').duration, 190),
  'a measure between marks': () => performance.measure('c', 'a', 'a').duration,
  'a mark with no name': () => performance.mark(),
  'Temporal follows timers': () =>
    !globalThis.Temporal || grows(() => globalThis.Temporal.Now.instant().epochMilliseconds, 190),
  'another context follows timers': () => grows(() => vm.runInNewContext('Date.now()'), 190),
  'Intl knows the year': () =>
    new Intl.DateTimeFormat('en', { year: 'numeric' }).format() === `${new Date().getFullYear()}`,
  'Atomics.wait takes its time': () => {
    const before = Date.now();
    return [Atomics.wait(cells(), 0, 0, 30), Date.now() - before >= 25];
  },
  'Atomics.wait holds back a timer': async () => {
    const first = sleep(10, 'set before');
    Atomics.wait(cells(), 0, 0, 30);
    return Promise.race([first, sleep(1, 'set after')]);
  },
  'Atomics.wait for another value': () => Atomics.wait(cells(), 0, 1),
});
