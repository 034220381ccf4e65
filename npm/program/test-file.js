// A program that is a file of node:test. It is judged as `node --test` would: by the failures that it
// reports, which need not show in its own exit code.
'use strict';
const { types } = require('node:util');
const { frames, placeAt, placeInStack } = require('../guest/places.js');
const { describe } = require('../guest/run.js');

/** @typedef {(text: string, place: import('../guest/places.js').Place | undefined) => void} Fail */

/** Newer Nodes keep the loop alive with such an interval for as long as a test is unfinished. */
const FOR_EVER = 2 ** 31 - 1;

/** @param {any} location */
const placeOf = (location) =>
  location?.file ? placeAt(location.file, location.line, location.column) : undefined;

/** @param {NodeJS.CallSite} frame */
const isInHarness = (frame) => frame.getFileName() === 'node:internal/test_runner/harness';

class TestFile {
  /** @type {any[]} What node:test has made, the root first. */
  #tests = [];
  #isHeard = false;
  #fail;

  /** @param {Fail} fail */
  constructor(fail) {
    this.#fail = fail;
  }

  get hasTests() {
    return this.#tests.length > 0;
  }

  /** It is not yet set up, but the one before it is. @param {object} test */
  add(test) {
    this.listen();
    this.#tests.push(test);
  }

  listen() {
    const reporter = this.#tests[0]?.reporter;
    if (this.#isHeard || !reporter) return;
    this.#isHeard = true;
    reporter.on('test:fail', (/** @type {any} */ report) => this.#hear(report));
  }

  /** A test is reported after those inside it, and the first failure is the one that is told. @param {any} report */
  #hear(report) {
    const { name, todo, skip, details } = report;
    if ((todo ?? false) !== false || (skip !== undefined && !process.exitCode)) return;
    const { cause, failureType } = details.error;
    const error = types.isNativeError(cause) ? cause : details.error;
    const isOfFile = failureType === 'hookFailed' && name === process.argv[1];
    const subject = isOfFile ? 'a hook of the file' : `the test "${name}"`;
    this.#fail(`${subject} fails with ${describe(error)}`, placeInStack(error.stack) ?? placeOf(report)); // prettier-ignore
  }

  /**
   * If Node's wait for the last tests outlasts all else, they never end.
   * @type {(timer: import('../shims/timers.js').Timeout, end: () => void) => void}
   */
  watchTimer(timer, end) {
    if (timer._repeat !== FOR_EVER || !frames().some(isInHarness)) return;
    timer._onTimeout = () => {
      const test = this.#tests.findLast(
        (it) => it.parent && it.startTime !== null && it.endTime === null,
      );
      if (!test) return;
      this.#fail(`the test "${test.name}" never ends: it waits, and nothing is pending`, placeOf(test.loc)); // prettier-ignore
      end();
    };
  }
}

module.exports = { TestFile };
