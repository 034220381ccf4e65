// What `node -e` runs: says which Node this is, then loads the bundle of main.js, which comes on
// descriptor 3 and ends in a NUL. Its arguments are passed on to `serve`.
// It must get as far as saying so on any Node, however old.
'use strict';
{
  const fs = require('fs');
  const vm = require('vm');
  const CHANNEL = 3;

  const hello = Buffer.alloc(32);
  hello.writeUInt16LE(1, 2);
  hello.writeDoubleLE(parseInt(process.versions.node), 16);

  let received = Buffer.alloc(0);
  while (received[received.length - 1] !== 0) {
    const more = Buffer.allocUnsafe(1 << 20);
    const count = fs.readSync(CHANNEL, more, 0, more.length, null);
    if (count === 0) process.exit(1);
    received = Buffer.concat([received, more.slice(0, count)]);
  }
  fs.writeSync(CHANNEL, hello);

  if (parseInt(process.versions.node) >= 20) {
    const loaded = { exports: /** @type {any} */ ({}) };
    const text = received.toString('utf8', 0, received.length - 1);
    const options = { filename: 'evsim:program.js' };
    vm.compileFunction(text, ['require', 'module', '__dirname'], options)(
      require,
      loaded,
      'evsim:',
    );
    loaded.exports.serve(CHANNEL, process.argv[1], process.argv[2]);
  }
}
