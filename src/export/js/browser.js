// Helpers that an exported scenario can use in a browser. snippets.h explains the markers.

//// now
// A worker is told when the page began.
const began = Object(self).scenarioBegan ?? performance.timeOrigin + performance.now();

function now() {
  return Math.floor(performance.timeOrigin + performance.now() - began);
}

//// withFrameTime
// Counts a frame's timestamp from the start of the scenario.
/** @type {(callback: (time: number) => void) => (time: number) => void} */
function withFrameTime(callback) {
  return (time) => callback(Math.max(0, Math.floor(performance.timeOrigin + time - began)));
}

//// withoutValues
/** @type {(callback: () => void) => () => void} */
function withoutValues(callback) {
  return () => callback();
}

//// io
// Calls back `ms` from now, in a task that is no timer's: a message on a channel of its own.
/** @type {(callback: () => void, ms?: number) => void} */
function io(callback, ms = 10) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  if (ms > 0) AbortSignal.timeout(Math.ceil(ms)).onabort = () => port2.postMessage(null);
  else port2.postMessage(null);
}

//// sendMessage
const channel = new MessageChannel();
/** @type {(() => void)[]} */
const receivers = [];
channel.port1.onmessage = () => receivers.shift()?.();

/** @type {(receiver: () => void) => void} */
function sendMessage(receiver) {
  receivers.push(receiver); // unless pace
  receivers.push(paced('message', receiver)); // if pace
  channel.port2.postMessage(null);
}

//// on
let hearsErrors = false; // if runWorker
/** @type {(type: string, listener: (value: unknown) => void) => void} */
function on(type, listener) {
  const isError = type === 'uncaughtException';
  hearsErrors ||= isError; // if runWorker
  self.addEventListener(isError ? 'error' : 'unhandledrejection', (event) => {
    event.preventDefault();
    listener('reason' in event ? event.reason : event.error);
  });
}

//// pageElement
// Finds or makes an element. Its textContent is its own text, so setting it keeps the children.
/** @type {(id: string, parent?: HTMLElement) => HTMLElement} */
function pageElement(id, parent = document.body) {
  const found = document.getElementById(id);
  const element = found ?? parent.appendChild(Object.assign(document.createElement('div'), { id }));
  const text = element.insertBefore(new Text(), element.firstChild);
  return Object.defineProperty(element, 'textContent', {
    configurable: true,
    get: () => text.data,
    set(value) {
      text.data = String(primitive(value));
    },
  });
}

//// observeText
/** @type {(element: HTMLElement, callback: () => void) => MutationObserver} */
function observeText(element, callback) {
  const observer = new MutationObserver(() => callback());
  observer.observe(element.childNodes[0], { characterData: true });
  return observer;
}

//// bubblingEvent
/** @type {(type: string, value?: unknown) => Event} */
function bubblingEvent(type, value) {
  return Object.assign(new Event(type, { bubbles: true }), { value });
}

//// listenerOptions
/** @type {(...words: string[]) => AddEventListenerOptions} */
function listenerOptions(...words) {
  return { capture: words.includes('capture'), once: words.includes('once') };
}

//// expectInput
// The user's events, in order. A click must be a real one. The page dispatches the other types
// itself, and so no microtask runs between their listeners, as it would for a real event.
/** @type {(events: {ms: number, type: string, target: HTMLElement, value?: unknown}[]) => void} */
function expectInput(events) {
  const planNext = () => {
    const next = events[0];
    if (next === undefined || next.type === 'click') return;
    AbortSignal.timeout(Math.max(0, next.ms - now())).onabort = () => {
      events.shift();
      next.target.dispatchEvent(bubblingEvent(next.type, next.value));
      planNext();
    };
  };
  /** @type {(event: Event) => void} */
  const noteClick = (event) => {
    if (!event.isTrusted || events[0]?.type !== 'click') return;
    Object.assign(event, { value: events.shift()?.value });
    planNext();
  };
  self.addEventListener('click', noteClick, { capture: true });
  planNext();
}

//// startWorker
// A worker's lines and errors travel with its messages, so that all keep their order.
/** @type {(script: Function) => object} */
function startWorker(script) {
  const source = [
    "'use strict';",
    `self.scenarioBegan = ${began};`, // if now
    `const { ${Object.keys(helpers)} } = (${makeHelpers})();`,
    `runWorker(${script});`,
  ];
  const worker = new Worker(URL.createObjectURL(new Blob(source, { type: 'text/javascript' })));
  worker.addEventListener('message', ({ data: { kind, value } }) => {
    if (kind === 'line') printLine(value);
    if (kind === 'end') endRun(value); // if endRun
    if (kind === 'error') reportError(value);
  });
  return {
    post: (value = null) => worker.postMessage(value),
    /** @type {(listener: (value: unknown) => void) => void} */
    onMessage: (listener) =>
      worker.addEventListener('message', ({ data }) => data.kind === 'value' && listener(data.value)),
    terminate: () => worker.terminate(),
  };
}

//// runWorker
/** @type {(script: (parent: object) => void) => void} */
function runWorker(script) {
  self.addEventListener('error', (event) => {
    event.preventDefault();
    if (hearsErrors) return; // if on
    self.postMessage({ kind: 'error', value: event.error });
  });
  script({
    post: (value = null) => self.postMessage({ kind: 'value', value }),
    /** @type {(listener: (value: unknown) => void) => void} */
    onMessage: (listener) => self.addEventListener('message', ({ data }) => listener(data)),
  });
}

//// printLine
/** @type {(line: string) => void} */
function printLine(line) {
  if (hasEnded) return; // if endRun
  if (!self.document) return self.postMessage({ kind: 'line', value: line }); // if runWorker
  console.log(line); // unless pace
  pace('log', () => console.log(line)); // if pace
}

//// endRun
// A page cannot exit, so it falls silent.
let hasEnded = false;
/** @type {(failure?: string) => void} */
function endRun(failure) {
  if (hasEnded) return;
  hasEnded = true;
  if (!self.document) return self.postMessage({ kind: 'end', value: failure }); // if runWorker
  if (failure !== undefined) console.error(failure);
}

//// checkTime
function checkTime() {
  if (now() > UNTIL) endRun();
}
