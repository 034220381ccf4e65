// Writes a page or a report.
'use strict';
const { renameSync, statSync, writeFileSync } = require('node:fs');

/** An older file is replaced only by a whole one. Returns why it could not be. @type {(path: string, text: string) => string | undefined} */
function writeWhole(path, text) {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && (old.mode & 0o222) === 0) return `cannot write ${path}: it is read-only`;
    const draft = !old || old.isFile() ? `${path}.${process.pid}.draft` : path;
    writeFileSync(draft, text, { mode: old?.mode });
    if (draft !== path) renameSync(draft, path);
  } catch (/** @type {any} */ error) {
    return `cannot write ${path}: ${error.message}`;
  }
}

module.exports = { writeWhole };
