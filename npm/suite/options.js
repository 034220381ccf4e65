// The command line of `evsim test`. Its help is the engine's, in src/cli/test.c.
'use strict';
const path = require('node:path');
const { parseArgs } = require('node:util');

const FORMAT_OF = { '.txt': 'text', '.json': 'json', '.xml': 'junit' };
/** A report is never meant to replace one of these. */
const SOURCE = /(\.[cm]?[jt]sx?|\.snap|^(package|package-lock|tsconfig)\.json)$/;
const MS_IN = { ms: 1, s: 1000, m: 60000 };

class UsageError extends Error {}

/** @type {(name: string, text: string | undefined, least: number) => number | undefined} */
function readCount(name, text, least) {
  if (text === undefined) return undefined;
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new UsageError(`--${name} takes a whole number from ${least}, not \`${text}\``);
}

/** @type {(name: string, text: string | undefined, bare: 'ms' | 's') => number | undefined} */
function readTime(name, text, bare) {
  if (text === undefined) return undefined;
  const [, number, unit = bare] = /^(\d+(?:\.\d+)?)(ms|s|m)?$/.exec(text) ?? [];
  const ms = Number((Number(number) * Reflect.get(MS_IN, unit)).toFixed(6));
  if (Number.isInteger(ms) && ms < 2 ** 31) return ms;
  throw new UsageError(
    `--${name} takes a whole number of milliseconds, such as 5ms or 2s, not \`${text}\``,
  );
}

/** @param {string[]} args */
function parse(args) {
  const text = /** @type {const} */ ({ type: 'string' });
  try {
    return parseArgs({
      args,
      options: {
        ...{ format: text, pages: text, runs: text, seed: text, late: text, jitter: text },
        ...{ faults: text, schedule: text, timeout: text, output: { ...text, short: 'o' } },
        allow: { ...text, multiple: true },
      },
    }).values;
  } catch (/** @type {any} */ error) {
    const [sentence] = error.message.split(/\.\s/);
    const help =
      'A runner and its own arguments go after --, as in `evsim test -- vitest run src/cart`';
    const isMisplaced = error.code !== 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE';
    throw new UsageError(
      sentence.replace(/^./, (/** @type {string} */ first) => first.toLowerCase()) +
        (isMisplaced ? `. ${help}` : ''),
    );
  }
}

/** @param {string[]} args Those after `test`. */
function readOptions(args) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const given = parse(args.slice(0, end));
  const { output, pages, schedule } = given;
  for (const [name, value] of Object.entries(given))
    if (value === '') throw new UsageError(`--${name} needs a value`);
  /** @type {string} */
  const format = given.format ?? Reflect.get(FORMAT_OF, path.extname(output ?? '')) ?? 'text';
  if (!Object.values(FORMAT_OF).includes(format))
    throw new UsageError(`--format takes text, json or junit, not \`${format}\``);
  if (output && SOURCE.test(path.basename(output)))
    throw new UsageError(`-o ${output} would be a file of the project, not a report`);
  /** Those that a replay needs too. */
  const repeated = [
    ...['late', 'jitter', 'faults'].flatMap((name) =>
      name in given ? [`--${name}`, Reflect.get(given, name)] : [],
    ),
    ...(given.allow ?? []).flatMap((host) => ['--allow', host]),
  ];
  return {
    command: args.slice(end + 1),
    format: /** @type {'text' | 'json' | 'junit'} */ (format),
    output: output === '-' ? undefined : output,
    timeout: readTime('timeout', given.timeout, 's'),
    repeated,
    settings: {
      root: process.cwd(),
      runs: readCount('runs', given.runs, 1),
      seed: readCount('seed', given.seed, 0) ?? 0,
      faults: readCount('faults', given.faults, 0) ?? 0,
      late: readTime('late', given.late, 'ms'),
      jitter: readTime('jitter', given.jitter, 'ms'),
      allow: given.allow ?? [],
      schedule,
      pages: pages && path.resolve(pages),
    },
  };
}

module.exports = { UsageError, readOptions };
