// The methods that depend on a locale, for en-US with no options. Any other use is refused.
'use strict';

const { refuseUse } = require('../../../runtime/unmodelled');

/** Unicode's default order of the printable characters of ASCII, whatever their case. */
const ORDER = '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz';

/** @type {(left: number[], right: number[]) => number} */
function compareLists(left, right) {
  const at = left.findIndex((item, i) => item !== right[i]);
  return Math.sign(at < 0 ? left.length - right.length : left[at] - (right[at] ?? -1));
}

/** @type {(left: unknown, right: unknown) => number} */
function compare(left, right) {
  const texts = [left, right].map((text) => [...String(text)]);
  const [a, b] = texts.map((text) => text.map((it) => ORDER.indexOf(it.toLowerCase())));
  if (a.includes(-1) || b.includes(-1)) refuseUse('`String.localeCompare` of text beyond ASCII');
  const [x, y] = texts.map((text) => text.map((it) => Number(it !== it.toLowerCase())));
  return compareLists(a, b) || compareLists(x, y);
}

/** @param {string} digits */
const grouped = (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ',');

/**
 * It rounds the shortest decimal form, where `toFixed` would round the binary value.
 * @param {number} number
 */
function numberText(number) {
  const sign = number < 0 || Object.is(number, -0) ? '-' : '';
  if (!Number.isFinite(number)) return Number.isNaN(number) ? 'NaN' : `${sign}∞`;
  const [mantissa, exponent] = Math.abs(number).toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const shift = Number(exponent) - digits.length + 5;
  const scaled =
    shift < 0 ? BigInt(digits) / 10n ** BigInt(-shift) : BigInt(digits) * 10n ** BigInt(shift);
  const thousandths = (scaled + 5n) / 10n;
  const fraction = `.${String(thousandths % 1000n).padStart(3, '0')}`.replace(/\.?0+$/, '');
  return sign + grouped(String(thousandths / 1000n)) + fraction;
}

/** @param {Date} date */
const dayText = (date) => `${date.getMonth() + 1}/${date.getDate()}/${date.getFullYear()}`;

/** @param {Date} date */
function timeText(date) {
  const rest = [date.getMinutes(), date.getSeconds()].map((it) => String(it).padStart(2, '0'));
  return `${[date.getHours() % 12 || 12, ...rest].join(':')} ${date.getHours() < 12 ? 'AM' : 'PM'}`;
}

/** @type {(...parts: ((date: Date) => string)[]) => (date: Date) => string} */
const dateText =
  (...parts) =>
  (date) =>
    Number.isNaN(+date) ? 'Invalid Date' : parts.map((part) => part(date)).join(', ');

/** @type {Record<string, Callback>} */
const methods = {
  'BigInt.toLocaleString': (value) => grouped(String(value)),
  'Date.toLocaleDateString': dateText(dayText),
  'Date.toLocaleString': dateText(dayText, timeText),
  'Date.toLocaleTimeString': dateText(timeText),
  'Number.toLocaleString': (value) => numberText(Number(value)),
  'String.localeCompare': compare,
};

/** @type {(name: string, self: unknown, values: unknown[]) => unknown} */
function inEnglish(name, self, values) {
  const method = methods[name];
  const [locale = 'en', options] = values.slice(method.length - 1);
  if ((locale !== 'en' && locale !== 'en-US') || options !== undefined)
    refuseUse(`\`${name}\` with options, or a locale other than en-US,`);
  return method(self, values[0]);
}

module.exports = { inEnglish };
