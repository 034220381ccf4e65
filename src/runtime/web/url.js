// URL and URLSearchParams, from the package `whatwg-url`.
'use strict';

const { codedError } = require('../errors');
const library = require('./lib-url');
const { completeClass, put } = require('../unmodelled');

const custom = Symbol.for('nodejs.util.inspect.custom');
const PARTS =
  'href origin protocol username password host hostname port pathname search searchParams hash';

/**
 * The package's TypeErrors lack the codes that Node's have.
 * @type {(original: any, code: string) => any}
 */
function withCode(original, code) {
  /** @type {(this: unknown, ...values: unknown[]) => unknown} */
  function coded(...values) {
    try {
      return new.target
        ? Reflect.construct(original, values, new.target)
        : original.apply(this, values);
    } catch (error) {
      if (!host.isNode || !(error instanceof TypeError)) throw error;
      if (values.length < original.length) throw Object.assign(error, { code: 'ERR_MISSING_ARGS' });
      if (code !== 'ERR_INVALID_URL') throw Object.assign(error, { code });
      throw Object.assign(codedError(code, 'Invalid URL', TypeError), { input: `${values[0]}` });
    }
  }
  Object.defineProperties(coded, {
    name: { value: original.name },
    length: { value: original.length },
  });
  if (original.prototype) put((coded.prototype = original.prototype), 'constructor', coded);
  return Object.assign(coded, original);
}

const URL = withCode(library.URL, 'ERR_INVALID_URL');
const URLSearchParams = withCode(library.URLSearchParams, 'ERR_INVALID_TUPLE');
const { set } = Object.getOwnPropertyDescriptor(URL.prototype, 'href') ?? {};
Object.defineProperty(URL.prototype, 'href', { set: withCode(set, 'ERR_INVALID_URL') });
for (const name of ['append', 'delete', 'get', 'getAll', 'has', 'set'])
  URLSearchParams.prototype[name] = withCode(
    URLSearchParams.prototype[name],
    'ERR_INVALID_ARG_TYPE',
  );

if (!host.isNode && host.engine !== 'firefox') {
  const origin = Object.getOwnPropertyDescriptor(URL.prototype, 'origin')?.get;
  Object.defineProperty(URL.prototype, 'origin', {
    get() {
      return this.protocol === 'file:' ? 'file://' : origin?.call(this);
    },
  });
}

put(
  URL.prototype,
  custom,
  /** @this {any} */ function () {
    const parts = Object.fromEntries(PARTS.split(' ').map((name) => [name, this[name]]));
    return require('../node/inspect').named(this.constructor.name, parts);
  },
);
put(
  URLSearchParams.prototype,
  custom,
  /** @this {Iterable<string[]>} */ function () {
    const { inspect } = require('../node/inspect');
    const pairs = Array.from(this, (pair) => pair.map((it) => inspect(it)).join(' => '));
    return pairs.length > 0 ? `URLSearchParams { ${pairs.join(', ')} }` : 'URLSearchParams {}';
  },
);

module.exports = { URL: completeClass(URL), URLSearchParams: completeClass(URLSearchParams) };
