// Elements. Those that the scenario declares have ids and no tags, so each can act as an <input>.
'use strict';

const { DOMException } = require('../errors');
const events = require('../web/events');
const { BY_HOST, needArguments } = require('../web/interfaces');
const { Node, record } = require('./nodes');
const { readSelector } = require('./selectors');
const { complete, completeClass, refuse, refuseUse } = require('../unmodelled');
const { placeholder } = require('../withheld');

const HANDLER_TYPES = `blur change click dblclick focus input keydown keypress keyup mousedown
  mousemove mouseup pointerdown pointerup scroll submit`;

/** A method that is told the name of each attribute that changes. */
const CHANGED = Symbol('changed');

/** Tags that add no members or behaviour. A name with a dash, which none defines, is one too. */
const PLAIN_TAGS = /^(b|code|div|em|i|p|section|small|span|strong|\w+-[\w-]*)$/;

/** The types of <input> whose value is any line of text. */
const TEXT_TYPES = ['text', 'search', 'tel', 'password'];

/** @type {Record<string, string>} */
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\u00a0': '&nbsp;' };

/** The key of a node's list of elements. */
const CHILDREN = Symbol('children');

/** @type {(node: ParentNode) => HTMLElement[]} */
const descendants = (node) => node[CHILDREN].flatMap((child) => [child, ...descendants(child)]);

/** What the document and an element share. */
class ParentNode extends Node {
  /** @type {HTMLElement[]} */
  [CHILDREN] = [];

  get children() {
    return require('./collections').collection(this[CHILDREN]);
  }
  /** @param {string} selector */
  querySelectorAll(selector) {
    return require('./collections').nodeList(
      descendants(this).filter(readSelector(String(selector))),
    );
  }
  /** @param {string} selector */
  querySelector(selector) {
    const found = descendants(this).find(readSelector(String(selector)));
    return found ?? (this.isConnected ? require('./page').missing(selector) : null);
  }
}
events.defineHandlers(ParentNode.prototype, HANDLER_TYPES);

class Element extends ParentNode {
  get nodeType() {
    return 1;
  }
}

class HTMLElement extends Element {
  #target;
  #text = '';
  #attributes = new Map();
  /** @type {{classList?: object, dataset?: object, style?: object}} */
  #views = {};

