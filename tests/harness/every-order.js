// For the suites that call everyOrder in their own process.
'use strict';
const assert = require('node:assert/strict');
const nodeTest = require('node:test');
const { needsWasm } = require('./wasm');

const { skip } = needsWasm();
const { choose, everyOrder } = require('../..');

const test = (name, body) => nodeTest.test(name, { skip }, body);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** What everyOrder rejects with, which must have that code. */
async function rejection(code, body, options) {
  const error = await everyOrder(body, options).then(
    (result) => assert.fail(`it passed: ${JSON.stringify(result)}`),
    (error) => error,
  );
  if (error.code !== code) throw error;
  return error;
}

const failure = (body, options) => rejection('EVSIM_FAILED', body, options);

/** The message must hold each of the patterns. */
async function refuses(body, patterns, options) {
  const { message } = await rejection('EVSIM_NO_VERDICT', body, options);
  for (const pattern of patterns) assert.match(message, pattern);
}

/** For a file's tests: `at('name')` matches "(FILE:LINE)" for the line that ends in `// name`. */
function placesIn(file) {
  const lines = require('node:fs').readFileSync(file, 'utf8').split('\n');
  return (name) => {
    const line = lines.findIndex((text) => text.endsWith(`// ${name}`)) + 1;
    assert.ok(line > 0, `no line is marked ${name}`);
    return `\\([^()]*${require('node:path').basename(file)}:${line}\\)`;
  };
}

/** A store that keeps and hands out copies. */
class MemoryDb {
  #rows = new Map();
  async get(key) {
    return structuredClone(this.#rows.get(key));
  }
  async put(key, value) {
    this.#rows.set(key, structuredClone(value));
  }
}

module.exports = { MemoryDb, choose, everyOrder, failure, placesIn, refuses, sleep, test };
