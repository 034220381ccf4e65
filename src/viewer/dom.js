// Making elements. Strings only ever become text nodes or attribute values, never markup.
/* exported byId, make, draw, scrollWithin, fitTallest */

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
  const { top, height } = item.getBoundingClientRect();
  const below = top - box.getBoundingClientRect().top;
  const room = box.clientHeight - height;
  if (below < 0 || below > room)
    box.scrollTop += below - Math.max(0, Math.min(box.clientHeight / 3, room));
}

/**
 * Sets a variable of the style to the height that a box needs for the tallest of its contents, so
 * that none is cut and nothing moves between steps. The style must let a box that is `measured` take
 * its own height.
 * @template T
 * @param {string} variable
 * @param {HTMLElement} box
 * @param {T[]} contents
 * @param {(content: T) => void} show
 */
function fitTallest(variable, box, contents, show) {
  box.classList.add('measured');
  const heights = contents.map((content) => (show(content), box.getBoundingClientRect().height));
  box.classList.remove('measured');
  document.documentElement.style.setProperty(variable, `${Math.ceil(Math.max(0, ...heights))}px`);
}
