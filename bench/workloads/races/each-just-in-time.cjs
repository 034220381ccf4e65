// Each of four steps gives up after 100 ms, under a lease of 360 ms. It runs out only if all are slow and none too slow.
// Fix: a lease that covers them all.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const db = io.wrap({ async step() { return true; } }, { name: 'db' });
  let hasLease = true;
  const lease = setTimeout(() => { hasLease = false; }, fixed ? 450 : 360);
  const inTime = (call) => new Promise((settle) => {
    const timer = setTimeout(() => settle(false), 100);
    call.then((result) => { clearTimeout(timer); settle(result); });
  });
  let done = 0;
  while (done < 4 && await inTime(db.step(done))) done++;
  clearTimeout(lease);
  assert.ok(done < 4 || hasLease);
};
