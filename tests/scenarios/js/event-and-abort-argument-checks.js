// Bad arguments are errors, with each host's own names and codes.
const target = new EventTarget();
const nothing = () => {};
const attempts = {
  'nameless event': () => new Event(),
  'symbol for a type': () => new Event(Symbol()),
  'number for options': () => new Event('a', 1),
  'null for options': () => new Event('a', null),
  'no listener': () => target.addEventListener('a'),
  'word for a listener': () => target.addEventListener('a', 'b'),
  'word for capture': () => target.addEventListener('a', nothing, 'b'),
  'object for an event': () => target.dispatchEvent({ type: 'a' }),
  'no event': () => target.dispatchEvent(),
  'foreign this': () => target.addEventListener.call({}, 'a', nothing),
  'new signal': () => new AbortSignal(),
  'negative timeout': () => AbortSignal.timeout(-1),
  'missing timeout': () => AbortSignal.timeout(),
  'half a timeout': () => AbortSignal.timeout(0.5),
  'any of nothing': () => AbortSignal.any(),
  'any of a number': () => AbortSignal.any([1]),
  'aborted throws': () => AbortSignal.abort().throwIfAborted(),
  'new port': () => new MessagePort(),
  'no message': () => new MessageChannel().port1.postMessage(),
};
for (const [name, attempt] of Object.entries(attempts)) {
  try {
    attempt();
    console.log(`${name}: accepted`);
  } catch (error) {
    console.log(`${name}: ${error.name} ${error.code}`);
  }
}
