// What an event says before, during and after its dispatch, on any host.
const say = (when, e) =>
  console.log(
    when,
    [e.type, e.eventPhase, e.target === door, e.srcElement === door, e.currentTarget === door].join(),
    [e.composedPath().length, e.cancelBubble, e.defaultPrevented, e.returnValue, e.isTrusted].join(),
  );
const door = new EventTarget();
const knock = new Event('knock', { cancelable: true, bubbles: 1, composed: true });
console.log([knock.bubbles, knock.cancelable, knock.composed].join());
console.log([Event.NONE, Event.CAPTURING_PHASE, Event.AT_TARGET, Event.BUBBLING_PHASE].join());
say('before', knock);
door.addEventListener('knock', (e) => say('first', e));
door.addEventListener('knock', { handleEvent: (e) => (e.preventDefault(), say('second', e)) });
door.addEventListener('knock', (e) => ((e.cancelBubble = true), say('third', e)));
door.addEventListener('knock', (e) => (e.stopImmediatePropagation(), say('fourth', e)));
door.addEventListener('knock', (e) => say('fifth', e));
console.log(door.dispatchEvent(knock));
say('after', knock);
console.log(door.dispatchEvent(knock));
knock.initEvent?.('ring', false, true);
say('renamed', knock);

const stopped = new Event('knock');
stopped.stopPropagation();
door.dispatchEvent(stopped);

const message = new MessageEvent('message', { data: 1, origin: 'here', lastEventId: '7' });
console.log([message.data, message.origin, message.lastEventId, message.source, message.ports.length].join());
if (typeof CustomEvent === 'function')
  console.log(new CustomEvent('a').detail, new CustomEvent('a', { detail: 3 }).detail);
const all = [knock, message, door, new AbortController(), AbortSignal.abort()];
console.log(all.map((one) => Object.prototype.toString.call(one)).join());
