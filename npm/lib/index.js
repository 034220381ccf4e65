// The library. index.d.ts describes it, and docs/testing.md is its reference.
'use strict';
const CHOOSE = Symbol.for('evsim.choose');

// Under `--runtime node` the shims are in place already, and only `choose` has a use.
const library = Reflect.has(process, CHOOSE)
  ? {
      choose: (/** @type {unknown[]} */ ...values) => Reflect.get(process, CHOOSE)(values),
      everyOrder: async () => {
        throw new Error(
          'everyOrder cannot be used under `--runtime node`: run this file with node',
        );
      },
    }
  : require('./every-order.js');

exports.choose = library.choose;
exports.everyOrder = library.everyOrder;
