// The names in the engine's own tables, for the tests that hold other lists to them.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');

const read = (name) => fs.readFileSync(path.join(__dirname, '../..', name), 'utf8');

function namesIn(text, pattern, oneOfThem) {
  const names = [...text.matchAll(pattern)].map((match) => match[1]);
  assert.ok(names.includes(oneOfThem), `the table that holds ${oneOfThem} was not found`);
  return names;
}

const hostRows = read('src/model/hosts.h').split('#define EV_HOSTS')[1].split('\n\n')[0];
const claimWords = read('src/guest/evl/lang/claims.c').match(/\{[^{}]*"stuck"[^{}]*\}/)[0];

module.exports = {
  read,
  hosts: namesIn(hostRows, /"(\w+)"/g, 'node22'),
  directives: namesIn(
    read('src/guest/evl/lang/directives.c'),
    /^ *\{"(\w+)", *(?:true|false)/gm,
    'jitter',
  ),
  claims: namesIn(claimWords, /"(\w+)"/g, 'starved'),
  commands: namesIn(read('src/cli/main.c'), /^ *\{"(\w+)", "/gm, 'explore'),
  options: namesIn(read('src/cli/options.c'), /^ *\{"--([\w-]+)"/gm, 'max-steps'),
};
