// `document`, and the elements that the scenario declares.
'use strict';

const {
  CHILDREN,
  Control,
  Element,
  HTMLElement,
  ParentNode,
  createElement,
} = require('./elements');
const { DOMException } = require('../errors');
const events = require('../web/events');
const { BY_HOST, needArguments, needReceiver } = require('../web/interfaces');
const { Node, Text } = require('./nodes');
const { completeClass } = require('../unmodelled');
const { refusePageLoad } = require('./window');

const page = host.page();

/** @param {string} wanted */
function missing(wanted) {
  if (host.suppliesElements && /^#[\w-]+$/.test(wanted))
    host.refuse(`the page has no element \`${wanted}\``);
  if (page.elements.length > 0) return null;
  return host.refuse(
    `the page has no elements, so nothing can be \`${wanted}\`; declare them with \`element\` ` +
      'lines in a scenario that names this file with `script`',
  );
}

class Document extends ParentNode {
  title = '';

  get readyState() {
    return 'complete';
  }
  get visibilityState() {
    return 'visible';
  }
  get hidden() {
    return false;
  }
  get nodeType() {
    return 9;
  }
  /** @param {string} id */
  getElementById(id) {
    needReceiver(this, document, 'Document');
    return elements.find((element) => element.id === String(id)) ?? missing(`#${id}`);
  }
  get body() {
    return (
      elements.find((element) => element.id === 'body') ??
      host.refuse('`document.body` is not modelled, unless the scenario has `element body`')
    );
  }
  /** @param {unknown[]} values A tag. */
  createElement(...values) {
    needReceiver(this, document, 'Document');
    needArguments(values.length, 'tagName');
    const tag = `${values[0]}`;
    if (/^[a-z][^\s/>]*$/i.test(tag)) return createElement(tag.toLowerCase());
    throw new DOMException(`'${tag}' is not a valid name.`, 'InvalidCharacterError');
  }
  /** @param {unknown[]} values Its text. */
  createTextNode(...values) {
    needReceiver(this, document, 'Document');
    needArguments(values.length, 'data');
    return new Text(`${values[0]}`);
  }
}
completeClass(Document, 'title');

const document = new Document(BY_HOST);
events.adopt(document, page.target, refusePageLoad);
events.stateOf(document).parent = globalThis;

const elements = page.elements.map(({ target }) => new Control(BY_HOST, target));
page.elements.forEach(({ name, parent }, index) => {
  const outer = elements[parent] ?? document;
  elements[index].id = name;
  events.stateOf(elements[index]).parent = outer;
  outer[CHILDREN].push(elements[index]);
});

/** Whether a listener of it could hold up scrolling. @param {any} target */
const isTopmost = (target) => target === globalThis || target === document || target.id === 'body';

module.exports = {
  document,
  Document,
  Element,
  HTMLElement,
  Node,
  Text,
  elements,
  isTopmost,
  missing,
};
