// What has happened in a run that is told in detail, for the story of its failure.
'use strict';
const { perRun } = require('./patch.js');

/**
 * @typedef {object} Entry
 * @property {string} what As the engine was told it, such as "seats.has('A1')" or "GET /cart → 200".
 * @property {import('./places.js').Place | undefined} place
 * @property {import('./places.js').Place | undefined} caller The line in another file that led there.
 * @property {'call' | 'event' | 'detail'} kind A detail is shown only if the failure hangs on it.
 * @property {unknown} key What it is about: entries with the same key belong together.
 * @property {string} [outcome]
 */

/** @type {(run: import('./run.js').Run) => Entry[]} */
const historyOf = perRun(() => []);

/** Each event from outside, whether or not it came before the failure. @type {(run: import('./run.js').Run) => Entry[]} */
const expectedIn = perRun(() => []);

/** What follows a failure is no part of its story. @type {(run: any, entry: Entry) => void} */
const record = (run, entry) => void (run.failure || historyOf(run).push(entry));

module.exports = { expectedIn, historyOf, record };
