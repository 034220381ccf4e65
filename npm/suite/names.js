// Names for a test that are the same in every process and on every machine.
//
// A test's id is a key for its file and then one for its name. The word that `--schedule` takes is
// the engine's schedule, `@` and that id, with `-first` if the run is the test's first in its file.
'use strict';
const { createHash } = require('node:crypto');

const KEY_LENGTH = 6;
const WORD = /^(.+?)(?:@([0-9a-f]{14})(-first)?)?$/;

/** @type {(text: string, length: number) => string} */
const digest = (text, length) => createHash('sha256').update(text).digest('hex').slice(0, length);

/** @param {string} file */
const keyOfFile = (file) => digest(file, KEY_LENGTH);
/** @param {string} id */
const keyIn = (id) => id.slice(0, KEY_LENGTH);
/** @type {(file: string, ...rest: unknown[]) => string} */
const idOf = (file, ...rest) => keyOfFile(file) + digest(JSON.stringify(rest), 8);

/** Tests that shared a seed would draw the same "unique" numbers. @type {(id: string, seed: number) => number} */
const seedOf = (id, seed) => parseInt(digest(`${id} ${seed}`, 7), 16);

/** @type {(schedule: string, id: string, isFirst: boolean) => string} */
const wordOf = (schedule, id, isFirst) => `${schedule}@${id}${isFirst ? '-first' : ''}`;

/** @param {string} word */
function readWord(word) {
  const [, schedule = word, id, first] = WORD.exec(word) ?? [];
  return { id: /** @type {string | undefined} */ (id), task: { schedule, isFirst: !!first } };
}

module.exports = { idOf, keyIn, keyOfFile, readWord, seedOf, wordOf };
