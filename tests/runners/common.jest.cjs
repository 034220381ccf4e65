/* global describe, it, jest */
'use strict';
const { everyOrder } = require('evsim');
const { alone, together } = require('./common.cjs');

const fake = () => (jest.useFakeTimers(), () => jest.useRealTimers());
describe('together', () => together(it.concurrent, everyOrder));
describe('alone', () => {
  alone(it, everyOrder, fake, jest.spyOn);
  const limit = new AbortController();
  const wide = (io) => Promise.all([...'abcdefghijkl'].map(io.wrap(async () => {})));
  it('times out', () => everyOrder(wide, { prove: true, signal: limit.signal }), 50);
  it('goes on after a timeout', () => limit.abort());
});