  /**
   * @param {symbol} key
   * @param {Cell} target
   */
  constructor(key, target) {
    super(key);
    events.adopt(this, (this.#target = target));
  }
  /** @param {string} selector */
  matches(selector) {
    return readSelector(String(selector))(this);
  }
  /** @type {(selector: string) => HTMLElement | null} */
  closest(selector) {
    return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
  }
  click() {
    host.click(this.#target);
  }

  /** @returns {string} */
  get textContent() {
    return this.#text + this[CHILDREN].map((child) => child.textContent).join('');
  }
  set textContent(value) {
    if (this[CHILDREN].length > 0)
      host.refuse(
        `setting the text of \`${this.id}\` would remove its children, which is not modelled`,
      );
    const oldText = this.#text;
    this.#text = String(value ?? '');
    if (this.isConnected) host.setText(this.#target, this.#text);
    if (oldText || this.#text) this.#record({ type: 'childList', oldText, newText: this.#text });
  }
  get innerText() {
    return this.textContent;
  }
  set innerText(value) {
    if (/[\r\n]/.test(value)) refuseUse('`innerText` with a line break');
    this.textContent = value === null ? '' : `${value}`;
  }
  get innerHTML() {
    if (this[CHILDREN].length > 0) refuseUse('`innerHTML` of an element that has children');
    return this.textContent.replace(/[&<>\u00a0]/g, (it) => ENTITIES[it]);
  }
  set innerHTML(value) {
    if (/[<&]/.test(value)) host.refuse('`innerHTML` with markup is not modelled');
    this.textContent = value === null ? '' : `${value}`;
  }

  /** @param {Omit<Mutation, 'target'>} change */
  #record(change) {
    record({ ...change, target: this });
  }
  /** @type {(name: string, value: string | null) => void} */
  #change(name, value) {
    const attributeName = String(name).toLowerCase();
    const oldValue = this.getAttribute(attributeName);
    if (value === null && !this.#attributes.delete(attributeName)) return;
    if (value !== null) this.#attributes.set(attributeName, value);
    Object(this)[CHANGED]?.(attributeName);
    this.#record({ type: 'attributes', attributeName, oldValue });
  }
  /** @type {(name: string) => string | null} */
  getAttribute(name) {
    return this.#attributes.get(String(name).toLowerCase()) ?? null;
  }
  /** @param {string} name */
  hasAttribute(name) {
    return this.getAttribute(name) !== null;
  }
  /** @param {any[]} values A name and a value. */
  setAttribute(...values) {
    needArguments(values.length, 'name', 'value');
    const name = `${values[0]}`;
    if (!/^[^\s/=>]+$/.test(name))
      throw new DOMException(`'${name}' is not a valid attribute name.`, 'InvalidCharacterError');
    if (/^on/i.test(name) && name.toLowerCase() in this) refuseUse(`the attribute \`${name}\``);
    this.#change(name, `${values[1]}`);
  }
  /** @param {string} name */
  removeAttribute(name) {
    this.#change(name, null);
  }
  /** @param {string} name */
  toggleAttribute(name, isOn = !this.hasAttribute(name)) {
    if (Boolean(isOn) !== this.hasAttribute(name)) this.#change(name, isOn ? '' : null);
    return Boolean(isOn);
  }
  get id() {
    return this.getAttribute('id') ?? '';
  }
  set id(value) {
    this.setAttribute('id', value);
  }
  get className() {
    return this.getAttribute('class') ?? '';
  }
  set className(value) {
    this.setAttribute('class', value);
  }
  get hidden() {
    return this.hasAttribute('hidden');
  }
  set hidden(isOn) {
    this.toggleAttribute('hidden', Boolean(isOn));
  }

  get classList() {
    return (this.#views.classList ??= require('./attribute-views').classListOf(this));
  }
  get dataset() {
    return (this.#views.dataset ??= require('./attribute-views').datasetOf(this, this.#attributes));
  }
  get style() {
    return (this.#views.style ??= require('./attribute-views').styleOf(this));
  }
  set style(text) {
    this.setAttribute('style', text);
  }
}
for (const name of Object.keys(host.members('Element.prototype') ?? {})) {
  const member = Object.getOwnPropertyDescriptor(HTMLElement.prototype, name);
  if (member) Object.defineProperty(Element.prototype, name, member);
}
completeClass(Element);
completeClass(HTMLElement);

/** What a form's controls add. */
class Control extends HTMLElement {
  /** @type {string | undefined} */
  #value;
  #lastInput = -1;
  #isCheckedSet = false;

  get #cell() {
    return events.stateOf(this).cell;
  }
  /** @param {string} name */
  [CHANGED](name) {
    if (name === 'type' && ['radio', 'submit', 'reset', 'file'].includes(this.type))
      refuseUse(`an input of type \`${this.type}\``);
    host.setCheckbox(this.#cell, this.type === 'checkbox' && !this.disabled);
    if (name === 'checked' && !this.#isCheckedSet)
      host.setChecked(this.#cell, this.hasAttribute('checked'));
  }
  click() {
    if (!this.disabled) super.click();
  }
  /** What the user last typed, unless the script has set it since. */
  get value() {
    const [index, typed] = this.isConnected ? host.lastInput(this.#cell) : [-1, ''];
    if (index !== this.#lastInput) return typed;
    const value = this.#value ?? this.getAttribute('value');
    if (this.type === 'checkbox') return value ?? 'on';
    if (!TEXT_TYPES.includes(this.type))
      refuseUse(`the value of an input of type \`${this.type}\``);
    // A declared element may be a <textarea>.
    return (this.isConnected ? value : value?.replace(/[\r\n]/g, '')) ?? '';
  }
  set value(value) {
    if (this.isConnected) [this.#lastInput] = host.lastInput(this.#cell);
    this.#value = value === null ? '' : `${value}`;
  }
  get type() {
    const type = this.getAttribute('type')?.toLowerCase() ?? '';
    const others =
      /^(button|checkbox|color|date(time-local)?|email|file|hidden|image|month|number|radio|range|reset|submit|time|url|week)$/;
    return TEXT_TYPES.includes(type) || others.test(type) ? type : 'text';
  }
  set type(value) {
    this.setAttribute('type', value);
  }
  get checked() {
    return host.isChecked(this.#cell);
  }
  set checked(isOn) {
    this.#isCheckedSet = true;
    host.setChecked(this.#cell, Boolean(isOn));
  }
  get disabled() {
    return this.hasAttribute('disabled');
  }
  set disabled(isOn) {
    this.toggleAttribute('disabled', Boolean(isOn));
  }
}
complete(Control.prototype, 'HTMLInputElement.prototype');
for (const name of ['requestSubmit', 'submit'])
  Reflect.set(Control.prototype, name, placeholder(`HTMLFormElement.${name}`, 'function'));

/**
 * Stands behind an element whose tag has members of its own, such as an image's `src`.
 * @param {string} tag
 */
function unknownMembers(tag) {
  /** @type {(key: string | symbol) => boolean} */
  const isSafe = (key) => typeof key === 'symbol' || key === 'then' || key in HTMLElement.prototype;
  /** @type {(key: string | symbol) => never} */
  const stop = (key) => refuse(`<${tag}>.${String(key)}`);
  return new Proxy(HTMLElement.prototype, {
    get: (known, key, self) => (isSafe(key) ? Reflect.get(known, key, self) : stop(key)),
    set: (known, key, value, self) =>
      isSafe(key) ? Reflect.set(known, key, value, self) : stop(key),
    getPrototypeOf: (known) => known,
  });
}

/**
 * An element that is in no tree.
 * @param {string} tag In lower case.
 */
function createElement(tag) {
  const element = new (tag === 'input' ? Control : HTMLElement)(BY_HOST, host.newNode());
  Object.defineProperties(element, {
    tagName: { value: tag.toUpperCase() },
    nodeName: { value: tag.toUpperCase() },
  });
  if (tag === 'input' || PLAIN_TAGS.test(tag)) return element;
  Object.defineProperty(element, CHANGED, {
    value(/** @type {string} */ name) {
      if (!/^(class|id|style|title|hidden|data-.*)$/.test(name))
        refuseUse(`the attribute \`${name}\` of \`<${tag}>\``);
    },
  });
  return Object.setPrototypeOf(element, unknownMembers(tag));
}

module.exports = { CHILDREN, Control, Element, HTMLElement, ParentNode, createElement };
