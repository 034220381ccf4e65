// A pool hands a freed connection to a waiter from an immediate. If the waiter's timeout has fired, and its own
// immediate has yet to take it off the list, the connection is lost. Fix: leave the list at once.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const db = io.wrap({ async query() {} }, { name: 'db' });
  let idle = 0, waiter;
  const release = () => (waiter ? waiter() : idle++);
  const second = new Promise((done) => {
    let hasLeft = false;
    const timer = setTimeout(() => {
      hasLeft = true;
      if (fixed) waiter = null;
      setImmediate(() => { waiter = null; done(); });
    }, 200);
    waiter = () => {
      waiter = null;
      if (hasLeft) return;
      clearTimeout(timer);
      db.query('second').then(release).then(done);
    };
  });
  await Promise.all([db.query('first').then(release), second]);
  assert.equal(idle, 1);
};
