/* global MouseEvent, MutationObserver, addEventListener, document, loose, postMessage,
   probe, reportError, requestAnimationFrame, scheduler, window */
const pause = (ms = 60) => new Promise((resolve) => setTimeout(resolve, ms));

/** What `action` gives to `log`, by the end of a pause. */
async function logOf(action) {
  const log = [];
  await action((...values) => log.push(...values));
  await pause();
  return log;
}

probe(() =>
  logOf((log) => {
    const id = setTimeout(log, 0, 'ran');
    clearTimeout(`${id}`);
    clearTimeout(setTimeout(log, 0, 'too') + 0.5);
  }),
);
probe(() =>
  logOf((log) =>
    setTimeout(function () {
      'use strict';
      log(this === window);
    }),
  ),
);
probe(() =>
  logOf((log) =>
    queueMicrotask(function () {
      'use strict';
      log(this);
    }),
  ),
);
probe(() =>
  logOf((log) =>
    scheduler.postTask(function () {
      'use strict';
      log(this, arguments.length);
    }),
  ),
);
probe(
  () =>
    new Promise((resolve) =>
      requestAnimationFrame(function () {
        'use strict';
        resolve([this, arguments.length]);
      }),
    ),
);
for (const delay of [1n, Symbol(), NaN, 2 ** 31, 2 ** 32 + 1, '1e1'])
  probe((d) => logOf((log) => setTimeout(log, d, 'ran')), delay);
probe(() =>
  logOf((log) => {
    addEventListener(
      'error',
      (event) => log(event.message, event.cancelable, event.bubbles, event.preventDefault()),
      { once: true },
    );
    reportError(new RangeError('r'));
  }),
);
probe(() =>
  logOf((log) => {
    addEventListener('error', (event) => log(event.message, event.preventDefault()), {
      once: true,
    });
    setTimeout(() => {
      throw 'text';
    });
  }),
);
loose(() =>
  logOf((log) => {
    const target = new EventTarget();
    target.addEventListener('a', () => log(window.event?.type));
    target.dispatchEvent(new Event('a'));
  }),
);
probe(() =>
  logOf((log) => {
    window.onmessage = (event) => log(event.data, event.isTrusted, event.ports);
    postMessage(undefined);
    postMessage(new Map([[1, 2]]), { targetOrigin: '*' });
  }),
);
probe(() => postMessage(() => {}));
loose(() => structuredClone(document.createElement('div')));
probe(() => {
  const [event, it] = [new Event('a'), new CustomEvent('b', { detail: 1 })];
  return [
    Reflect.set(event, 'type', 'b'),
    Reflect.set(event, 'target', 1),
    Reflect.set(it, 'detail', 2),
    Reflect.set(AbortSignal.abort(), 'aborted', false),
  ];
});
probe(() =>
  ['document', 'window', 'self', 'performance', 'scheduler', 'crypto'].map((name) =>
    Reflect.set(window, name, window[name]),
  ),
);
probe(() =>
  ['hidden', 'readyState', 'visibilityState'].map((name) =>
    Reflect.set(document, name, document[name]),
  ),
);
probe(() => [
  Object.keys(new Event('a')),
  Object.keys(new DOMException()),
  Object.keys(document.createElement('p')),
  JSON.stringify(new AbortController()),
]);
probe(() => [
  window instanceof EventTarget,
  document instanceof EventTarget,
  window.addEventListener === EventTarget.prototype.addEventListener,
]);
probe(() =>
  logOf((log) => {
    const { addEventListener: add } = EventTarget.prototype;
    EventTarget.prototype.addEventListener = (type) => log(type);
    window.addEventListener('a', Object);
    document.addEventListener('b', Object);
    EventTarget.prototype.addEventListener = add;
  }),
);
probe(() => {
  const it = document.createElement('p').querySelectorAll('.a');
  return [it.length, typeof it.forEach, typeof it.map, typeof it.item, Array.isArray(it)];
});
probe(() => {
  const it = document.createElement('p').children;
  return [it.length, typeof it.forEach, Array.isArray(it)];
});
probe(() => {
  const [it, observer] = [document.createElement('p'), new MutationObserver(Object)];
  observer.observe(it, { childList: true });
  it.textContent = 'a';
  const { addedNodes } = observer.takeRecords()[0];
  return [addedNodes.length, typeof addedNodes.map];
});
loose(() => {
  const it = document.createElement('p');
  it.className = 'a b';
  return [`${it.classList}`, [...it.classList]];
});
loose(() => new MouseEvent('click').type);
loose(() => fetch('about:blank', { signal: 1 }));
loose(() => fetch('about:blank', { signal: new AbortController() }));
probe(() => new Response('{').json());
