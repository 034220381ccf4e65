// The system calls of `rm`, for files in memory. On a real Node its own code makes them.
'use strict';

const calls = require('./system-calls');
const { codedError } = require('../errors');
const { refuseUse } = require('../unmodelled');

/** @typedef {import('./pool').Call} Call */
/** @typedef {InstanceType<typeof calls.Name>} Name */

/** What a call gives, or undefined if there is no such file. @type {(call: Call) => Generator<Call, any, any>} */
function* ifThere(call) {
  try {
    return yield call;
  } catch (error) {
    if (Object(error).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** @type {(name: Name, isForced: boolean, isRecursive: boolean) => Generator<Call, void, any>} */
function* rm(name, isForced, isRecursive) {
  const look = calls.stat(name, 'lstat');
  const facts = isForced ? yield* ifThere(look) : yield look;
  if (facts?.isFolder && isRecursive) refuseUse('`rm` of a folder');
  if (facts?.isFolder) {
    const info = { code: 'EISDIR', message: 'is a directory', path: name.given, syscall: 'rm', errno: 21 }; // prettier-ignore
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${name.given}`;
    const { errno, syscall, path } = info;
    const error = Object.assign(codedError('ERR_FS_EISDIR', message), {
      info,
      errno,
      syscall,
      path,
    });
    throw Object.defineProperty(error, 'name', { value: 'SystemError' });
  }
  if (yield* ifThere(look)) yield* ifThere({ ...calls.unlink(name), isLast: true });
}

module.exports = { rm };
