// Which options are read and when, what a passive listener may do, and how a listener object is called.
const reads = [];
const spy = (values) => new Proxy(values, { get: (all, key) => (reads.push(String(key)), all[key]) });
const say = (what) => console.log(`${what}: ${reads.splice(0).join()}`);
const target = new EventTarget();
new Event('a', spy({}));
say('Event');
new CustomEvent('a', spy({}));
say('CustomEvent');
target.addEventListener('a', null, spy({}));
say('add');
target.removeEventListener('a', null, spy({}));
say('remove');
target.addEventListener('a', spy({ handleEvent() {} }), { once: true });
say('object added');
target.dispatchEvent(new Event('a'));
say('object called');

addEventListener('error', (event) => (event.preventDefault(), console.log('error', event.error.name)));
target.addEventListener('b', { handleEvent: 42 });
target.dispatchEvent(new Event('b'));
queueMicrotask(() => null.member);
queueMicrotask((...values) => console.log('values', values.length), 1, 2);

for (const passive of [0, 1]) {
  target.addEventListener('c', (event) => (event.returnValue = false), { passive, once: true });
  console.log('passive', passive, target.dispatchEvent(new Event('c', { cancelable: true })));
}
document.addEventListener('wheel', (event) => event.preventDefault());
console.log('wheel', document.dispatchEvent(new Event('wheel', { cancelable: true })));
const trust = () => Object.getOwnPropertyDescriptor(new Event('a'), 'isTrusted').get;
console.log(typeof trust(), trust() === trust(), Event.length, CustomEvent.length);
const interval = setInterval(() => (console.log('2^32 is 0'), clearTimeout(`${interval}`)), 2 ** 32);
