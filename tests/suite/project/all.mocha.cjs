/* global afterEach, beforeEach, describe, it */
'use strict';
const assert = require('node:assert/strict');

describe('common', () =>
  require('./common.cjs')({ test: it, describe, beforeEach, afterEach, startsInTask: true }));

describe('Mocha', () => {
  beforeEach(function () {
    this.title = this.currentTest.title;
  });

  it('steady: it has its context, and a callback', function (done) {
    assert.equal(this.title, this.test.title);
    setImmediate(done);
  });

  it('skipped: by itself', function () {
    this.skip();
  });

  let tries = 0;
  it('unexplored: its first run fails, though a retry passes', function () {
    this.retries(1);
    assert.ok(tries++ > 0);
  });
});
