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
 * @property {boolean} fails It crashes, or exits with a code other than 0.
 * @property {boolean} lingers Node would not exit, since a worker is still listening.
 */

/**
 * Returns null if the scenario does not compile for the host, or its run does not end.
 * @param {string} text @param {string} host @param {string[]} what A file in place of `text`, or options.
 * @returns {Promise<Usual | null>}
 */
async function usualRun(text, host, what = ['-']) {
  const args = ['trace', '--format', 'jsonl', '--max-steps', '20000', '--host', host, ...what];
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
    fails: status === 1,
    lingers: /would not exit/.test(end.text ?? ''),
  };
}

/** @typedef {{output: string[], end: string, exitCode: number, schedule: string}} Outcome */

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
 * @returns {Promise<{complete: boolean, outcomes: Outcome[]}>}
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

/**
 * What `run` shows on a terminal, which util-linux's `script` supplies.
 * @param {string} file @param {string[]} options
 */
async function runOnTerminal(file, options = []) {
  const words = [program, 'run', ...options, file];
  const command = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const env = { SHELL: '/bin/sh', NO_COLOR: '1' };
  const { stdout } = await execute('script', ['-qc', command, '/dev/null'], { env });
  return stdout.replaceAll('\r\n', '\n');
}

/** Whether `run` says that its order is a close race. @param {string} text @param {string} host */
const notesRace = (text, host) =>
  withFile('evl', text, async (file) =>
    /note: this order is a close race/.test(await runOnTerminal(file, ['--host', host])),
  );

module.exports = { explore, exported, isNode, match, notesRace, runOnTerminal, usualRun };
