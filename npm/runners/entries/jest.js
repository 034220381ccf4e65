// For Jest's `--testRunner`.
'use strict';
module.exports = require('../jest.js').runFile;
