// `console`. Every level prints to the one output, so that the order of all lines can be judged.
'use strict';

const { complete } = require('../unmodelled');

/** @type {Record<string, {write: Callback}>} Once a script has one, it may have replaced its `write`. */
const streams = {};
/** The callback of the console's own writes. */
const ignore = () => {};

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
  values.every(printsAsItself) ? values.join(' ') : require('../node/format').format(...values);

/** @type {(name: string) => Callback} */
const printer =
  (name) =>
  (...values) => {
    const text = format(values);
    const line = `${indent ? indent + text.replaceAll('\n', `\n${indent}`) : text}\n`;
    if (streams[name]) streams[name].write(line, ignore);
    else host.write(line);
  };
const [log, error] = [printer('stdout'), printer('stderr')];

/** @param {string} message */
function warn(message) {
  if (host.isNode) require('../node/warnings').warn(message);
}

/** @param {unknown[]} values */
function group(...values) {
  if (values.length > 0) log(...values);
  indent += '  ';
}

/** @type {(label?: string, ...values: unknown[]) => void} */
const timeLog = (label = 'default', ...values) => {
  const start = startTimes.get(label);
  if (start === undefined) return warn(`No such label '${label}' for console.timeEnd()`);
  const ms = host.now() - start;
  log('%s: %s', label, ms < 1000 ? `${ms}ms` : `${(ms / 1000).toFixed(3)}s`, ...values);
};

const console = {
  log,
  info: log,
  debug: log,
  dirxml: log,
  warn: error,
  error,
  group,
  groupCollapsed: group,
  groupEnd() {
    indent = indent.slice(2);
  },
  /** @type {(value: unknown, options?: object) => void} */
  dir: (value, options) =>
    log('%s', require('../node/inspect').inspect(value, { customInspect: false, ...options })),
  /** @type {Callback} */
  trace: (...values) => error('%s', values.length > 0 ? `Trace: ${format(values)}` : 'Trace'),
  /** @type {Callback} */
  assert(condition, ...values) {
    if (condition) return;
    const message = format(values);
    require('../node/failures').noteFailure(message);
    error('%s', message ? `Assertion failed: ${message}` : 'Assertion failed');
  },
  count(label = 'default') {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log('%s: %d', label, counts.get(label));
  },
  countReset(label = 'default') {
    if (!counts.delete(label)) warn(`Count for '${label}' does not exist`);
  },
  time(label = 'default') {
    if (startTimes.has(label)) warn(`Label '${label}' already exists for console.time()`);
    else startTimes.set(label, host.now());
  },
  timeLog,
  timeEnd(label = 'default') {
    timeLog(label);
    startTimes.delete(label);
  },
  clear() {},
};

module.exports = { console: complete(console, 'console'), ignore, streams };
