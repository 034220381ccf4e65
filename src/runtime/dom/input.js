// The events that reach an element from the user, or from click().
'use strict';

const { Event, eventKind, stateOf } = require('../web/event');

const KEYS = { altKey: Boolean, ctrlKey: Boolean, metaKey: Boolean, shiftKey: Boolean };
const BUTTON = { ...KEYS, button: () => 0 };
const NOT_CANCELABLE = ['blur', 'change', 'focus', 'input', 'resize', 'scroll'];

/** @type {[types: RegExp, name: string, members: Parameters<typeof eventKind>[1]][]} */
const KINDS = [
  [/^(click|pointer\w+)$/, 'PointerEvent', BUTTON],
  [/^(dblclick|mouse\w+)$/, 'MouseEvent', BUTTON],
  [/^key(down|press|up)$/, 'KeyboardEvent', { ...KEYS, isComposing: Boolean, repeat: Boolean }],
  [/^input$/, 'InputEvent', { isComposing: Boolean }],
];

/** @type {Record<string, typeof Event>} */
const made = {};

/** @param {string} type */
function kindOf(type) {
  const [, name, members] = KINDS.find(([types]) => types.test(type)) ?? [];
  return name && members ? (made[name] ??= eventKind(name, members)) : Event;
}

/** @param {HostEvent} facts */
function eventOfElement({ type, value, element, isInput }) {
  const isClick = type === 'click';
  const Kind = isInput || isClick ? kindOf(type) : Event;
  const cancelable = !NOT_CANCELABLE.includes(type);
  const event = new Kind(type, { bubbles: true, cancelable, composed: type !== 'change' });
  /** @type {any} */
  const target = require('./page').elements[element];
  const isSwallowed = isClick && target?.disabled;
  Object.assign(stateOf(event), { target, isSwallowed, isTrusted: isInput || !isClick });
  for (const key of value === undefined ? [] : ['key', 'data', 'detail'])
    Object.defineProperty(event, key, { value, enumerable: true });
  return event;
}

module.exports = { eventOfElement };
