// The sections of puzzles.txt, each with the scenario that it needs.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const PAGE = 'host chromium\nelement outer\nelement button in outer\n';

const [, ...sections] = fs.readFileSync(path.join(__dirname, 'puzzles.txt'), 'utf8').split('\n== ');

const puzzles = sections.map((section) => {
  const [, name, code, output] = /^(.*)\n([^]*)-- prints\n([^]*)/.exec(section);
  const click = code.includes('The user clicks') ? 'at 50ms click button\n' : '';
  return { name, code, output, scenario: name.startsWith('node') ? 'host node\n' : PAGE + click };
});

module.exports = { puzzles };
