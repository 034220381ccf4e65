// The folders in which children keep the files that their programs change. They are named as
// src/guest/remote/shadow_posix.c names them, so that either command clears away what the other left.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const NAME = /^evsim-shadow-(\d+)-\w{6}$/;

/** @type {<T>(work: () => T) => T | undefined} */
function ifPossible(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Returns its path, or the empty string if it could not be made. */
const makeShadow = () =>
  ifPossible(() => fs.mkdtempSync(path.resolve(os.tmpdir(), `evsim-shadow-${process.pid}-`))) ?? '';

/** It follows no link, and goes into no folder below. @param {string} folder */
function removeShadow(folder) {
  ifPossible(() => {
    const facts = fs.lstatSync(folder);
    if (!facts.isDirectory() || facts.uid !== (process.geteuid?.() ?? facts.uid)) return;
    for (const name of fs.readdirSync(folder)) fs.unlinkSync(path.join(folder, name));
    fs.rmdirSync(folder);
  });
}

/** @param {number} pid */
function hasGone(pid) {
  try {
    return !process.kill(pid, 0);
  } catch (/** @type {any} */ error) {
    return error.code === 'ESRCH';
  }
}

/** Removes those whose process has gone. */
function sweepShadows() {
  for (const name of ifPossible(() => fs.readdirSync(os.tmpdir())) ?? []) {
    const owner = NAME.exec(name)?.[1];
    if (owner && hasGone(Number(owner))) removeShadow(path.join(os.tmpdir(), name));
  }
}

module.exports = { makeShadow, removeShadow, sweepShadows };
