// How the processes of `evsim test` tell each other things: a file for each job, a line for each
// record. A job is one start of a runner by the user's command.
'use strict';
const { appendFileSync, closeSync, fstatSync, openSync, readSync } = require('node:fs');

/**
 * @typedef {object} Settings What the command line asked for, and where the records are.
 * @property {string} folder Of the jobs' files.
 * @property {string} root What the names of test files are relative to.
 * @property {number} [runs]
 * @property {number} seed
 * @property {number} [jitter]
 * @property {number} [late]
 * @property {number} faults
 * @property {string[]} allow
 * @property {string} [schedule]
 * @property {string} [pages]
 *
 * @typedef {object} Task What a pass does with one test.
 * @property {boolean} [isFirst] The runner's own run is left out, and there is one run in its place.
 * @property {number} [sample] Which one that is. 0 is the usual order.
 * @property {string} [profile] For that: from the usual order's result.
 * @property {string} [schedule] The one run to make, in place of a search.
 *
 * @typedef {object} Pass One run of the runner.
 * @property {'opening' | 'plain' | 'further'} kind Only the first two write what the runner writes.
 * @property {string[]} [files] The keys of the files to run, if not all.
 * @property {Task} [every] For each test, unless there are `tasks`.
 * @property {Record<string, Task>} [tasks] By id.
 *
 * @typedef {{ id: string, file: string, name: string, project?: string }} Test
 * @typedef {'passed' | 'failed' | 'skipped'} Outcome
 *
 * @typedef {object} Result Of a task.
 * @property {'steady' | 'passed' | 'failed' | 'unrepeatable' | 'unknown'} is
 * @property {number} runs
 * @property {number} [steps] How many the usual order has.
 * @property {string} [profile] What the samplers learnt from it.
 * @property {string} [reason]
 * @property {string} [error]
 * @property {string} [schedule]
 * @property {string} [story]
 * @property {string} [page]
 *
 * @typedef {{ is: 'pass', pass: Pass }
 *   | { is: 'real', test: Test, outcome: Outcome, error?: string }
 *   | { is: 'trouble', file?: string, name: string, error: string }
 *   | { is: 'running', id: string, pid: number }
 *   | { is: 'result', id: string, result: Result }
 *   | { is: 'passOver', file?: string, status: number, output: string }
 *   | { is: 'refusal', message: string }
 *   | { is: 'jobOver' }} Entry
 */

/** One write, so that lines from several workers do not mix. @type {(file: string, record: Entry) => void} */
const writeRecord = (file, record) => appendFileSync(file, `${JSON.stringify(record)}\n`);

/** Gives a function that returns the whole lines added since it was last called. @param {string} file */
function follow(file) {
  let position = 0;
  return () => {
    const descriptor = openSync(file, 'a+');
    const bytes = Buffer.alloc(fstatSync(descriptor).size - position);
    readSync(descriptor, bytes, { position });
    closeSync(descriptor);
    const length = bytes.lastIndexOf('\n') + 1;
    position += length;
    const lines = bytes.toString('utf8', 0, length).split('\n').slice(0, -1);
    return lines.map((line) => /** @type {Entry} */ (JSON.parse(line)));
  };
}

module.exports = { follow, writeRecord };
