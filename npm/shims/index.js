// Installs all that the engine takes over in a run.
'use strict';
const { mendPatches } = require('../guest/patch.js');

require('./net/index.js').install();
require('./timers.js').install();
require('./clock.js').install();
require('./random.js').install();
require('./real-values.js').install();
require('./fetch.js').install();
require('./fs/pool.js').install();
require('./fs/files.js').install();
require('./ports.js').install();
mendPatches();
