// A run of a whole program: its output, its errors and its exit.
'use strict';
const { AsyncResource, executionAsyncResource } = require('node:async_hooks');
const path = require('node:path');
const { types } = require('node:util');
const { firstFailure } = require('./assertions.js');
const { FOR_A_RUNNER, entryPromise, noticeFile, runEntry, withEvsim } = require('./entry.js');
const { checkMemory } = require('./memory.js');
const { followJobs } = require('../guest/jobs.js');
const { aside } = require('../guest/patch.js');
const { here, placeOfSyntaxError } = require('../guest/places.js');
const { Run, describe } = require('../guest/run.js');
const { TestFile } = require('./test-file.js');
const { isOwnServer } = require('../shims/net/listeners.js');
const { masked } = require('../guest/secrets.js');
const { placeOfThrow, watchThrows } = require('./throws.js');
const { CALL, ID } = require('../guest/wire.js');
const { USUAL_START } = require('../shims/start.js');

const RUNNER_GLOBAL = /^(afterAll|afterEach|beforeAll|beforeEach|describe|expect|it|jest|test|vi) is not defined$/; // prettier-ignore

const OWN_FRAME = /\n +at (?:.* \()?evsim:[\w.-]+:\d+:\d+\)?/g;

const { emit } = process;
/** @type {any} */
const anyProcess = process;

class ProgramRun extends Run {
  tests = new TestFile((text, place) =>
    this.tell(CALL.fail, { place: this.wire.site('', place), text }),
  );
  /** @type {Promise<unknown> | null | undefined} The first of the run; null while it is looked for. */
  firstPromise;
  callbacksInStep = 0;
  hasRealFiles = false;

  /** @type {Set<string>} */
  #toldFiles = new Set();
  /** @type {import('./assertions.js').Failure | undefined} */
  #toldFailure;
  #partLine = '';
  #exitCode = 0;
  /** @type {Record<number, boolean>} */
  #isHeard = {};
  /** @type {[error: unknown, origin: string]} */
  #uncaught = [undefined, ''];
  /** @type {AsyncResource | undefined} The async context that it was thrown in, which its listeners get. */
  #thrownIn;

