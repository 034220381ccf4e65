// `queueMicrotask`.
'use strict';

const { needFunction } = require('../errors');

/** @param {Callback} callback */
function queueMicrotask(callback) {
  needFunction(callback);
  host.queueMicrotask(callback);
}

module.exports = { queueMicrotask };
