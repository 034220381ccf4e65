// `console`. Every level prints to the one output, so that the order of all lines can be judged.
'use strict';

const { withhold } = require('./unmodelled');

let indent = '';
/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Map<string, number>} */
const startTimes = new Map();

/** @param {unknown} value */
const printsAsItself = (value) =>
  typeof value === 'string'
    ? !value.includes('%')
    : typeof value === 'number' && !Object.is(value, -0);

/** @param {unknown[]} values */
const format = (values) =>
  values.every(printsAsItself) ? values.join(' ') : require('./format').format(...values);

/** @param {unknown[]} values */
function log(...values) {
  const text = format(values);
  host.write(`${indent && text.includes('\n') ? text.replace(/^/gm, indent) : indent + text}\n`);
}

/** @param {unknown[]} values */
function group(...values) {
  if (values.length > 0) log(...values);
  indent += '  ';
}

/** @type {(label?: string, ...values: unknown[]) => void} */
const timeLog = (label = 'default', ...values) => {
  const start = startTimes.get(label);
  if (start === undefined) return;
  const ms = host.now() - start;
  log('%s: %s', label, ms < 1000 ? `${ms}ms` : `${(ms / 1000).toFixed(3)}s`, ...values);
};

const console = {
  log,
  info: log,
  debug: log,
  warn: log,
  error: log,
  group,
  groupCollapsed: group,
  groupEnd() {
    indent = indent.slice(2);
  },
  /** @type {(value: unknown, options?: object) => void} */
  dir: (value, options) => log('%s', require('./inspect').inspect(value, options)),
  /** @type {Callback} */
  trace: (...values) => log('%s', values.length > 0 ? `Trace: ${format(values)}` : 'Trace'),
  /** @type {Callback} */
  assert(condition, ...values) {
    if (condition) return;
    const message = format(values);
    host.fail(message);
    log('%s', message ? `Assertion failed: ${message}` : 'Assertion failed');
  },
  count(label = 'default') {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log('%s: %d', label, counts.get(label));
  },
  countReset(label = 'default') {
    counts.delete(label);
  },
  time(label = 'default') {
    if (!startTimes.has(label)) startTimes.set(label, host.now());
  },
  timeLog,
  timeEnd(label = 'default') {
    timeLog(label);
    startTimes.delete(label);
  },
  clear() {},
};

module.exports = { console: withhold(console, 'console.', 'Console() table()') };
