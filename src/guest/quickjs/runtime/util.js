// Node's `util`.
'use strict';

const errors = require('./errors');
const { defineLazily, withhold } = require('./unmodelled');

const custom = Symbol.for('nodejs.util.promisify.custom');

/** @param {Callback} original */
function promisify(original) {
  errors.needFunction(original, 'original');
  /**
   * @this {unknown}
   * @param {unknown[]} values
   */
  function promised(...values) {
    return new Promise((resolve, reject) => {
      /** @type {Callback} */
      const done = (error, value) => (error ? reject(error) : resolve(value));
      original.call(this, ...values, done);
    });
  }
  return Reflect.get(original, custom) ?? promised;
}
promisify.custom = custom;

/** @param {Callback} original */
function callbackify(original) {
  errors.needFunction(original, 'original');
  /**
   * @this {unknown}
   * @param {any[]} values
   */
  return function (...values) {
    const callback = values.pop();
    const { nextTick } = Object(require('./process'));
    original.apply(this, values).then(
      (/** @type {unknown} */ value) => nextTick(callback, null, value),
      (/** @type {unknown} */ error) => nextTick(callback, error),
    );
  };
}

const util = {
  promisify,
  callbackify,
  /** @type {(child: Function, parent: Function) => void} */
  inherits: (child, parent) => void Object.setPrototypeOf(child.prototype, parent.prototype),
  deprecate: (/** @type {Callback} */ original) => original,
  /** @type {(a: unknown, b: unknown) => boolean} */
  isDeepStrictEqual: (a, b) => require('./equal').isDeepEqual(a, b, true),
};
defineLazily(util, 'inspect', () => require('./inspect').inspect, true);
defineLazily(util, 'format', () => require('./format').format, true);

module.exports = withhold(
  util,
  'util.',
  'TextDecoder() TextEncoder() aborted() debuglog() parseArgs() styleText() types{}',
);
