// The questions that the comparison puts to evsim, all through its command line.
'use strict';
const path = require('node:path');
const { execute, withFile } = require('./process');

const program = process.env.EVSIM ?? path.join(__dirname, '../../build/evsim');
const SEARCH_LIMIT = ['--timeout', '20s'];

/** @param {string} host */
const isNode = (host) => host.startsWith('node');

/**
 * The default schedule's run.
 * @typedef {object} Usual
 * @property {string} output
 * @property {number} ms When it ends.
 * @property {boolean} lingers Node would not exit, since a worker is still listening.
 */

/**
 * Returns null if the scenario does not compile for the host, or its run does not end.
 * @param {string} text @param {string} host @param {string} file It stands in for `text`.
 * @returns {Promise<Usual | null>}
 */
async function usualRun(text, host, file = '-') {
  const args = ['trace', '--format', 'jsonl', '--max-steps', '20000', '--host', host, file];
  const { status, stdout, stderr } = await execute(program, args, { input: text });
  if (status === 2 || status === 3) return null;
  if (status !== 0 && status !== 1) throw new Error(`evsim trace failed on\n${text}\n${stderr}`);
  const records = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const end = records[records.length - 1];
  return {
    output: records.map((record) => (record.kind === 'logged' ? `${record.text}\n` : '')).join(''),
    ms: end.time,
    lingers: /would not exit/.test(end.text ?? ''),
  };
}

/** @param {string[]} args @param {string} text */
async function ask(args, text) {
  const { status, stdout, stderr } = await execute(program, args, { input: text });
  if (stdout === '')
    throw new Error(`evsim ${args.join(' ')} exited with ${status} on\n${text}\n${stderr}`);
  return stdout;
}

/** @param {string} text @param {string} host @param {string} [schedule] */
function exported(text, host, schedule) {
  const format = isNode(host) ? 'js' : 'html';
  const forcing = schedule === undefined ? [] : ['--schedule', schedule];
  return ask(['export', '--format', format, '--host', host, ...forcing, '-'], text);
}

/**
 * @param {string} text @param {string} host
 * @returns {Promise<{complete: boolean, outcomes: {output: string[], end: string, schedule: string}[]}>}
 */
async function explore(text, host) {
  return JSON.parse(
    await ask(['explore', '--format', 'json', '--host', host, ...SEARCH_LIMIT, '-'], text),
  );
}

/**
 * @param {string} text @param {string} host @param {string} output
 * @returns {Promise<{matches: boolean, complete: boolean, jitter: number}>}
 */
function match(text, host, output, file = '-') {
  return withFile('log', output, async (log) =>
    JSON.parse(
      await ask(['match', '--format', 'json', '--host', host, ...SEARCH_LIMIT, file, log], text),
    ),
  );
}

module.exports = { explore, exported, isNode, match, usualRun };
