// Turns this process into one run of a program, for `--runtime node`. The engine ends it.
'use strict';
const { createHook } = require('node:async_hooks');
const fs = require('node:fs');
const { Writable } = require('node:stream');
const { isModule, prepareEntry } = require('./entry.js');
const { escapeBy } = require('./escapes.js');
const { currentRun, originalOf, patch } = require('./patch.js');
const { placeInStack, shownPaths } = require('./places.js');
const { ProgramRun } = require('./program.js');
const { Stepper } = require('./run.js');
const { CALL, ORDER, Wire } = require('./wire.js');

/** Once the engine has gone, none of the program's code may run. */
const die = () => /** @type {any} */ (process).reallyExit(1);

/** @param {number} fd @returns {import('./wire.js').Transport} */
function blocking(fd) {
  const [readSync, writeSync] = [originalOf(fs.readSync), originalOf(fs.writeSync)];
  const room = Buffer.allocUnsafe(1 << 16);
  /** @type {<T>(transfer: () => T) => T} */
  const orDie = (transfer) => {
    try {
      return transfer();
    } catch {
      return die();
    }
  };
  return {
    write(bytes) {
      for (let at = 0; at < bytes.length;) at += orDie(() => writeSync(fd, bytes, at));
    },
    read: () => Buffer.from(room.subarray(0, orDie(() => readSync(fd, room)) || die())),
  };
}

/** @param {ProgramRun} run */
function takeOutput(run) {
  for (const [fd, name] of /** @type {const} */ ([
    [1, 'stdout'],
    [2, 'stderr'],
  ])) {
    // prettier-ignore
    const decoder = new TextDecoder('utf8', { ignoreBOM: true });
    const stream = new Writable({
      write(bytes, _encoding, done) {
        run.print(decoder.decode(bytes, { stream: true }));
        done();
      },
    });
    Object.assign(stream, { fd, _isStdio: true, end: () => stream });
    Object.defineProperty(process, name, { get: () => stream, configurable: true });
  }
  for (const name of ['writeSync', 'writeFileSync']) {
    const write = /** @type {any} */ (fs)[name];
    /** @type {any} */ (fs)[name] = (/** @type {any[]} */ ...values) => {
      if (values[0] !== 1 && values[0] !== 2) return write(...values);
      const [, data, from, size] = values;
      const isPart = typeof data !== 'string' && typeof from === 'number';
      const bytes = Buffer.from(data).subarray(isPart ? from : 0, isPart && size ? from + size : undefined); // prettier-ignore
      run.print(String(bytes));
      return bytes.length;
    };
  }
}

/** @param {ProgramRun} run */
function takeProcess(run) {
  const { emit } = process;
  /** @type {any} */ (process).emit = (/** @type {any[]} */ ...values) => {
    if (values[0] !== 'uncaughtException' || values.length < 3)
      return Reflect.apply(emit, process, values);
    run.report(values[1], values[2]);
    return true;
  };
  process.exit = (code) => /** @type {never} */ (run.exit(code));
  patch(process, 'setUncaughtExceptionCaptureCallback', (_run, [callback]) => {
    if (callback) run.refuse('capturing uncaught exceptions, as `domain` does,');
  });
  patch(Atomics, 'waitAsync', () => run.refuse('Atomics.waitAsync'));
  Object.defineProperty(process, Symbol.for('evsim.choose'), { value: run.choose.bind(run) });
}

/** @param {ProgramRun} run */
function watch(run) {
  createHook({
    /** @param {any} resource */
    init(_id, type, _trigger, resource) {
      if (type === 'PROMISE') {
        if (run.firstPromise === null) run.firstPromise = resource;
        // Node marks each promise for a hook, and the marks would be printed with it.
        for (const mark of Object.getOwnPropertySymbols(resource))
          Object.defineProperty(resource, mark, { enumerable: false });
      } else if (type === 'Test') {
        run.tests.push(resource);
      } else if (currentRun()) {
        run.notice(escapeBy(type, resource));
      }
    },
    before() {
      if (++run.callbacksInStep > run.mostSteps) run.ask(CALL.starve, {});
    },
  }).enable();
}

/** @param {Wire} wire @param {string} file */
function examine(wire, file) {
  try {
    wire.putLast(CALL.hello, { a: Number(isModule(file)) });
  } catch (/** @type {any} */ error) {
    // The stack of a syntax error starts with its file and line, the line's text, and carets.
    const [, name, line, indent] = /^(.+):(\d+)\n.*\n( *)/.exec(error.stack) ?? [];
    const place = shownPaths.has(name) ? ` at ${name}:${line}:${indent.length + 1}` : '';
    wire.putLast(CALL.refuse, { place: wire.site('', placeInStack(place)), text: error.message });
  }
}

/** @param {number} fd */
function serve(fd) {
  const wire = new Wire(blocking(fd));
  // Node's own listener would print the process's id.
  process.removeAllListeners('warning');
  require('./shims.js');
  new Stepper(wire, {
    patience: Infinity,
    wait() {},
    begin(order) {
      if (order.kind === ORDER.examine) return void examine(wire, order.text);
      const run = new ProgramRun(wire, order);
      prepareEntry(run.rules.script);
      takeOutput(run);
      takeProcess(run);
      watch(run);
      return run;
    },
  }).go();
}

module.exports = { serve };
