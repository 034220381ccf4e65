// Checks options, since one that is misspelt would quietly change what a pass means.
'use strict';
const { inspect } = require('node:util');

/** @typedef {Record<string, [wanted: string, fits: (value: any) => boolean]>} Rules */

/** @param {any} value */
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
/** @param {any} value */
const isTime = (value) => isCount(value) && value < 2 ** 31;

/** @type {(who: string, options: any, rules: Rules) => void} */
function checkOptions(who, options, rules) {
  if (typeof options !== 'object' || options === null)
    throw new TypeError(`${who}: the options must be an object, not ${inspect(options)}`);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new TypeError(`${who}: there is no option \`${name}\`; there are ${known}`);
    }
    const [wanted, fits] = rules[name];
    if (value !== undefined && !fits(value))
      throw new TypeError(`${who}: \`${name}\` must be ${wanted}, not ${inspect(value)}`);
  }
}

module.exports = { checkOptions, isCount, isTime };
