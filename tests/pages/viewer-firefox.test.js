// The viewer in real Firefox.
'use strict';

process.env.VIEWER_BROWSER = 'firefox';
require('../viewer/steps');
require('../viewer/outcomes');
require('../viewer/handling');
