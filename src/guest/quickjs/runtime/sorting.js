// V8's way to sort a short array. The standard leaves the result open if the comparison is no true
// order, as with `(a, b) => a > b`, and programs have such comparisons.
'use strict';

/** From this length on V8 merges, which is not copied here. */
const LONG = 64;

/** @type {(items: unknown[], precedes: (a: unknown, b: unknown) => boolean) => void} */
function sortShort(items, precedes) {
  if (items.length < 2) return;
  const falls = precedes(items[1], items[0]);
  let sorted = 2;
  while (sorted < items.length && precedes(items[sorted], items[sorted - 1]) === falls) sorted++;
  if (falls) items.unshift(...items.splice(0, sorted).reverse());
  for (; sorted < items.length; sorted++) {
    let [low, high] = [0, sorted];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (precedes(items[sorted], items[middle])) high = middle;
      else low = middle + 1;
    }
    items.splice(low, 0, ...items.splice(sorted, 1));
  }
}

/**
 * Sorts in place. Returns false, having done nothing, if the list is long.
 * @type {(list: any, compare: Callback) => boolean}
 */
function sort(list, compare) {
  const { length } = list;
  if (!(length < LONG)) {
    host.assumeTrueOrder();
    return false;
  }
  const items = [];
  let count = 0;
  for (let i = 0; i < length; i++) {
    const item = list[i];
    count += Number(i in list);
    if (item !== undefined) items.push(item);
  }
  sortShort(items, (a, b) => +compare(a, b) < 0);
  for (let i = 0; i < length; i++) {
    if (i < count) list[i] = items[i];
    else delete list[i];
  }
  return true;
}

module.exports = { sort };
