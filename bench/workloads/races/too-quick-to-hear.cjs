// A view subscribes 3 ms after it has asked for a job, which takes two calls. A job that is done sooner is never shown.
// Fix: look at the state of the job on subscribing.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const api = io.wrap({ async login() {}, async start() {}, async run() {} }, { name: 'api' });
  let isDone = false, isShown = false, isSubscribed = false;
  const refresh = () => { isShown ||= isDone; };
  await api.login();
  await Promise.all([
    api.start().then(() => api.run()).then(() => { isDone = true; if (isSubscribed) refresh(); }),
    new Promise((go) => setTimeout(go, 3)).then(() => { isSubscribed = true; if (fixed) refresh(); }),
  ]);
  assert.ok(isShown);
};
