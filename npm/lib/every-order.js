// everyOrder: runs a test's body under the engine, in one order after another.
'use strict';
const { channel } = require('node:diagnostics_channel');
const { currentRun } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { explore } = require('./explore.js');
const { currentWork } = require('./operation.js');
const { checkOptions, isCount, isTime } = require('./options.js');
const { failureOf } = require('./report.js');
const { settled } = require('./settled.js');
const words = require('./words.js');
const { wrap } = require('./wrap.js');

const USUAL_FAULTS = 1;
/** `evsim test` listens, and leaves such a test alone. */
const calls = channel('evsim:everyOrder');

/** @type {import('./options.js').Rules} */
const RULES = {
  runs: ['a whole number from 1', (value) => isCount(value) && value > 0],
  seed: ['a whole number from 0', isCount],
  schedule: ['the word that a failure gave', (value) => typeof value === 'string'],
  jitter: ['a whole number of milliseconds', isTime],
  faults: ['a whole number up to 1000000', (value) => isCount(value) && value <= 1e6],
  late: ['a whole number of milliseconds', isTime],
  allow: ['a list of hosts', (value) => Array.isArray(value) && value.every((host) => typeof host === 'string' && host !== '')], // prettier-ignore
  beforeEach: ['a function', (value) => typeof value === 'function'],
  afterEach: ['a function', (value) => typeof value === 'function'],
  prove: ['true or false', (value) => typeof value === 'boolean'],
  timeout: ['a whole number of milliseconds from 1', (value) => isTime(value) && value > 0],
  signal: ['an AbortSignal', (value) => typeof value?.addEventListener === 'function'],
  page: ['the path of a file to write', (value) => typeof value === 'string' && value !== ''],
};

/** @param {unknown[]} values */
function choose(...values) {
  if (values.length === 0) throw new TypeError('choose needs at least one value');
  const run = currentRun() ?? currentWork()?.run;
  return run ? run.choose(values) : values[0];
}

/** @type {typeof import('./index.js').everyOrder} */
async function everyOrder(body, options = {}) {
  const file = here()?.path ?? 'test';
  if (typeof body !== 'function') throw new TypeError('everyOrder takes a function, then options');
  checkOptions('everyOrder', options, RULES);
  for (const name of /** @type {const} */ (['runs', 'schedule']))
    if (options.prove && options[name])
      throw new TypeError(`everyOrder: give \`prove\` or \`${name}\`, not both`);
  if (currentRun())
    throw words.noVerdict(
      'it was called within a run. Call it from a test that Node runs directly.',
    );
  calls.publish({});
  const io = /** @type {import('./index.js').Io} */ ({ wrap, choose, settled });
  const caller = { stack: '' };
  Error.captureStackTrace(caller, everyOrder);
  const faults = options.faults ?? USUAL_FAULTS;
  const sparesSockets = options.faults === undefined;
  const verdict = await explore(() => body(io), { ...options, file, faults, sparesSockets });
  const { kind, runs, complete, assumes } = verdict;
  if (kind === 'passed') return { runs, complete, assumes };
  const error = kind === 'failed' ? failureOf(verdict, options) : words.noVerdict(verdict.message);
  // A runner shows the source at the top of the stack, which should be the test and not evsim.
  error.stack = String(caller.stack).replace(/.*/, () => String(error));
  throw error;
}

module.exports = { choose, everyOrder };
