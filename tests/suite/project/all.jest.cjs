/* global afterEach, beforeEach, describe, expect, jest, test */
'use strict';

describe('common', () => require('./common.cjs')({ test, describe, beforeEach, afterEach }));

test('steady: it counts its assertions, and has snapshots', (done) => {
  expect.assertions(2);
  require('./common.cjs');
  expect({ a: 1 }).toMatchSnapshot();
  setImmediate(() => (expect({ b: 2 }).toMatchSnapshot(), done()));
});

test('unexplored: fake timers', () => {
  jest.useFakeTimers();
  jest.useRealTimers();
});

test.failing('unexplored: it is meant to fail', () => expect(1).toBe(2));
