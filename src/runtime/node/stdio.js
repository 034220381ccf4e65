// `process.stdout` and `process.stderr`, as they are when Node writes to a file or a pipe.
'use strict';

const { streams, ignore } = require('../web/console');
const errors = require('../errors');
const { complete, refuseUse } = require('../unmodelled');

/** @type {(chunk: unknown, encoding: unknown) => string} */
function textOf(chunk, encoding) {
  if (chunk instanceof Uint8Array) return host.decode(new Uint8Array(chunk).buffer);
  if (chunk === null)
    throw errors.codedError(
      'ERR_STREAM_NULL_VALUES',
      'May not write null values to stream',
      TypeError,
    );
  if (typeof chunk !== 'string')
    throw errors.wrongType(
      'chunk',
      'string or an instance of Buffer, TypedArray, or DataView',
      chunk,
    );
  if (typeof encoding === 'string' && !/^utf-?8$/i.test(encoding))
    refuseUse(`writing output in the encoding \`${encoding}\``);
  return chunk;
}

/** @param {'stdout' | 'stderr'} name */
function open(name) {
  /** @type {{callback: Callback, count: number} | undefined} Writes in a row that share one tick. */
  let batch;

  /** @param {Callback} callback */
  function startBatch(callback) {
    const started = (batch = { callback, count: 1 });
    host.nextTick(() => {
      batch = undefined;
      while (started.count-- > 0) callback(...(host.nodeMajor < 20 ? [] : [null]));
    }, callback);
  }

  /** @type {Callback} */
  function write(chunk, ...rest) {
    host.write(textOf(chunk, rest[0]));
    const callback = rest.find((it) => typeof it === 'function');
    if (callback === ignore || (!callback && host.nodeMajor < 20)) batch = undefined;
    else if (batch && batch.callback === callback) batch.count++;
    else if (callback) startBatch(callback);
    return true;
  }
  const stream = complete({ write, fd: name === 'stdout' ? 1 : 2 }, `process.${name}`);
  return (streams[name] = stream);
}

module.exports = { open };
