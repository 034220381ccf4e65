// The command line that this process was given, to run again with changes.
'use strict';

/**
 * @param {object} changes To the runner's own arguments. Whatever follows `--` is left alone.
 * @param {string[]} [changes.first]
 * @param {string[]} [changes.last]
 * @param {RegExp} [changes.without] Flags that stand alone.
 * @param {RegExp} [changes.withoutValued] Options that go with their value.
 * @param {string} [changes.withoutList] An option that goes with all the words up to the next.
 */
function commandLine({ first = [], last = [], without, withoutValued, withoutList }) {
  const [, script, ...args] = process.argv;
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const optionOf = (/** @type {number} */ at) =>
    args
      .slice(0, at + 1)
      .findLast((word) => word.startsWith('-'))
      ?.split('=')[0];
  const isDropped = (/** @type {string} */ word, /** @type {number} */ at) =>
    (withoutList && optionOf(at) === withoutList) ||
    without?.test(word) ||
    withoutValued?.test(word.split('=')[0]) ||
    withoutValued?.test(args[at - 1] ?? '');
  const kept = args.slice(0, end).filter((word, at) => !isDropped(word, at));
  return [...process.execArgv, script, ...first, ...kept, ...last, ...args.slice(end)];
}

module.exports = { commandLine };
