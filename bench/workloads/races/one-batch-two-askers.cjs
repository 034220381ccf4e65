// A loader sends one batch for each turn of the loop. Two who ask for one key in one turn overwrite each other.
// Fix: keep a list of askers for each key.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const db = io.wrap({ async post() {}, async thread() {}, async comment() {}, async users() {} }, { name: 'db' });
  let batch = null, asked = 0, answered = 0;
  const sent = [];
  function load(key) {
    if (!batch) {
      const own = (batch = new Map());
      sent.push(new Promise((go) => setImmediate(go)).then(async () => {
        batch = null;
        await db.users([...own.keys()]);
        for (const count of own.values()) answered += count;
      }));
    }
    asked++;
    batch.set(key, 1 + (fixed ? batch.get(key) ?? 0 : 0));
  }
  await Promise.all([
    db.post().then(() => load('ada')),
    db.thread().then(() => db.comment(1)).then(() => db.comment(2)).then(() => load('ada')),
  ]);
  await Promise.all(sent);
  assert.equal(answered, asked);
};
