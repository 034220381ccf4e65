// Node's own synchronous functions of `fs`, taken before the code can put a spy or a mock in their place.
'use strict';
const fs = require('node:fs');
const { originalOf } = require('../../guest/patch.js');

/** @type {typeof fs} */
const unmocked = /** @type {any} */ (
  Object.fromEntries(
    Object.keys(fs)
      .filter((name) => name.endsWith('Sync'))
      .map((name) => [name, originalOf(Reflect.get(fs, name))]),
  )
);

module.exports = unmocked;
