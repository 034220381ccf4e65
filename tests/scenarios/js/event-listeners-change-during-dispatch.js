// A browser copies the list of listeners. Node walks the list itself, one listener ahead.
function trial(name, setUp) {
  const target = new EventTarget();
  const heard = [];
  const listen = (label, act, options) => {
    const listener = (event) => void (heard.push(label), act?.(event));
    target.addEventListener('a', listener, options);
    return listener;
  };
  setUp(listen, target);
  for (const round of [1, 2]) heard.push(`round ${round}: ${target.dispatchEvent(new Event('a'))}`);
  console.log(`${name}: ${heard.join(' ')}`);
}
trial('the last adds', (on) => on('a', () => on('new'), { once: true }));
trial('the first adds', (on) => (on('a', () => on('new'), { once: true }), on('b')));
trial('removes the next', (on, target) => {
  on('a', () => target.removeEventListener('a', next));
  const next = on('b');
  on('c');
});
trial('removes the last, and adds', (on, target) => {
  on('a', () => (target.removeEventListener('a', last), on('new')), { once: true });
  const last = on('b');
});
trial('removal by a boolean', (on, target) => target.removeEventListener('a', on('a', null, true), true));
trial('removal by options', (on, target) =>
  target.removeEventListener('a', on('a', null, true), { capture: true }),
);
trial('a signal removes the next', (on) => {
  const controller = new AbortController();
  on('a', () => controller.abort());
  on('b', null, { signal: controller.signal });
  on('c', null, { signal: AbortSignal.abort() });
});
trial('an earlier abort listener dispatches', (on, target) => {
  const controller = new AbortController();
  controller.signal.addEventListener('abort', () => target.dispatchEvent(new Event('a')));
  on('a', null, { signal: controller.signal });
  controller.abort();
});
trial('each dispatches the same event', (on, target) => {
  let fuel = 2;
  for (const label of ['a', 'b']) {
    on(label, (event) => {
      try {
        if (fuel-- > 0) target.dispatchEvent(event);
      } catch (error) {
        console.log(error.code, error.name);
      }
    });
  }
});
