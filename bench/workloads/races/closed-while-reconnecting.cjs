// close() stops the backoff's timer, but not a connect that is under way, and the third attempt succeeds.
// Fix: look again once connected.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  let attempts = 0;
  const net = io.wrap({ async connect() { return ++attempts > 2; }, async signal() {} }, { name: 'net' });
  let isClosed = false, isConnected = false;
  async function keepTrying() {
    for (let wait = 100; !isClosed; wait *= 2) {
      if (await net.connect()) return void (isConnected = !(fixed && isClosed));
      await new Promise((go) => setTimeout(go, wait));
    }
  }
  await Promise.all([keepTrying(), net.signal('stop').then(() => { isClosed = true; isConnected = false; })]);
  assert.equal(isConnected, false);
};
