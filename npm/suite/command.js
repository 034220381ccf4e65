// `evsim test`: runs the user's command, and reports what its jobs find.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { writeWhole } = require('../lib/write-whole.js');
const { Launch } = require('./launch.js');
const { UsageError, readOptions } = require('./options.js');
const { junitReport } = require('./reports/junit.js');
const { Progress, isBad, shellLine, textReport } = require('./reports/text.js');

/** @typedef {ReturnType<typeof readOptions>} Options */
/** @typedef {import('./ledger.js').Verdict} Verdict */

const EXIT = { ok: 0, failed: 1, bad: 2, stopped: 3 };
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const LINES_OF_OUTPUT = 30;
const JSON_VERSION = 1;

/** The project's `test` script, through the package manager that started evsim. */
function ownCommand() {
  const example = 'Name the runner, as in `evsim test -- vitest run`';
  let folder = process.cwd();
  while (!fs.existsSync(path.join(folder, 'package.json'))) {
    if (folder === path.dirname(folder))
      throw new UsageError(`there is no package.json here or above. ${example}`);
    folder = path.dirname(folder);
  }
  const file = path.join(folder, 'package.json');
  if (!require(file).scripts?.test)
    throw new UsageError(`${file} has no \`test\` script. ${example}`);
  const [manager] = /^(pnpm|yarn)\b/.exec(process.env.npm_config_user_agent ?? '') ?? ['npm'];
  return [manager, 'test'];
}

/** Before anything is run, and not after an hour. @param {Options} options */
function checkDestinations({ output, settings: { pages } }) {
  try {
    if (pages) fs.mkdirSync(pages, { recursive: true });
    if (!output) return;
    if (fs.statSync(output, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`${output} is a folder`);
    fs.accessSync(fs.existsSync(output) ? output : path.dirname(output), fs.constants.W_OK);
  } catch (/** @type {any} */ error) {
    throw new UsageError(`cannot write there: ${error.message}`);
  }
}

/** In the order of files, and within one as they ran. @type {(launch: Launch, options: Options) => Verdict[]} */
function verdictsOf(launch, { repeated, command }) {
  const verdicts = launch.ledgers.flatMap((ledger) => ledger.verdicts);
  for (const test of verdicts) {
    if (!test.schedule || test.replay) continue;
    const own = ['--schedule', test.schedule, ...repeated];
    test.replay = shellLine([
      'npx',
      'evsim',
      'test',
      ...own,
      ...(command.length > 0 ? ['--', ...command] : []),
    ]);
  }
  return verdicts.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file));
}

/** @param {Launch} launch */
function endOfOutput({ log }) {
  const lines = stripVTControlCharacters(fs.readFileSync(log, 'utf8')).trim().split('\n');
  return lines.slice(-LINES_OF_OUTPUT).join('\n');
}

/** @type {(launch: Launch, options: Options, line: string, status: number) => string} */
function whyNoTests(launch, { settings }, line, status) {
  if (settings.schedule && status === 0)
    return `\`${line}\` has no test for that schedule. Was the test renamed or moved, or was the report made in another folder?`;
  const output = endOfOutput(launch).replace(/^(?=.)/gm, '  ');
  const said = output === '' ? '' : ` It printed:\n\n${output}`;
  if (status !== 0) return `\`${line}\` ended with status ${status} before any test ran.${said}`;
  if (launch.ledgers.length > 0) return `\`${line}\` found no tests.${said}`;
  return `\`${line}\` did not start the command of Vitest, Jest or Mocha, or \`node --test\`. Name the runner, as in \`evsim test -- vitest run\`.${said}`;
}

/** @type {(launch: Launch, options: Options, onNews: () => void) => Promise<{ status: number, stop?: string }>} */
async function supervise(launch, { timeout }, onNews) {
  /** @type {string | undefined} */
  let stop;
  const stopFor = (/** @type {string} */ why) => () => ((stop ??= why), void launch.stop());
  const interrupt = stopFor('It was interrupted');
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const timer = timeout ? setTimeout(stopFor('The time was up'), timeout) : undefined;
  try {
    const status = await launch.finish(() => {
      if (launch.ledgers.some(({ refusal }) => refusal)) void launch.stop();
      onNews();
    });
    return { status, stop };
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(options: Options, command: string[], folder: string) => Promise<number>} */
async function run(options, command, folder) {
  const { format, output } = options;
  const line = shellLine(command);
  const launch = new Launch(command, { ...options.settings, folder });
  const progress = new Progress(format === 'text' || output !== undefined);
  const { status, stop } = await supervise(launch, options, () =>
    progress.update(verdictsOf(launch, options)),
  )
    .catch((error) =>
      Promise.reject(
        new UsageError(
          `cannot run \`${command[0]}\`: ${error.code === 'ENOENT' ? 'there is no such command' : error.message}`,
        ),
      ),
    )
    .finally(() => progress.clear());
  const refusal = launch.ledgers.find(({ refusal }) => refusal)?.refusal;
  if (refusal) throw new UsageError(refusal);
  const tests = verdictsOf(launch, options);
  if (tests.length === 0 && !stop) throw new UsageError(whyNoTests(launch, options, line, status));
  if (status !== 0 && !stop && !tests.some(({ verdict }) => verdict === 'failed')) {
    const error = `It ended with status ${status}, though no test failed:\n${endOfOutput(launch)}`;
    tests.push({ file: '', name: line, verdict: 'failed', runs: 1, error });
  }

  progress.finish(tests, stop);
  const report = {
    text: () => textReport(tests, stop),
    json: () =>
      `${JSON.stringify({ version: JSON_VERSION, tests, stopped: stop && true }, null, 2)}\n`,
    junit: () => junitReport(tests, stop),
  }[format];
  const problem = output && writeWhole(output, report());
  if (problem) throw new UsageError(problem);
  if (!output && format !== 'text') process.stdout.write(report());
  return tests.some(isBad) ? EXIT.failed : stop ? EXIT.stopped : EXIT.ok;
}

/** Resolves with the exit status. @param {string[]} args Those after `test`. */
async function testCommand(args) {
  // A reader that has gone, such as `head`, must not leave the runner running.
  process.stdout.on('error', () => {});
  let folder;
  try {
    const options = readOptions(args);
    if (process.env.EVSIM_SUITE)
      throw new UsageError(
        'the `test` script runs `evsim test` itself. Have it name the runner, as in `evsim test -- vitest run`',
      );
    const command = options.command.length > 0 ? options.command : ownCommand();
    checkDestinations(options);
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'evsim-test-'));
    return await run(options, command, folder);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    process.stderr.write(`evsim: error: ${error.message}\n`);
    return EXIT.bad;
  } finally {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
  }
}

module.exports = { testCommand };
