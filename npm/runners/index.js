// The test runners, and how to tell that this process is about to be one. Every Node of the user's
// command loads this, so it loads little else.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

/**
 * What `evsim test` needs of a runner. In the runner, the same file gives each test file a Sitting
 * (suite/sitting.js), and each test a Turn and a way to attempt it again.
 * @typedef {object} Runner
 * @property {(pass: import('../suite/records.js').Pass) => string[]} argumentsFor For Node, to run
 *   what this process was about to, with the runner's file loaded into it.
 * @property {boolean} [isOneProcess] Whether its test files share their modules.
 * @property {boolean} [isOutputBinary]
 *
 * @typedef {object} Found
 * @property {Runner} runner
 * @property {string} [home] The folder of its package.
 * @property {string} [file] The test file, if this process runs only one.
 * @property {string} [problem] Why it cannot be driven.
 */

/** Each command is one of a package, and the versions are those whose insides are known. */
const PACKAGES = [
  {
    title: 'Vitest',
    command: /^(.*\/vitest[^/]*)\/vitest\.mjs$/,
    majors: [3, 5],
    file: './vitest.js',
  },
  { title: 'Jest', command: /^(.*)\/bin\/jest\.js$/, majors: [29, 30], file: './jest.js' },
  { title: 'Mocha', command: /^(.*)\/bin\/_?mocha(\.js)?$/, majors: [8, 12], file: './mocha.js' },
];

/** @returns {Found | undefined} */
function findRunner() {
  const [, script] = process.argv;
  const nodeTest = () => require('./node-test.js').runner;
  if (process.execArgv.includes('--test')) {
    const [flag] =
      /--watch\b|--[\w-]*test-isolation[= ]none/.exec(process.execArgv.join(' ')) ?? [];
    const problem = `node:test must run each file once, in a process of its own: leave out ${flag}`;
    return flag ? { runner: nodeTest(), problem } : undefined;
  }
  if (!script || !fs.existsSync(script)) return undefined;
  if (process.env.NODE_TEST_CONTEXT) return { runner: nodeTest(), file: script };
  const program = fs.realpathSync(script).replaceAll(path.sep, '/');
  for (const { title, command, majors, file } of PACKAGES) {
    const home = command.exec(program)?.[1];
    if (!home || !fs.existsSync(`${home}/package.json`)) continue;
    const { name, version } = require(`${home}/package.json`);
    if (!String(name).startsWith(title.toLowerCase())) continue;
    const [oldest, newest] = majors;
    const isKnown = parseInt(version) >= oldest && parseInt(version) <= newest;
    const problem = `this is ${title} ${version}, and evsim knows versions ${oldest} to ${newest}`;
    return { runner: require(file).runner, home, problem: isKnown ? undefined : problem };
  }
  return undefined;
}

module.exports = { findRunner };
