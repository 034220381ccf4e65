// everyOrder: runs a test's body under the engine, in one order after another.
'use strict';
const { currentRun } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { currentWork } = require('./operation.js');
const { checkOptions, isCount, isTime } = require('./options.js');
const { conclude } = require('./report.js');
const { Session } = require('./session.js');
const { surround } = require('./surroundings.js');
const words = require('./words.js');
const { wrap } = require('./wrap.js');

/** @typedef {import('./index.js').Options} Options */

const USUAL_FAULTS = 1;
/** A body that is still going after so many steps is taken never to end. */
const MOST_STEPS = 20000;

/** @type {import('./options.js').Rules} */
const RULES = {
  runs: ['a whole number from 1', (value) => isCount(value) && value > 0],
  seed: ['a whole number from 0', isCount],
  schedule: ['the word that a failure gave', (value) => typeof value === 'string'],
  jitter: ['a whole number of milliseconds', isTime],
  faults: ['a whole number up to 1000000', (value) => isCount(value) && value <= 1e6],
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

/** @param {Options} options @param {string} file */
function argumentsFor(options, file) {
  const { runs, faults = USUAL_FAULTS, seed, schedule, jitter, timeout } = options;
  const flags = {
    runs,
    seed,
    schedule,
    jitter,
    faults,
    timeout: timeout && `${timeout}ms`,
    output: options.page,
    'max-steps': MOST_STEPS,
  };
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  return [
    '--every-order',
    ...(options.prove ? ['--keep-going'] : []),
    ...given.flatMap(([name, value]) => [`--${name}`, `${value}`]),
    '--',
    file,
  ];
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
  options.signal?.throwIfAborted();
  const io = /** @type {import('./index.js').Io} */ ({ wrap, choose });
  const caller = { stack: '' };
  Error.captureStackTrace(caller, everyOrder);
  const enter = await surround(file);
  const session = new Session(
    () => (enter(/** @type {any} */ (currentRun())), body(io)),
    options.timeout,
  );
  try {
    const { output, errors } = await session.perform(argumentsFor(options, file), options.signal);
    if (output === '') throw words.noVerdict(errors.replace(/^evsim: error: /, '').trimEnd());
    return conclude(JSON.parse(output), session, options);
  } catch (/** @type {any} */ error) {
    // A runner shows the source at the top of the stack, which should be the test and not evsim.
    if (/^EVSIM_/.test(error?.code)) error.stack = String(caller.stack).replace(/.*/, () => error);
    throw error;
  }
}

module.exports = { choose, everyOrder };
