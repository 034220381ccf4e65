/* global loose, probe, seeded */
const EventEmitter = require('node:events');
const { once, on, errorMonitor, addAbortListener } = EventEmitter;

// The same random calls on one emitter.
const pick = seeded(3);
for (let round = 0; round < 30; round++) {
  probe(() => {
    const [emitter, log] = [new EventEmitter().setMaxListeners(0), []];
    const listeners = [0, 1, 2].map((id) =>
      Object.assign((...values) => log.push([id, values.map((it) => it?.id ?? it)]), { id }),
    );
    for (let step = 0; step < 25; step++) {
      const [name, listener] = [
        pick(['a', 'a', 'b', 'newListener', 'removeListener']),
        pick(listeners),
      ];
      const change = pick([
        'on',
        'addListener',
        'once',
        'prependListener',
        'prependOnceListener',
        'off',
        'removeListener',
        'emit',
        'emit',
        'removeAllListeners',
      ]);
      const result = emitter[change](name, listener);
      log.push([
        change,
        name,
        result === emitter || result,
        emitter.eventNames(),
        emitter._eventsCount,
        typeof emitter._events[name],
        emitter.listenerCount(name),
        emitter.listenerCount(name, listener),
      ]);
      log.push([
        emitter.listeners(name).map((it) => it.id),
        emitter.rawListeners(name).map((it) => it.id),
      ]);
    }
    return [log, emitter.removeAllListeners().eventNames()];
  });
}
probe(() => {
  function Old() {}
  Old.prototype = Object.create(EventEmitter.prototype);
  return [new Old().on('a', () => {}).emit('a'), new Old().emit('a'), new Old()._maxListeners];
});
probe(() =>
  Object.assign({}, EventEmitter.prototype)
    .once('a', () => {})
    .emit('a'),
);
probe(() => [
  EventEmitter.EventEmitter === EventEmitter,
  EventEmitter.defaultMaxListeners,
  new EventEmitter().getMaxListeners(),
]);
for (const value of [new RangeError(), 1, undefined])
  probe((v) => new EventEmitter().emit('error', v), value);
probe(() => {
  const seen = [];
  new EventEmitter()
    .on(errorMonitor, (it) => seen.push(it))
    .on('error', () => seen.push('heard'))
    .emit('error', 1);
  return seen;
});
for (const limit of [-1, NaN, '1', 2, Infinity]) {
  probe((l) => new EventEmitter().setMaxListeners(l).getMaxListeners(), limit);
  probe((l) => {
    const emitter = new EventEmitter();
    EventEmitter.setMaxListeners(l, emitter);
    return EventEmitter.getMaxListeners(emitter);
  }, limit);
}
probe(() => {
  EventEmitter.defaultMaxListeners = -1;
});
probe(() => new EventEmitter().on('a', 1));
probe(() => {
  const emitter = new EventEmitter().once('a', Object);
  return [
    EventEmitter.listenerCount(emitter, 'a'),
    EventEmitter.getEventListeners(emitter, 'a')[0] === Object,
  ];
});
probe(() => EventEmitter.getEventListeners(1, 'a'));

for (const options of [null, 1, { signal: 1 }, { signal: AbortSignal.abort() }]) {
  probe(
    (o) => Promise.race([once(new EventEmitter(), 'a', o), new Promise(setImmediate)]),
    options?.signal ? { signal: options.signal } : options,
  );
  probe(
    // Node 20 takes some of these, and would wait for ever.
    (o) => Promise.race([on(new EventEmitter(), 'a', o).next(), new Promise(setImmediate)]),
    options?.signal ? { signal: options.signal } : options,
  );
}
probe(() => once({}, 'a'));
probe(async () => {
  const emitter = new EventEmitter();
  const waits = once(emitter, 'a');
  emitter.emit('a', 1, 2);
  return [await waits, emitter.eventNames()];
});
probe(async () => {
  const emitter = new EventEmitter();
  const all = on(emitter, 'a', { close: ['end'] });
  emitter.emit('a', 1);
  emitter.emit('end');
  emitter.emit('a', 2);
  return [await all.next(), await all.next(), emitter.eventNames()];
});
probe(() => {
  const all = on(new EventEmitter(), 'a');
  all.throw(new RangeError());
  return all.next();
});
probe(async () => {
  const [controller, log] = [new AbortController(), []];
  controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  addAbortListener(controller.signal, (event) => log.push(event.type));
  addAbortListener(controller.signal, () => log.push('disposed'))[Symbol.dispose]();
  controller.abort();
  addAbortListener(controller.signal, () => log.push('late'));
  await log.push('end');
  return log;
});

probe(() =>
  Object.entries(EventEmitter.prototype)
    .map(([name, it]) => [name, it?.name, it?.length])
    .sort(),
);
for (const make of [
  () => new EventTarget(),
  () => new AbortController().signal,
  () => new MessageChannel().port1,
]) {
  probe(async () => {
    const [target, warnings] = [make(), []];
    // Early releases of Node 20 do not give the limit.
    const hear = ({ message }) => warnings.push(message.replace(/MaxListeners is \d+\. /, ''));
    const limits = [EventEmitter.getMaxListeners(target), EventEmitter.setMaxListeners(2, target)];
    const listeners = [() => {}, { handleEvent() {} }, () => {}];
    process.on('warning', hear);
    listeners.forEach((it, i) => target.addEventListener('a', it, { capture: i === 1 }));
    await new Promise(setImmediate);
    process.off('warning', hear);
    return [
      limits,
      warnings,
      EventEmitter.getEventListeners(target, 'a').map((it) => listeners.indexOf(it)),
      EventEmitter.listenerCount(target, 'a'),
    ];
  }, `${make}`);
}
probe(() => {
  EventEmitter.setMaxListeners(3);
  const limit = EventEmitter.getMaxListeners(new EventTarget());
  EventEmitter.setMaxListeners(10);
  return limit;
});
probe(() => {
  const { signal } = new AbortController();
  once(signal, 'a', { signal });
  return ['a', 'abort'].map((it) => EventEmitter.getEventListeners(signal, it).length);
});
probe(() => {
  const emitter = new EventEmitter();
  once(emitter, 'a');
  return ['a', 'error'].map((it) => 'listener' in emitter.rawListeners(it)[0]);
});
probe(() => {
  const [target, log] = [
    { addEventListener: (...v) => log.push(v.length, v[2]?.once), removeEventListener() {} },
    [],
  ];
  once(target, 'a');
  return log;
});
probe(() => {
  const emitter = new EventEmitter().on('a', Object);
  const before = emitter._events;
  emitter.off('a', Object);
  return before === emitter._events;
});
probe(() => {
  const log = [];
  class Mine extends EventEmitter {
    emit(...v) {
      log.push(v[0]);
      return super.emit(...v);
    }
  }
  new Mine()
    .on('removeListener', () => {})
    .once('a', () => {})
    .emit('a');
  return log;
});
loose(() => {
  const target = new Proxy(new EventTarget(), {});
  target.addEventListener('a', (it) => it.preventDefault());
  return target.dispatchEvent(new Event('a', { cancelable: true }));
});
loose(() => {
  const it = new Proxy(new AbortController(), {});
  it.abort(1);
  return new Proxy(it.signal, {}).reason;
});
