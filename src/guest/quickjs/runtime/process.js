// Node's `process`. Nothing of the real process shows through: `env` starts empty.
'use strict';

const EventEmitter = require('./emitter');
const { complete, defineLazily, refuseUse } = require('./unmodelled');

/** @type {number | undefined} */
let exitCode;
let isExiting = false;

/** @type {Record<string, (event: HostEvent) => unknown[]>} The host's events, and their arguments. */
const hostEvents = {
  beforeExit: ({ value }) => [value],
  exit({ value }) {
    isExiting = true;
    // A crash, or an await that never ends, has set a code of its own.
    if (value !== (exitCode ?? 0)) exitCode = value;
    return [value];
  },
  rejectionHandled: ({ promise }) => [promise],
  uncaughtException: ({ value, isFromRejection }) =>
    isFromRejection ? [asError(value), 'unhandledRejection'] : [value, 'uncaughtException'],
  unhandledRejection: ({ value, promise }) => [value, promise],
};

/** @param {unknown} reason */
function asError(reason) {
  if (typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack'))
    return reason;
  const shown = Object(reason) === reason ? '#<Object>' : String(reason);
  const message =
    'This error originated either by throwing inside of an async function without a catch block, ' +
    'or by rejecting a promise which was not handled with .catch(). ' +
    `The promise rejected with the reason "${shown}".`;
  class UnhandledPromiseRejection extends Error {
    code = 'ERR_UNHANDLED_REJECTION';
    name = 'UnhandledPromiseRejection';
  }
  const error = new UnhandledPromiseRejection(message);
  require('./errors').setHeading(error, `${error}`);
  return error;
}

/** @type {Map<string, Cell>} */
const relays = new Map();

/** @type {(name: string, event: HostEvent) => void} */
function relay(name, event) {
  const values = hostEvents[name](event);
  if (name === 'uncaughtException') process.emit('uncaughtExceptionMonitor', ...values);
  if (process.emit(name, ...values) || name !== 'rejectionHandled') return;
  require('./warnings').warn(
    'Promise rejection was handled asynchronously',
    'PromiseRejectionHandledWarning',
  );
}

/** The host acts on whether anyone listens, so it has a listener just while `process` has. */
function keepRelays() {
  const events = process._events;
  if (events.multipleResolves && host.nodeMajor < 26) refuseUse('the `multipleResolves` event');
  for (const name of Object.keys(hostEvents)) {
    // A late handler that nobody hears of is a warning.
    const [first] = process.listeners(
      name === 'rejectionHandled' && !events[name] ? 'warning' : name,
    );
    const known = relays.get(name);
    if (first && !known) {
      /** @param {HostEvent} event */
      const run = (event) => relay(name, event);
      relays.set(name, host.listen(run, first, host.globalTarget(), name, false, 'process.on'));
    } else if (!first && known) {
      host.unlisten(host.globalTarget(), known);
      relays.delete(name);
    }
  }
}

/** @type {Callback} */
function nextTick(callback, ...values) {
  if (typeof callback !== 'function')
    throw require('./errors').wrongType('callback', 'function', callback);
  host.nextTick(() => callback(...values), callback);
}

/** @param {any} code */
function setExitCode(code) {
  const isLax = host.nodeMajor < 20 || code == null;
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : code;
  if (!isLax && !Number.isInteger(number)) {
    const errors = require('./errors');
    errors.needType(number, 'number', 'code');
    throw errors.outOfRange('code', 'an integer', number);
  }
  exitCode = host.nodeMajor < 24 ? code : (number ?? undefined);
  host.setExitCode(Number(number) & 0xff);
}

const version = `${host.nodeMajor}.0.0`;
const { entry, project, working = project } = host.paths();

/** @type {any} */
const process = Object.assign(new EventEmitter(), {
  arch: 'x64',
  argv: ['node', entry],
  argv0: 'node',
  domain: null,
  execArgv: [],
  pid: 1,
  platform: 'linux',
  version: `v${version}`,
  cwd: () => working,
  uptime: () => host.now() / 1000,
  nextTick,
  /** @param {unknown[]} values */
  exit(...values) {
    if (values[0] !== undefined) setExitCode(values[0]);
    host.exit();
  },
});

Object.defineProperties(process, {
  exitCode: { get: () => exitCode, set: setExitCode, enumerable: true },
  _exiting: { get: () => isExiting },
});
for (const method of [
  'on',
  'addListener',
  'prependListener',
  'off',
  'removeListener',
  'removeAllListeners',
]) {
  /** @type {Callback} */
  process[method] = (...values) => {
    if (values[0] === 'uncaughtExceptionMonitor' && !process._events.uncaughtException)
      refuseUse('`uncaughtExceptionMonitor` without an `uncaughtException` listener');
    EventEmitter.prototype[method].apply(process, values);
    keepRelays();
    return process;
  };
}

/** @param {string} name */
function getBuiltinModule(name) {
  require('./errors').needType(name, 'string', 'id');
  const isKnown = Object(require('./modules').asBuiltin()).isBuiltin(name);
  return isKnown ? require('./builtins').loadBuiltin(name) : undefined;
}

for (const [name, make] of Object.entries({
  emitWarning: () => require('./warnings').warn,
  env: () => new Proxy({}, { set: (env, key, value) => Reflect.set(env, key, `${value}`) }),
  getBuiltinModule: () => getBuiltinModule,
  hrtime: () => require('./clock').hrtime,
  mainModule: () => require('./modules').mainModule(),
  release: () => complete({ name: 'node' }, 'process.release'),
  stderr: () => require('./stdio').open('stderr'),
  stdout: () => require('./stdio').open('stdout'),
  versions: () => complete({ node: version }, 'process.versions'),
}))
  defineLazily(process, name, make, true);

module.exports = complete(process, 'process');
