// The selectors that the page understands.
'use strict';

/**
 * Reads a selector made of `#id`, `.class` and `[attribute]` parts, and spaces for descendants.
 * @param {string} selector
 * @returns {(element: any) => boolean}
 */
function readSelector(selector) {
  const steps = selector.trim().split(/\s+/);
  if (!steps.every((step) => /^([#.][\w-]+|\[[\w-]+\])+$/.test(step)))
    host.refuse(`the selector \`${selector}\` is not modelled: use #id, .class or [attribute]`);
  /** @type {(element: any, step: string) => boolean} */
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

module.exports = { readSelector };
