/* global loose, probe */
const timers = require('node:timers');
const promises = require('node:timers/promises');
const { promisify } = require('node:util');

const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
const KINDS = {
  Timeout: [setTimeout, clearTimeout],
  Interval: [setInterval, clearInterval],
  Immediate: [setImmediate, clearImmediate],
};

for (const kind of Object.keys(KINDS)) {
  // A reactive store hands back a proxy of what it was given.
  for (const wrap of [(it) => it, (it) => (kind === 'Immediate' ? it : new Proxy(it, {}))]) {
    probe(async (k) => {
      const [[set, clear], log] = [KINDS[k], []];
      const timer = wrap(set(() => log.push('ran')));
      log.push(
        timer.unref() === timer,
        timer.hasRef(),
        timer.ref() === timer,
        timer.hasRef(),
        timer._destroyed,
      );
      clear(timer);
      await pause();
      return [log, timer._destroyed, timer.hasRef()];
    }, kind);
  }
  probe((k) => {
    const timer = KINDS[k][0](() => {});
    KINDS[k][1](timer);
    return [typeof timer.unref.call({}), timer.constructor.name];
  }, kind);
  probe((k) => [undefined, null].map(KINDS[k][1]), kind);
  probe((k) => KINDS[k][0]('text'), kind);
  probe((k) => KINDS[k].map((it) => [it.name, it.length, it === timers[it.name]]), kind);
}
probe(async () => {
  const log = [];
  const timer = setTimeout(() => log.push('ran'));
  await pause();
  timer.refresh();
  await pause();
  return log;
});
probe(async () => {
  const log = [];
  const timer = setTimeout(() => log.push('ran'));
  await pause();
  clearTimeout(timer);
  timer.refresh();
  await pause();
  return log;
});
probe(async () => {
  const log = [];
  const timer = setTimeout(() => log.push('ran'));
  const id = +timer;
  // Early releases of Node 20 never forget the number.
  if (process.versions.node.startsWith('20.')) return timer.close() && [];
  await pause();
  timer.refresh();
  clearTimeout(id);
  await pause();
  return log;
});
probe(async () => {
  const log = [];
  const id = +setTimeout(() => log.push('ran'));
  clearTimeout(` ${id}`);
  clearTimeout(`${id}.0`);
  await pause();
  return log;
});
probe(async () => {
  const log = [];
  setTimeout(() => log.push('ran')).close();
  await pause();
  return log;
});
for (const delay of [1n, Symbol(), { valueOf: () => 2 }, '2', null])
  probe((d) => setTimeout(() => {}, d)._idleTimeout, delay);
probe(() => JSON.stringify(setTimeout(() => {}, 1)));
probe(() => JSON.stringify(setImmediate(() => {})));
probe(() => JSON.stringify([setImmediate(() => {}), setImmediate(() => {})]));
loose(() => setTimeout(() => {}, 1)._idleStart > 0);

// What a handle does follows from its fields.
probe(async () => {
  const fields = (it) => [!it._idlePrev, !it._idleNext, it._onTimeout, it._timerArgs, it._repeat];
  const timer = setTimeout(() => log.push(fields(timer)), 1, 'a');
  const log = [fields(timer)];
  await pause();
  return [log, fields(timer), fields(timer.close())];
});
probe(async () => {
  const fields = (it) => [it._idlePrev, it._idleNext, it._onImmediate, it._argv, it._destroyed];
  const immediate = setImmediate(() => log.push(fields(immediate).slice(2)), 'a');
  const log = [fields(immediate)];
  await pause();
  return [log, fields(immediate).slice(2)];
});
for (const change of [
  (timer, log) => (timer._onTimeout = (value) => timer.close() && log.push(`other ${value}`)),
  (timer) => (timer._onTimeout = null),
  (timer) => (timer._timerArgs = ['changed']),
  (timer) => (timer._repeat = timer._repeat ? null : 1),
  (timer) => (timer._idleTimeout = -1),
  (timer) => Object.assign(timer, { _idleTimeout: 60000 }).refresh(),
  (timer) => clearImmediate(timer._repeat ? null : timer.close()),
  (timer) => clearTimeout(`${+timer}`),
]) {
  for (const set of [setTimeout, setInterval]) {
    probe(async () => {
      const log = [];
      const timer = set((value) => log.push(value) === 2 && timer.close(), 1, 'given');
      change(timer, log);
      for (let turn = 0; turn < 2; turn++) await pause();
      const { _destroyed } = timer;
      timer.close();
      return [`${change}`, set.name, log, _destroyed];
    });
  }
}
probe(async () => {
  const log = [];
  clearTimeout(setImmediate(() => log.push('ran')));
  await pause();
  return log;
});
probe(async () => {
  const [stop, log] = [new AbortController(), []];
  const beats = promises.setInterval(1000, 1, { signal: stop.signal });
  beats.next().catch((error) => log.push(error));
  stop.abort();
  for (let tick = 0; tick < 6; tick++) log.push(await tick);
  return log;
});

probe(() => [
  promisify(setTimeout) === promises.setTimeout,
  promisify(setImmediate) === promises.setImmediate,
  timers.promises === promises,
]);
probe(() => new promises.scheduler.constructor());
probe(() => promises.scheduler.wait.call({}, 1));
probe(() => promises.scheduler.yield.call({}));
probe(async () => [
  await promises.scheduler.wait(1),
  await promises.scheduler.yield(),
  await promises.setImmediate('a'),
]);
for (const options of [null, 1, [], { ref: 1 }, { ref: null }, { signal: 1 }, { signal: null }]) {
  probe((o) => promises.setTimeout(1, 'a', o), options);
  probe((o) => promises.setImmediate('a', o), options);
  probe((o) => promises.setInterval(1, 'a', o).next(), options);
}
probe(() => promises.setTimeout('1'));
probe(() => [queueMicrotask.length, process.nextTick.length, process.nextTick.name]);
