// Takes one scenario through each measurement, counts the results and tells of what disagrees.
'use strict';
const evsim = require('./evsim');
const { force, mostFrequent, observe, prepare, withExit } = require('./judge');
const { shrink } = require('./shrink');

/** @typedef {{name: string, text: string}} Scenario */
/** @typedef {import('./tally').Tally} Tally */
/** @typedef {import('./judge').Trial} Trial */

const TRIES_WHILE_SHRINKING = 3;
const MOST_ORDERS_FORCED = 8;

/** @param {string} headline @param {string} text @param {Record<string, string>} outputs */
function tell(headline, text, outputs) {
  const lines = Object.entries(outputs).map(
    ([who, output]) => `${who}: ${output.trimEnd().split('\n').join(' | ')}`,
  );
  console.log([headline, text.trimEnd().replace(/^/gm, '    '), ...lines, ''].join('\n'));
}

/** @param {string} name @param {Trial} trial @param {string} output @param {number} shrinkMs */
async function tellOfMiss(name, trial, output, shrinkMs) {
  let smallest = { trial, output };
  /** @param {string} text */
  const showsFault = async (text) => {
    const smaller = await prepare(text, trial.runtime);
    for (let tries = 0; smaller !== null && tries < TRIES_WHILE_SHRINKING; tries++) {
      const seen = await observe(smaller);
      if (seen.verdict !== 'missed') continue;
      smallest = { trial: smaller, output: seen.output };
      return true;
    }
    return false;
  };
  await shrink(trial.text, showsFault, Date.now() + shrinkMs);
  tell(`MISSED on ${trial.runtime.name}: ${name}`, smallest.trial.text, {
    'real  ': smallest.output,
    'evsim ': smallest.trial.usual.output,
  });
}

/** Of a long list, takes orders that are evenly spread. @param {string} name @param {Trial} trial @param {Tally} tally */
async function forceOrders(name, trial, tally) {
  const { outcomes } = await evsim.explore(trial.text, trial.runtime.host);
  const orders = [
    ...new Map(
      outcomes.map((outcome) => [[outcome.exitCode, ...outcome.output].join('\n'), outcome]),
    ).values(),
  ];
  if (orders.length < 2) return;
  tally.racy++;
  const count = Math.min(orders.length, MOST_ORDERS_FORCED);
  for (let index = 0; index < count; index++) {
    const order = orders[Math.floor((index * orders.length) / count)];
    const tries = await force(trial, order);
    if (tries === null) continue;
    tally.orders++;
    if (tries === 1) tally.forcedAtOnce++;
    if (tries > 0) tally.forced++;
    else
      tell(`NOT FORCED on ${trial.runtime.name}: ${name}`, trial.text, {
        [order.schedule]: withExit(`${order.output.join('\n')}\n`, order.exitCode),
      });
  }
}

/**
 * @param {Scenario} scenario @param {Tally} tally
 * @param {{racy: number, shrinkMs: number, tellsUnusual?: boolean, records?: boolean}} limits
 * @returns {Promise<void>}
 */
async function measure({ name, text }, tally, limits) {
  const { runtime } = tally;
  const trial = await prepare(text, runtime);
  if (trial === null) return void tally.skipped++;
  const { output, verdict } = await observe(trial);
  tally.verdicts[verdict]++;
  if (verdict === 'missed') await tellOfMiss(name, trial, output, limits.shrinkMs);
  if (verdict === 'undecided')
    tell(`UNDECIDED on ${runtime.name}: ${name}`, text, { real: output });
  if (runtime.setsDefault) {
    const common = await mostFrequent(trial, output);
    const isNoted = await evsim.notesRace(text, runtime.host);
    const kind = common === trial.usual.output ? tally.right : tally.wrong;
    kind.all++;
    if (isNoted) kind.noted++;
    if (kind === tally.wrong && limits.tellsUnusual)
      tell(`UNUSUAL${isNoted ? ' and noted' : ''} on ${runtime.name}: ${name}`, text, {
        'real ': common,
        evsim: trial.usual.output,
      });
  }
  // Most of a browser's orders hang on its own picks, which no page can force.
  if (!runtime.isBrowser && tally.racy < limits.racy) await forceOrders(name, trial, tally);
}

module.exports = { measure, tell };
