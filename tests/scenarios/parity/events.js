// EventTarget, AbortController and MessageChannel.
const target = new EventTarget();
const controller = new AbortController();
target.addEventListener('ping', (event) => console.log('once', event.detail), { once: true });
target.addEventListener('ping', (event) => event.preventDefault(), { signal: controller.signal });
target.addEventListener('ping', { handleEvent: (event) => console.log(event.type, event.target === target) });
const ping = () => target.dispatchEvent(Object.assign(new Event('ping', { cancelable: true }), { detail: 1 }));
console.log(ping());
controller.abort();
console.log(ping(), controller.signal.aborted, controller.signal.reason.name);

const { port1, port2 } = new MessageChannel();
const sent = { list: [1] };
port2.onmessage = ({ data }) => {
  console.log(data, data === sent);
  port2.close();
  const timer = setTimeout((a, b) => console.log(a, b, timer.hasRef()), 1, 'x', 'y');
  const start = Date.now();
  while (Date.now() - start < 5);
  console.log('waited', performance.now() >= 5, typeof process.hrtime.bigint());
};
port1.postMessage(sent);
sent.list.push(2);
try { structuredClone(() => {}); } catch (error) { console.log(error.name); }
