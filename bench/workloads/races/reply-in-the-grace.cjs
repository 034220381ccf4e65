// A call that times out keeps its slot for 5 ms more. A reply that comes just then frees the slot twice.
// Fix: whoever frees the slot stops the other.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const api = io.wrap({ async call() {} }, { name: 'api' });
  let free = 0, isForgotten = false, timer;
  await new Promise((done) => {
    let isLate = false;
    timer = setTimeout(() => {
      isLate = true;
      timer = setTimeout(() => { isForgotten = true; free++; done(); }, 5);
    }, 1000);
    api.call().then(() => {
      if (isForgotten) return;
      free++;
      if (fixed || !isLate) { clearTimeout(timer); done(); }
    });
  });
  assert.equal(free, 1);
};
