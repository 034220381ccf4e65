'use strict';
const { describe, it, mock } = require('node:test');
const { everyOrder } = require('evsim');
const { alone, together } = require('./common.cjs');

const fake = () => (mock.timers.enable(), () => mock.timers.reset());
describe('together', { concurrency: true }, () => together(it, everyOrder));
describe('alone', () => alone(it, everyOrder, fake, (...where) => mock.method(...where)));
it('times out', { timeout: 50 }, ({ signal }) =>
  everyOrder((io) => Promise.all([...'abcdefghijkl'].map(io.wrap(async () => {}))), {
    prove: true,
    signal,
  }),
);
