// Making elements. Strings only ever become text nodes or attribute values, never markup.
/* exported byId, make, draw, scrollWithin */

/** @typedef {Record<string, string | number | false>} Attributes One that is false is left out. */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * The same as `make`, for SVG.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function draw(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Brings an item into view in its box, and unlike scrollIntoView leaves the page where it is.
 * @param {HTMLElement} box
 * @param {HTMLElement} item
 */
function scrollWithin(box, item) {
  const top = item.offsetTop - box.scrollTop;
  if (top < 0 || top + item.offsetHeight > box.clientHeight)
    box.scrollTop = item.offsetTop - box.clientHeight / 3;
}
