// Node's `process`. Nothing of the real process shows through: `env` starts empty.
'use strict';

const EventEmitter = require('./emitter');
const errors = require('./errors');
const { defineLazily, withhold } = require('./unmodelled');

/** @type {Record<string, (event: HostEvent) => unknown[]>} The host's events, and their arguments. */
const hostEvents = {
  beforeExit: ({ value }) => [value],
  exit: ({ value }) => [value],
  rejectionHandled: ({ promise }) => [promise],
  uncaughtException: ({ value, isFromRejection }) =>
    isFromRejection ? [asError(value), 'unhandledRejection'] : [value, 'uncaughtException'],
  unhandledRejection: ({ value, promise }) => [value, promise],
};

/** @param {unknown} reason */
function asError(reason) {
  if (reason instanceof Error) return reason;
  const message = `A promise was rejected with the reason "${String(reason)}", and nothing handled it.`;
  return errors.codedError('ERR_UNHANDLED_REJECTION', message);
}

/** @type {Map<string, Cell>} */
const relays = new Map();

/**
 * The host acts on whether anyone listens, so it has a listener just while `process` has.
 * @param {string} name
 */
function relay(name) {
  if (name === 'uncaughtExceptionMonitor') host.refuse(`the \`${name}\` event is not modelled`);
  if (!Object.hasOwn(hostEvents, name)) return;
  const [first] = process.listeners(name);
  const known = relays.get(name);
  if (first && !known) {
    /** @param {HostEvent} event */
    const run = (event) => process.emit(name, ...hostEvents[name](event));
    relays.set(name, host.listen(run, first, host.globalTarget(), name, false, 'process.on'));
  } else if (!first && known) {
    host.unlisten(host.globalTarget(), known);
    relays.delete(name);
  }
}

/** @type {Callback} */
function nextTick(callback, ...values) {
  errors.needFunction(callback);
  host.nextTick(() => callback(...values), callback);
}

/** @param {string} name */
function outputStream(name) {
  /** @type {Callback} */
  function write(chunk, ...rest) {
    host.write(chunk instanceof Uint8Array ? host.decode(Uint8Array.from(chunk).buffer) : chunk);
    if (typeof rest.at(-1) === 'function') nextTick(rest.at(-1));
    return true;
  }
  return withhold({ write, isTTY: false }, `process.${name}.`, 'cork() end() on() once() pipe()');
}

const version = `${host.nodeMajor}.0.0`;
const { entry, project, working = project } = host.paths();
/** @type {number | undefined} */
let exitCode;

const process = Object.assign(new EventEmitter(), {
  argv: ['node', entry],
  env: {},
  pid: 1,
  platform: 'linux',
  release: { name: 'node' },
  version: `v${version}`,
  versions: { node: version },
  cwd: () => working,
  uptime: () => host.now() / 1000,
  emitWarning() {},
  nextTick,
  /** @param {number} [code] */
  exit(code) {
    if (code !== undefined) process.exitCode = code;
    host.exit();
  },
  [Symbol.toStringTag]: 'process',
});

Object.defineProperty(process, 'exitCode', {
  get: () => exitCode,
  set(code) {
    exitCode = code;
    host.setExitCode(Number(code ?? 0));
  },
});
for (const method of ['on', 'addListener', 'prependListener', 'off', 'removeListener']) {
  /** @type {(name: string, listener: Callback) => object} */
  process[method] = (name, listener) => {
    EventEmitter.prototype[method].call(process, name, listener);
    relay(name);
    return process;
  };
}
defineLazily(process, 'hrtime', () => require('./clock').hrtime);
defineLazily(process, 'stdout', () => outputStream('stdout'));
defineLazily(process, 'stderr', () => outputStream('stderr'));

module.exports = withhold(
  process,
  'process.',
  `abort() binding() chdir() cpuUsage() dlopen() execPath getActiveResourcesInfo() getBuiltinModule()
   kill() memoryUsage() resourceUsage() setUncaughtExceptionCaptureCallback() stdin{} umask()`,
);
