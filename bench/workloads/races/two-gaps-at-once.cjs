// Chunks that come early wait in a list, which is drained from its front. That goes wrong only if the last two come
// first, in reverse, and the first three then come in order. Fix: keep the list sorted.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const cdn = io.wrap({ async chunk(i) { return i; } }, { name: 'cdn' });
  const written = [], early = [];
  function take(i) {
    if (i !== written.length) {
      early.push(i);
      // Sorting is put off until it seems worth it.
      if (fixed || early.length !== 2 || written.length > 0 || i < 3) early.sort();
      return;
    }
    written.push(i);
    while (early[0] === written.length) written.push(early.shift());
  }
  await Promise.all([0, 1, 2, 3, 4].map((i) => cdn.chunk(i).then(take)));
  assert.deepEqual(written, [0, 1, 2, 3, 4]);
};
