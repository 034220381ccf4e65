// `document`, and the elements that the scenario declares. They have ids, and no tags.
'use strict';

const { EventTarget, adopt, defineHandlers } = require('./events');
const { withhold } = require('./unmodelled');
const { refusePageLoad } = require('./window');

const page = host.page();
const handlerTypes = `blur change click dblclick focus input keydown keypress keyup mousedown
  mousemove mouseup pointerdown pointerup scroll submit`;

/** @type {((record: Mutation) => void)[]} */
const mutationWatchers = [];

/** @param {string} name */
const dashed = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/**
 * Reads a selector made of `#id`, `.class` and `[attribute]` parts, and spaces for descendants.
 * @param {string} selector
 * @returns {(element: HTMLElement) => boolean}
 */
function readSelector(selector) {
  const steps = selector.trim().split(/\s+/);
  if (!steps.every((step) => /^([#.][\w-]+|\[[\w-]+\])+$/.test(step)))
    host.refuse(`the selector \`${selector}\` is not modelled: use #id, .class or [attribute]`);
  /** @type {(element: HTMLElement, step: string) => boolean} */
  const fits = (element, step) =>
    [...step.matchAll(/([#.[])([\w-]+)/g)].every(([, mark, name]) => {
      if (mark === '#') return element.id === name;
      return mark === '.' ? element.classList.contains(name) : element.hasAttribute(name);
    });
  return (element) => {
    let next = steps.length - 1;
    if (!fits(element, steps[next--])) return false;
    for (let outer = element.parentElement; outer && next >= 0; outer = outer.parentElement)
      if (fits(outer, steps[next])) next--;
    return next < 0;
  };
}

/** What the document and an element share. */
class ParentNode extends EventTarget {
  /** @type {HTMLElement[]} */
  children = [];
  /** @type {ParentNode | null} */
  parentNode = null;

  /** @param {ParentNode | null} node */
  contains(node) {
    while (node && node !== this) node = node.parentNode;
    return Boolean(node);
  }
  /** @param {string} selector */
  querySelectorAll(selector) {
    return descendants(this).filter(readSelector(String(selector)));
  }
  /** @param {string} selector */
  querySelector(selector) {
    return this.querySelectorAll(selector)[0] ?? missing(selector);
  }
}
defineHandlers(ParentNode.prototype, handlerTypes);
withhold(
  ParentNode.prototype,
  '',
  `append() appendChild() childNodes cloneNode() firstChild getElementsByClassName()
   getElementsByTagName() insertBefore() lastChild prepend() removeChild() replaceChild()
   replaceChildren()`,
);

/** @type {(node: ParentNode) => HTMLElement[]} */
const descendants = (node) => node.children.flatMap((child) => [child, ...descendants(child)]);

/** @param {string} wanted */
function missing(wanted) {
  if (page.elements.length > 0) return null;
  return host.refuse(
    `the page has no elements, so nothing can be \`${wanted}\`; declare them with \`element\` ` +
      'lines in a scenario that names this file with `script`',
  );
}

class HTMLElement extends ParentNode {
  #target;
  #text = '';
  #attributes = new Map();
  #value = '';
  #lastInput = -1;
  /** @type {object | undefined} */
  #style;

  /**
   * @param {string} id
   * @param {Cell} target
   */
  constructor(id, target) {
    super();
    adopt(this, (this.#target = target));
    this.#attributes.set('id', id);
  }
  /** @returns {HTMLElement | null} */
  get parentElement() {
    return this.parentNode instanceof HTMLElement ? this.parentNode : null;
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
    return this.#text + this.children.map((child) => child.textContent).join('');
  }
  set textContent(value) {
    if (this.children.length > 0)
      host.refuse(
        `setting the text of \`${this.id}\` would remove its children, which is not modelled`,
      );
    const oldText = this.#text;
    host.setText(this.#target, (this.#text = String(value ?? '')));
    if (oldText || this.#text) this.#record({ type: 'childList', oldText, newText: this.#text });
  }
  get innerText() {
    return this.textContent;
  }
  set innerText(value) {
    this.textContent = value;
  }
  get innerHTML() {
    return this.textContent;
  }
  set innerHTML(value) {
    if (/[<&]/.test(value)) host.refuse('`innerHTML` with markup is not modelled');
    this.textContent = value;
  }

  /** What the user last typed, unless the script has set it since. */
  get value() {
    const [index, typed] = host.lastInput(this.#target);
    return index === this.#lastInput ? this.#value : typed;
  }
  set value(value) {
    [this.#lastInput] = host.lastInput(this.#target);
    this.#value = String(value);
  }

  /** @param {Omit<Mutation, 'target'>} change */
  #record(change) {
    for (const watch of mutationWatchers) watch({ ...change, target: this });
  }
  /** @type {(name: string, value: string | null) => void} */
  #change(name, value) {
    const attributeName = String(name).toLowerCase();
    const oldValue = this.getAttribute(attributeName);
    if (value === null && !this.#attributes.delete(attributeName)) return;
    if (value !== null) this.#attributes.set(attributeName, value);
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
  /** @type {(name: string, value: unknown) => void} */
  setAttribute(name, value) {
    this.#change(name, String(value));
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
  get className() {
    return this.getAttribute('class') ?? '';
  }
  set className(value) {
    this.setAttribute('class', value);
  }
  get disabled() {
    return this.hasAttribute('disabled');
  }
  set disabled(isOn) {
    this.toggleAttribute('disabled', Boolean(isOn));
  }
  get hidden() {
    return this.hasAttribute('hidden');
  }
  set hidden(isOn) {
    this.toggleAttribute('hidden', Boolean(isOn));
  }

  get classList() {
    const names = () => this.className.split(/\s+/).filter(Boolean);
    const list = {
      /** @param {string} name */
      contains: (name) => names().includes(name),
      /** @type {(...added: string[]) => void} */
      add: (...added) => this.setAttribute('class', [...new Set([...names(), ...added])].join(' ')),
      /** @type {(...gone: string[]) => void} */
      remove: (...gone) => {
        if (this.hasAttribute('class'))
          this.className = names()
            .filter((it) => !gone.includes(it))
            .join(' ');
      },
      /** @type {(name: string, isOn?: boolean) => boolean} */
      toggle(name, isOn = !list.contains(name)) {
        if (Boolean(isOn) !== list.contains(name)) (isOn ? list.add : list.remove)(name);
        return Boolean(isOn);
      },
    };
    return list;
  }
  get dataset() {
    /** @param {string | symbol} key */
    const name = (key) => `data-${dashed(String(key))}`;
    return new Proxy(Object.create(null), {
      get: (_, key) => this.getAttribute(name(key)) ?? undefined,
      has: (_, key) => this.hasAttribute(name(key)),
      set: (_, key, value) => (this.setAttribute(name(key), value), true),
      deleteProperty: (_, key) => (this.removeAttribute(name(key)), true),
    });
  }
  get style() {
    this.#style ??= new Proxy(Object.create(null), {
      get: (rules, key) => rules[key] ?? '',
      set: (rules, key, value) => {
        if ((rules[key] ?? '') === String(value)) return true;
        rules[key] = String(value);
        const lines = Object.entries(rules).filter(([, text]) => text);
        this.setAttribute('style', lines.map(([it, text]) => `${dashed(it)}: ${text};`).join(' '));
        return true;
      },
    });
    return this.#style;
  }
}
withhold(
  HTMLElement.prototype,
  'Element.',
  `after() animate() before() blur() checked clientHeight clientWidth focus() getBoundingClientRect()
   insertAdjacentHTML() offsetHeight offsetLeft offsetTop offsetWidth outerHTML remove()
   replaceWith() requestSubmit() scrollHeight scrollIntoView() scrollTop src submit() tagName`,
);

class Document extends ParentNode {
  readyState = 'complete';
  visibilityState = 'visible';
  hidden = false;
  title = '';

  /** @param {string} id */
  getElementById(id) {
    return elements.find((element) => element.id === String(id)) ?? missing(`#${id}`);
  }
  get body() {
    return (
      elements.find((element) => element.id === 'body') ??
      host.refuse('`document.body` is not modelled, unless the scenario has `element body`')
    );
  }
}
withhold(
  Document.prototype,
  'document.',
  `activeElement cookie createComment() createDocumentFragment() createElement() createEvent()
   createTextNode() documentElement{} fonts{} head{} startViewTransition() write()`,
);

const document = new Document();
adopt(document, page.target, refusePageLoad);

const elements = page.elements.map(({ name, target }) => new HTMLElement(name, target));
page.elements.forEach(({ parent }, index) => {
  const outer = elements[parent] ?? document;
  elements[index].parentNode = outer;
  outer.children.push(elements[index]);
});

module.exports = { document, HTMLElement, elements, mutationWatchers };
