// The pass that this process is part of, in a runner or one of its workers.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { masked } = require('../guest/secrets.js');
const { idOf, keyOfFile } = require('./names.js');
const { writeRecord } = require('./records.js');
const { REASONS } = require('./words.js');

const MOST_LINES = 30;

/** @type {(file: string, root: string) => string} */
const nameOfFile = (file, root) => path.relative(root, file).replaceAll(path.sep, '/');

/** Its message, and the first line of the user's own that its stack has. @type {(error: any, root: string) => string} */
function wordsOf(error, root) {
  const hasMessage = typeof error?.message === 'string';
  const isNamed = hasMessage && error.name && error.name !== 'Error';
  const message = hasMessage ? `${isNamed ? `${error.name}: ` : ''}${error.message}` : `${error}`;
  const lines = stripVTControlCharacters(message).trimEnd().split('\n');
  if (lines.length > MOST_LINES)
    lines.splice(MOST_LINES, Infinity, `and ${lines.length - MOST_LINES} more lines`);
  const frame = String(error?.stack)
    .split('\n')
    .find((line) => /^\s+at /.test(line) && line.includes(root) && !/node_modules/.test(line));
  if (frame)
    lines.push(`at ${frame.slice(frame.indexOf(root) + root.length + 1).replace(/\)$/, '')}`);
  return lines.join('\n');
}

class CurrentPass {
  /** @type {Map<string, number>} */
  #seen = new Map();

  constructor() {
    /** @type {{ pass: import('./records.js').Pass, settings: import('./records.js').Settings, records: string, home: string }} */
    const given = JSON.parse(fs.readFileSync(String(process.env.EVSIM_PASS), 'utf8'));
    this.plan = given.pass;
    this.settings = given.settings;
    /** The folder of the runner's package. */
    this.home = given.home;
    /** @param {import('./records.js').Entry} record */
    this.write = (record) => writeRecord(given.records, record);
  }

  /** @param {string} file */
  nameOf(file) {
    return nameOfFile(file, this.settings.root);
  }

  /** @param {string} file */
  wants(file) {
    return this.plan.files?.includes(keyOfFile(this.nameOf(file))) ?? true;
  }

  /** @param {unknown} error */
  describe(error) {
    return masked(wordsOf(error, this.settings.root));
  }

  /**
   * Call it once for each test, since those of one name are told apart by their number.
   * @param {{ file: string, titles: string[], project?: string, isSkipped?: boolean }} test
   * @returns {import('./records.js').Test}
   */
  identify({ file: fullPath, titles, project, isSkipped }) {
    const [file, name] = [this.nameOf(fullPath), titles.join(' > ')];
    const shared = idOf(file, name, project, isSkipped);
    const number = this.#seen.get(shared) ?? 0;
    this.#seen.set(shared, number + 1);
    return { id: idOf(file, shared, number), file, name, project: project || undefined };
  }

  /** @param {{ file: string, titles: string[], project?: string }} test */
  skipped(test) {
    const identified = this.identify({ ...test, isSkipped: true });
    this.write({ is: 'real', test: identified, outcome: 'skipped' });
  }

  /** It passed where evsim could not follow. @param {{ file: string, titles: string[], project?: string }} given */
  outOfReach(given) {
    const test = this.identify({ ...given, isSkipped: true });
    this.write({ is: 'real', test, outcome: 'passed' });
    this.exempted(test, REASONS.outOfReach);
  }

  /** @type {(test: import('./records.js').Test, reason: string) => void} */
  exempted({ id }, reason) {
    this.write({ is: 'result', id, result: { is: 'unknown', runs: 0, reason } });
  }

  /** A failure that is no one test's. @type {(file: string | undefined, name: string, error: unknown) => void} */
  trouble(file, name, error) {
    this.write({
      is: 'trouble',
      file: file && this.nameOf(file),
      name,
      error: this.describe(error),
    });
  }
}

module.exports = { CurrentPass, nameOfFile };
