// `evsim/register`: installs the shims before any other module can save the real functions.
'use strict';
require('./index.js');
