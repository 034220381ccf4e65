/* global Document, Element, ErrorEvent, HTMLElement, IdleDeadline, MutationObserver,
   MutationRecord, Node, PromiseRejectionEvent, Scheduler, TaskPriorityChangeEvent, Text, document,
   loose, onmessage, onrejectionhandled, onunhandledrejection, postMessage, probe, reportError,
   scheduler, trustedTypes, window */
const make = (tag = 'div') => document.createElement(tag);

for (const tag of ['div', 'INPUT', 'my-part', 'script', '1', ''])
  probe((t) => {
    const it = make(t);
    return [
      it.tagName,
      it.nodeName,
      it.nodeType,
      it.isConnected,
      it.parentNode,
      it.parentElement,
      it.children,
      it instanceof HTMLElement,
      it instanceof Element,
      it instanceof Node,
    ];
  }, tag);
probe(() => [
  document.nodeType,
  document.readyState,
  document.visibilityState,
  document.hidden,
  document.title,
  document.isConnected,
  document.parentNode,
  document instanceof Document,
  document.contains(make()),
  document.contains(document),
]);
probe(() => [Node, document].map((it) => [it.ELEMENT_NODE, it.TEXT_NODE, it.DOCUMENT_NODE]));
probe(() => [make('input'), new Text(), window, scheduler].map((it) => `${it}`));

for (const name of ['textContent', 'innerText', 'innerHTML', 'id', 'className', 'hidden'])
  for (const value of ['a b', 1, null, undefined, ''])
    probe(
      (n, v) => {
        const it = make();
        it[n] = v;
        return [it[n], it.textContent];
      },
      name,
      value,
    );
for (const value of ['a>b', 'a\nb', '\u00a0']) {
  loose((v) => Object.assign(make(), { textContent: v }).innerHTML, value);
  loose((v) => Object.assign(make(), { innerText: v }).textContent, value);
}
for (const name of ['data', 'nodeValue', 'textContent'])
  for (const value of ['ab', null, undefined])
    probe(
      (n, v) => {
        const it = document.createTextNode('c');
        it[n] = v;
        return [it[n], it.length, it.nodeType];
      },
      name,
      value,
    );

probe(() => {
  const it = make();
  it.setAttribute('A', 1);
  return [
    it.getAttribute('a'),
    it.hasAttribute('A'),
    it.toggleAttribute('a'),
    it.toggleAttribute('b', 1),
    it.toggleAttribute('b', undefined),
    it.removeAttribute('b'),
    it.getAttribute('b'),
  ];
});
probe(() => make().setAttribute('a b', 1));
probe(() => make().setAttribute('a'));
loose(() => {
  const it = make();
  it.setAttribute('onclick', 'window.seen = 1');
  it.click();
  return window.seen;
});
probe(() => {
  const it = make();
  it.dataset.aB = 1;
  it.setAttribute('data-c', 2);
  delete it.dataset.c;
  return [it.getAttribute('data-a-b'), it.dataset.aB, 'c' in it.dataset, { ...it.dataset }];
});
probe(() => {
  const { classList } = make();
  classList.add('a', 'b');
  classList.remove('a');
  return [
    classList.toggle('c'),
    classList.toggle('b', true),
    classList.toggle('b'),
    classList.contains('c'),
    classList.contains('b'),
  ];
});
probe(() => {
  const it = make();
  return [it.classList === it.classList, it.dataset === it.dataset, it.style === it.style];
});
for (const name of ['', 'a b'])
  for (const method of ['add', 'remove', 'toggle'])
    probe((m, n) => make().classList[m](n), method, name);
probe(() => {
  const it = make();
  it.style.backgroundColor = 'red';
  it.style.width = '1px';
  it.style.width = null;
  return [it.style.backgroundColor, it.style.width, it.style.top, it.getAttribute('style')];
});
loose(() => {
  const it = make();
  it.setAttribute('style', 'color: red');
  return it.style.color;
});
loose(() => {
  const it = make();
  it.style = 'color: red';
  return it.style.color;
});
probe(() => {
  const it = Object.assign(make(), { id: 'a', className: 'b c' });
  return [
    it.matches('#a.b'),
    it.matches('[id]'),
    it.matches('.d'),
    it.closest('.c') === it,
    it.closest('.d'),
    it.querySelector('#a'),
    it.querySelectorAll('.b').length,
  ];
});

