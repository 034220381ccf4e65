// The command line that this process was given, to run again with changes.
'use strict';

/**
 * @param {object} changes To the runner's own arguments. Whatever follows `--` is left alone.
 * @param {string[]} [changes.first]
 * @param {string[]} [changes.last]
 * @param {RegExp} [changes.without] Flags that stand alone.
 * @param {RegExp} [changes.withoutValued] Options that go with their value.
 */
function commandLine({ first = [], last = [], without, withoutValued }) {
  const [, script, ...args] = process.argv;
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const isDropped = (/** @type {string} */ word, /** @type {number} */ at) =>
    without?.test(word) ||
    withoutValued?.test(word.split('=')[0]) ||
    withoutValued?.test(args[at - 1] ?? '');
  const kept = args.slice(0, end).filter((word, at) => !isDropped(word, at));
  return [...process.execArgv, script, ...first, ...kept, ...last, ...args.slice(end)];
}

module.exports = { commandLine };
