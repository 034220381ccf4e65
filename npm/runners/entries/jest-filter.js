// For Jest's `--filter`.
'use strict';
module.exports = require('../jest.js').filter;