for (const type of ['text', 'checkbox', 'CheckBox', 'none', 'number', 'range'])
  (/number|range/.test(type) ? loose : probe)((t) => {
    const it = make('input');
    it.type = t;
    const log = [it.type, it.value, it.checked, it.disabled];
    it.value = 'a\nb';
    it.click();
    return [log, it.value, it.checked];
  }, type);
probe(() => {
  const it = make('input');
  it.setAttribute('value', 'a');
  const first = it.value;
  it.value = null;
  it.setAttribute('value', 'b');
  return [first, it.value];
});
probe(() => {
  const it = Object.assign(make('input'), { type: 'checkbox', disabled: true });
  it.click();
  return it.checked;
});
probe(() => {
  const [it, log] = [make(), []];
  it.onclick = (event) =>
    log.push(
      event.type,
      event.isTrusted,
      event.bubbles,
      event.button,
      event.altKey,
      event.ctrlKey,
      event.metaKey,
      event.shiftKey,
    ) && it.click();
  it.click();
  return log;
});
for (const name of 'onblur onchange onclick ondblclick onfocus oninput onkeydown onkeypress onkeyup onmousedown onmousemove onmouseup onpointerdown onpointerup onscroll onsubmit'.split(
  ' ',
))
  probe(
    (n) =>
      [make(), document].map((it) => {
        const log = [it[n]];
        it[n] = (event) => log.push(event.type);
        it.dispatchEvent(new Event(n.slice(2)));
        it[n] = 1;
        return [log, it[n]];
      }),
    name,
  );

probe(() => {
  const [it, observer] = [make(), new MutationObserver(() => {})];
  observer.observe(it, { attributeOldValue: true, childList: true });
  Object.assign(it, { id: 'a', textContent: 'b' }).textContent = 'c';
  it.id = 'd';
  const records = observer.takeRecords();
  observer.disconnect();
  return records.map((r) => [
    r instanceof MutationRecord,
    r.type,
    r.target === it,
    r.attributeName,
    r.oldValue,
    [...r.addedNodes, ...r.removedNodes].map((node) => node.data),
  ]);
});

probe(() => {
  const it = new ErrorEvent('a', { message: 1, error: 2 });
  return [it.message, it.error, new ErrorEvent('a').error];
});
probe(() => {
  const it = new MessageEvent('a', { data: 1, origin: 2, lastEventId: 3 });
  return [it.data, it.origin, it.lastEventId, it.ports, it.source];
});
probe(() => new PromiseRejectionEvent('a', { promise: Promise.resolve(), reason: 1 }).reason);
probe(() => new PromiseRejectionEvent('a'));
probe(() => {
  const log = [];
  window.onerror = (...values) => log.push(values[0], values[4]) > 0;
  reportError(new RangeError('r'));
  window.onerror = null;
  return log;
});
probe(() => [
  onmessage,
  onunhandledrejection,
  onrejectionhandled,
  new MessageChannel().port1.onmessageerror,
]);
for (const name of [
  'cancelAnimationFrame',
  'cancelIdleCallback',
  'requestAnimationFrame',
  'requestIdleCallback',
  'setTimeout',
  'clearTimeout',
  'postMessage',
  'structuredClone',
  'reportError',
  'fetch',
])
  (name === 'setTimeout' ? loose : probe)((n) => window[n](), name);
for (const name of [
  'setTimeout',
  'clearTimeout',
  'queueMicrotask',
  'requestAnimationFrame',
  'fetch',
  'structuredClone',
])
  probe((n) => ({ method: window[n] }).method(() => {}), name);
for (const origin of ['*', '/', 'https://other.test', 'none'])
  loose(
    (o) =>
      new Promise((resolve) => {
        window.onmessage = (event) => resolve(event.data);
        postMessage('came', o);
        setTimeout(resolve, 100, 'lost');
      }),
    origin,
  );
probe(() => [
  scheduler instanceof Scheduler,
  new TaskPriorityChangeEvent('a', { previousPriority: 'background' }).previousPriority,
]);
probe(() => new IdleDeadline());
for (const name of ['getElementById', 'querySelector', 'createElement', 'createTextNode'])
  probe((n) => (0, document[n])('a'), name);
for (const name of ['postTask', 'yield']) probe((n) => (0, scheduler[n])(() => {}), name);
probe(() => [
  typeof createImageBitmap,
  typeof TaskPriorityChangeEvent,
  typeof IdleDeadline,
  typeof Scheduler,
  typeof Element.prototype.matches,
]);
probe(() => typeof trustedTypes.createPolicy('mine', {}));
