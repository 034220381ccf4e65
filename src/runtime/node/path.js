// Node's `path`, for POSIX.
'use strict';

const library = require('./lib-path');
const { complete } = require('../unmodelled');

/** @type {any} */
const path = { sep: '/', delimiter: ':' };

/** How many arguments each takes, all of them strings. */
const counts = {
  basename: 1,
  dirname: 1,
  extname: 1,
  isAbsolute: 1,
  normalize: 1,
  parse: 1,
  relative: 2,
  join: Infinity,
  resolve: Infinity,
};

/** @type {(method: string, index: number) => string} */
function argumentOf(method, index) {
  if (method === 'relative') return ['from', 'to'][index];
  return method === 'resolve' ? `paths[${index}]` : 'path';
}

for (const [name, count] of Object.entries(counts)) {
  /** @type {Callback} */
  path[name] = (...values) => {
    for (let i = 0; i < (count === Infinity ? values.length : count); i++) {
      if (typeof values[i] !== 'string')
        throw require('../errors').wrongType(argumentOf(name, i), 'string', values[i]);
    }
    if (name === 'basename' && values[1] !== undefined)
      require('../errors').needType(values[1], 'string', 'suffix');
    return library[name](...values);
  };
}

/** @param {{ext?: string}} parts */
path.format = (parts) => {
  if (Object(parts) !== parts) throw require('../errors').wrongType('pathObject', 'object', parts);
  const needsDot = parts.ext && !parts.ext.startsWith('.') && host.nodeMajor >= 20;
  return library.format(needsDot ? { ...parts, ext: `.${parts.ext}` } : parts);
};
path.posix = path;

module.exports = complete(path, 'node:path');
