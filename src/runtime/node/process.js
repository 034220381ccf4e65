// Node's `process`. Nothing of the real process shows through: `env` starts empty.
'use strict';

const EventEmitter = require('./emitter');
const shared = require('./listening');
const { complete, defineLazily, put, refuseUse } = require('../unmodelled');

/** @type {number | undefined} */
let exitCode;
let isExiting = false;

/** @type {Record<string, (event: HostEvent) => unknown[]>} The host's events, and their arguments. */
const hostEvents = {
  beforeExit: () => [Number(exitCode ?? 0)],
  exit({ value }) {
    isExiting = true;
    // A crash, or an await that never ends, has set a code of its own.
    if (value !== (Number(exitCode) & 0xff)) exitCode = value;
    return [Number(exitCode ?? 0)];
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
  require('../errors').setHeading(error, `${error}`);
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
    throw require('../errors').wrongType('callback', 'function', callback);
  host.nextTick(() => callback(...values), callback);
}

/** @param {any} code */
function setExitCode(code) {
  const isLax = host.nodeMajor < 20 || code == null;
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : code;
  if (!isLax && !Number.isInteger(number)) {
    const errors = require('../errors');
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
  argv: ['/usr/bin/node', entry],
  domain: null,
  execArgv: [],
  cwd: () => working,
  uptime: () => host.fineNow() / 1000,
  nextTick,
  /** @param {unknown[]} values */
  exit(...values) {
    if (values[0] !== undefined) setExitCode(values[0]);
    host.exit();
  },
});

Object.defineProperties(process, {
  exitCode: { get: () => exitCode, set: setExitCode, enumerable: true },
  pid: { get: () => (host.assumeRealValue(), 4321), enumerable: true, configurable: true },
  _exiting: { get: () => isExiting },
  // A replacement would expect the events that nobody listens to.
  emit: {
    get: () => EventEmitter.prototype.emit,
    set() {
      refuseUse('replacing `process.emit`');
    },
    configurable: true,
  },
});
const constants = {
  arch: 'x64',
  argv0: 'node',
  platform: 'linux',
  version: `v${version}`,
};
for (const [name, value] of Object.entries(constants))
  Object.defineProperty(process, name, { value, enumerable: true, configurable: true });

/** @param {unknown} [added] */
function onChange(added) {
  if (added === 'uncaughtExceptionMonitor' && !process._events.uncaughtException)
    refuseUse('`uncaughtExceptionMonitor` without an `uncaughtException` listener');
  keepRelays();
}
put(process, shared.CHANGED, onChange);

/** It starts empty, and a verdict says so if the script has looked. */
function makeEnvironment() {
  /** @type {(env: object, key?: string | symbol) => object} */
  function look(env, key = '') {
    if (typeof key === 'string' && !(key in env)) host.assumeNoEnvironment();
    return env;
  }
  return new Proxy(
    {},
    {
      get: (env, key) => Reflect.get(look(env, key), key),
      has: (env, key) => key in look(env, key),
      ownKeys: (env) => Reflect.ownKeys(look(env)),
      set(env, key, value) {
        if (key === 'TZ') refuseUse('setting `process.env.TZ`');
        return Reflect.set(env, key, `${value}`);
      },
    },
  );
}

/** @param {string} name */
function getBuiltinModule(name) {
  require('../errors').needType(name, 'string', 'id');
  const isKnown = Object(require('../loader/modules').asBuiltin()).isBuiltin(name);
  return isKnown ? require('./builtins').loadBuiltin(name) : undefined;
}

for (const [name, make] of Object.entries({
  emitWarning: () => require('./warnings').warn,
  env: makeEnvironment,
  getBuiltinModule: () => getBuiltinModule,
  hrtime: () => require('../web/clock').hrtime,
  mainModule: () => require('../loader/modules').mainModule(),
  release: () => complete({ name: 'node' }, 'process.release'),
  stderr: () => require('./stdio').open('stderr'),
  stdout: () => require('./stdio').open('stdout'),
  versions: () => complete({ node: version }, 'process.versions'),
}))
  defineLazily(process, name, make, true);

module.exports = complete(process, 'process');
