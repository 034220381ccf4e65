// An export saves each page while it reads the next. Only where a file rolls over does the order of those two matter.
// Fix: take the file's name before the save.
const assert = require('node:assert');
module.exports = async (io, fixed) => {
  const api = io.wrap({ async page() {} }, { name: 'api' });
  const disk = io.wrap({ async save() {} }, { name: 'disk' });
  const counts = [0, 0];
  let file = 0;
  for (let page = 0; page < 30; page++) {
    const own = file;
    await Promise.all([
      disk.save(page).then(() => counts[fixed ? own : file]++),
      api.page(page + 1).then(() => { if (page === 22) file++; }),
    ]);
  }
  assert.deepEqual(counts, [23, 7]);
};