  /** @param {import('../guest/wire.js').Wire} wire @param {import('../guest/wire.js').Order} begin */
  constructor(wire, begin) {
    super(wire, begin);
    if (this.isInDetail) {
      watchThrows();
      followJobs(this);
    }
    /** @type {{ allowsAddons: number, showsSecrets: number, mostMemory: number, realDate: number, scenario: string }} */
    this.terms = JSON.parse(begin.text);
    const { realDate, scenario, showsSecrets } = this.terms;
    Object.assign(this.epoch, { date: USUAL_START, realDate });
    // A claim that names a secret must still see it.
    wire.mask = showsSecrets ? (text) => text : (text) => masked(text, scenario);
    checkMemory(this);
    this.enrol(() => this.#main(), ID.main);
    this.enrol(() => this.#emitUncaught('uncaughtException'), ID.uncaught);
    this.enrol((code) => process.emit('beforeExit', code), ID.beforeExit);
    this.enrol((code) => this.#exit(code), ID.exit);
  }

  /** @type {Run['enrol']} */
  enrol(callback, id) {
    return super.enrol((value) => {
      let hasThrown = true;
      try {
        callback(value);
        hasThrown = false;
      } finally {
        if (hasThrown) this.#thrownIn = new AsyncResource('evsim');
      }
    }, id);
  }

  /** @param {string} event */
  #emitUncaught(event) {
    this.#thrownIn?.runInAsyncScope(() => Reflect.apply(emit, process, [event, ...this.#uncaught]));
  }

  #main() {
    this.firstPromise = null;
    runEntry();
    const loaded = entryPromise(this.firstPromise);
    this.firstPromise = undefined;
    if (anyProcess.mainModule !== undefined || !loaded) return;
    this.tell(CALL.awaits, { a: 1 });
    loaded.then(() => this.tell(CALL.awaits, {}));
  }

  /** @param {number} code */
  #exit(code) {
    anyProcess._exiting = true;
    if (code !== 0) process.exitCode = this.#exitCode = code;
    try {
      process.emit('exit', code);
    } finally {
      if (this.#partLine !== '') this.print('\n');
    }
  }

  /** @param {number | string | null | undefined} code */
  exit(code) {
    process.exitCode = code ?? process.exitCode ?? 0;
    this.#catchUp();
    this.ask(CALL.exit, { a: this.#exitCode, place: this.site('process.exit') });
  }

  /** Ends the process with no word to its listeners. @param {number} code @param {string} name */
  die(code, name) {
    if (this.#partLine !== '') this.print('\n');
    process.removeAllListeners('exit');
    this.#catchUp();
    this.ask(CALL.exit, { a: code, place: this.site(name) });
  }

  /** `-o` must spare what the program uses, and the packages that say how. @param {string} file */
  #tellFile(file) {
    if (this.#toldFiles.has(file)) return;
    this.#toldFiles.add(file);
    for (const text of [file, path.join(file, 'package.json')]) this.tell(CALL.file, { text });
    this.#tellFile(path.dirname(file));
  }

  /** @param {Buffer} source */
  asModule(source) {
    return withEvsim(source);
  }

  /** @type {Run['workOnFiles']} */
  workOnFiles(name, { paths, writes, fd }, work) {
    const files = paths.filter(path.isAbsolute);
    if (this.rules.watchesFiles) for (const file of files) this.#tellFile(file);
    if (!writes && fd === undefined && /^(open|readFile)$/.test(name) && files.length > 0)
      aside(() => noticeFile(files[0]));
    return work();
  }

  /** @param {string} text */
  print(text) {
    const lines = (this.#partLine + text.replace(OWN_FRAME, '')).split('\n');
    this.#partLine = lines.pop() ?? '';
    const place = this.site('');
    for (const line of lines) this.tell(CALL.log, { place, text: line });
  }

  /** @param {any} error */
  survives(error, origin = 'uncaughtException') {
    this.#uncaught = [error, origin];
    if (origin === 'uncaughtException' && !this.isCutShort)
      this.#emitUncaught('uncaughtExceptionMonitor');
    if (error instanceof ReferenceError && RUNNER_GLOBAL.test(error.message) && !this.hasLoaded)
      this.ask(CALL.refuse, { ...this.thrown(error), text: `${error.message}: ${FOR_A_RUNNER}` });
    if (error?.code === 'ERR_ASSERTION' && process.listenerCount('uncaughtException') === 0)
      this.tell(CALL.fail, { ...this.thrown(error), text: String(error.message) });
    return false;
  }

  /** @param {any} error */
  thrown(error) {
    const place = aside(() =>
      types.isNativeError(error) && !('code' in error && error.code === 'ERR_UNHANDLED_REJECTION')
        ? placeOfSyntaxError(error)
        : placeOfThrow(error),
    );
    return place
      ? { place: this.wire.site('', place), text: describe(error) }
      : super.thrown(error);
  }

  /** An error has left a tick or a microtask, or is a rejection. @param {unknown} error @param {string} origin */
  report(error, origin) {
    this.isCutShort = true;
    this.#thrownIn = new AsyncResource('evsim');
    this.survives(error, origin);
    this.#catchUp();
    const resource = executionAsyncResource();
    const isTick = 'callback' in resource && !(resource instanceof AsyncResource);
    this.ask(CALL.report, { ...this.thrown(error), a: Number(isTick) });
  }

  /** @type {Run['admits']} */
  admits(timer) {
    this.tests.watchTimer(timer, () => this.exit(1));
    return true;
  }

  /** @param {string} what */
  refuse(what, place = here()) {
    const advice = 'in a test, everyOrder can run it through io.wrap';
    this.stop(`${what} is not modelled in a whole program; ${advice}`, place);
  }

  /** Its own servers come after the `network` lines. @type {Run['fetch']} */
  fetch(url, request) {
    const isOwn = isOwnServer(this, url) && !this.ask(CALL.routed, { text: url })?.a;
    return isOwn ? request() : undefined;
  }

  /** Ends the run with no verdict. @param {string} text */
  stop(text, place = here()) {
    this.ask(CALL.refuse, { place: this.wire.site('', place), text });
  }

  /** @type {Run['endWith']} */
  endWith(kind, fields, isLast) {
    this.#catchUp();
    if (kind === CALL.drained) this.hasLoaded = true;
    this.callbacksInStep = 0;
    super.endWith(kind, fields, isLast);
  }

  /** node:test judges the assertions of its tests, which may be expected to fail. */
  #tellFailure() {
    const failure = this.tests.hasTests ? undefined : firstFailure();
    if (failure === this.#toldFailure) return;
    if (this.#toldFailure) this.tell(CALL.fail, { a: 1 });
    this.#toldFailure = failure;
    if (!failure) return;
    const text = String(failure.message ?? failure.error?.message);
    this.tell(CALL.fail, { place: this.wire.site('', failure.place), text });
  }

  /** Tells the engine of what has changed on `process`. */
  #catchUp() {
    checkMemory(this);
    this.#tellFailure();
    this.tests.listen();
    const heard = {
      [ID.uncaught]: process.listenerCount('uncaughtException') > 0,
      [ID.beforeExit]: process.listenerCount('beforeExit') > 0,
      [ID.exit]: process.listenerCount('exit') > 0 || this.#partLine !== '',
    };
    for (const id of [ID.uncaught, ID.beforeExit, ID.exit]) {
      if (heard[id] !== Boolean(this.#isHeard[id])) this.tell(CALL.listen, { id, a: +heard[id] });
    }
    this.#isHeard = heard;
    const code = Number(process.exitCode ?? 0);
    if (code !== this.#exitCode) this.tell(CALL.exitCode, { a: (this.#exitCode = code) });
  }
}

module.exports = { ProgramRun };
