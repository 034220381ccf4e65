// Reads each file that the entry names, and each that those name, so that ../survey.c can look at them.
'use strict';

const { tryResolve } = require('./resolve');

function survey() {
  const files = new Set([host.paths().entry]);
  for (const file of files) {
    for (const { name, isRequired } of host.requests(file)) {
      const found = tryResolve(name, file, isRequired ? 'require' : 'import');
      if (found && /^\/.*\.[cm]?js$/.test(found)) files.add(found);
    }
  }
}

module.exports = { survey };
