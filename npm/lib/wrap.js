// io.wrap: turns each call of an object or a function into an operation that takes time.
'use strict';
const { EventEmitter } = require('node:events');
const { types } = require('node:util');
const { currentRun } = require('../guest/patch.js');
const { here } = require('../guest/places.js');
const { isData } = require('./data.js');
const { currentWork } = require('./operation.js');
const { checkOptions, isTime } = require('./options.js');
const words = require('./words.js');

/** @typedef {import('./test-run.js').TestRun} TestRun */
/** @typedef {{ takes: [number, number], mayFail: boolean, origin: string, session?: TestRun['session'] }} Manner */

/** @type {import('./options.js').Rules} */
const RULES = {
  name: ['a string', (value) => typeof value === 'string'],
  mayFail: ['true or false', (value) => typeof value === 'boolean'],
  takes: [
    '[least, most], in whole milliseconds',
    (value) =>
      Array.isArray(value) &&
      value.length === 2 &&
      isTime(value[0]) &&
      (isTime(value[1]) || value[1] === Infinity) &&
      value[0] <= value[1],
  ],
};

/** These are how the language and Node deal with any object, and no operations of its own. */
const isPlumbing = (/** @type {string} */ key, /** @type {unknown} */ value) =>
  key === 'then' ||
  key === 'toJSON' ||
  key in Object.prototype ||
  value === Reflect.get(EventEmitter.prototype, key);

/** How far down a plain object its methods are looked for: `v1` in `api.v1.users.find()`. */
const GROUP_DEPTH = 3;

/**
 * Whether a property is a group of operations, as `users` in `db.users.find()`. Arrays, maps, dates
 * and the like are not.
 * @type {(value: any, depth?: number) => boolean}
 */
function isGroup(value, depth = GROUP_DEPTH) {
  if (types.isProxy(value)) return !Array.isArray(value);
  if (Object.prototype.toString.call(value) !== '[object Object]') return false;
  if (!isData(value)) return true;
  const holdsMethod = (/** @type {unknown} */ member) =>
    typeof member === 'function' || (depth > 1 && isGroup(member, depth - 1));
  return Object.values(value).some(holdsMethod);
}

/** @type {(target: any, self: unknown, name: string, manner: Manner) => any} */
function standIn(target, self, name, manner) {
  /** @type {Map<string, [value: unknown, wrapped: unknown]>} */
  const members = new Map();
  const isFunction = typeof target === 'function';
  // A proxy may not lie about what is frozen.
  return new Proxy(!isFunction && Object.isFrozen(target) ? Object.create(target) : target, {
    apply(_target, caller, values) {
      const work = () => Reflect.apply(target, self ?? caller, values);
      const run = /** @type {TestRun | undefined} */ (currentRun()) ?? currentWork()?.run;
      if (run) return run.operate({ name, values, work, ...manner });
      manner.session?.refuse(words.calledOutside({ name, place: here() }));
      return work();
    },
    construct(_target, values, newTarget) {
      const made = Reflect.construct(target, values, newTarget);
      return self === undefined ? standIn(made, undefined, name, manner) : made;
    },
    get(_target, key) {
      const value = target[key];
      // A method's own properties, such as a mock's, are left as they are.
      if (isFunction && (self !== undefined || key in Function.prototype || target.mock))
        return value;
      if (typeof value !== 'function' && !isGroup(value)) return value;
      if (typeof key === 'symbol' || isPlumbing(key, value))
        return typeof value === 'function' && key !== 'constructor' ? value.bind(target) : value;
      if (members.get(key)?.[0] !== value)
        members.set(key, [value, standIn(value, target, name ? `${name}.${key}` : key, manner)]);
      return members.get(key)?.[1];
    },
    set: (_target, key, value) => Reflect.set(target, key, value),
  });
}

/** @param {any} target @param {any} options */
function wrap(target, options = {}) {
  if (Object(target) !== target || typeof target.then === 'function')
    throw new TypeError('io.wrap takes an object or a function, and not a promise of one');
  checkOptions('io.wrap', options, RULES);
  const kind = typeof target === 'function' ? target.name || 'call' : target.constructor?.name;
  const { name = kind === 'Object' ? '' : kind, takes = [0, Infinity], mayFail = false } = options;
  const run = /** @type {TestRun | undefined} */ (currentRun());
  const origin = Object.values((run ? run.placeOf(`io.wrap ${name}`) : here()) ?? {}).join(':');
  return standIn(target, undefined, name, { takes, mayFail, origin, session: run?.session });
}

module.exports = { wrap };
