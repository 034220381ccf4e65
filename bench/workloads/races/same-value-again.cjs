// A pop compares only the head. If another worker pops twice and pushes the first back meanwhile, the head looks
// unchanged, and a job that is taken comes back. Fix: compare a version too.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  let jobs = ['a', 'b', 'c'], version = 0;
  const store = io.wrap({
    async read() { return { jobs: [...jobs], version }; },
    async swap(seen, next) {
      if (fixed ? seen.version !== version : seen.jobs[0] !== jobs[0]) return false;
      jobs = [...next]; version++;
      return true;
    },
  }, { name: 'store' });
  async function change(edit) {
    for (;;) {
      const seen = await store.read();
      if (await store.swap(seen, edit(seen.jobs))) return seen.jobs[0];
    }
  }
  const pop = () => change((list) => list.slice(1));
  async function picky() {
    const first = await pop(), second = await pop();
    await change((list) => [first, ...list]);
    return second;
  }
  const taken = await Promise.all([picky(), pop()]);
  assert.deepEqual([...taken, ...jobs].sort(), ['a', 'b', 'c']);
};
