// Writes a page or a report.
'use strict';
const { realpathSync, renameSync, statSync, writeFileSync } = require('node:fs');

/** An older file is replaced only by a whole one. Returns why it could not be. @type {(path: string, text: string) => string | undefined} */
function writeWhole(path, text) {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && (old.mode & 0o222) === 0) return `cannot write ${path}: it is read-only`;
    const target = old?.isFile() ? realpathSync(path) : path;
    const draft = !old || old.isFile() ? `${target}.${process.pid}.draft` : target;
    writeFileSync(draft, text, { mode: old?.mode });
    if (draft !== target) renameSync(draft, target);
  } catch (/** @type {any} */ error) {
    return `cannot write ${path}: ${error.message}`;
  }
}

module.exports = { writeWhole };
