// For Mocha's `--require`.
'use strict';
require('../mocha.js').attach();
