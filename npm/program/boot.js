// What `node -e` runs: says which Node this is, then loads the bundle of main.js, and passes its own
// arguments on to that. It must get as far as saying so on any Node, however old.
//
// On descriptor 3 come the bundle, a NUL, and then a message of src/guest/remote/wire.h. That holds
// V8's compiled form of the bundle, or asks for it with its `a`. The answer is a HELLO that holds it.
'use strict';
{
  const fs = require('fs');
  const vm = require('vm');
  const CHANNEL = 3;
  const HEADER = 32;

  /** @type {(into: Buffer, at: number) => number} */
  const read = (into, at) => fs.readSync(CHANNEL, into, at, into.length - at, null) || process.exit(1); // prettier-ignore

  /** @type {(a: number, bytes: Buffer) => void} */
  const sayHello = (a, bytes) => {
    const message = Buffer.concat([Buffer.alloc(HEADER), bytes]);
    message.writeUInt16LE(1, 2);
    message.writeUInt32LE(bytes.length, 12);
    message.writeDoubleLE(a, 16);
    for (let at = 0; at < message.length;) at += fs.writeSync(CHANNEL, message, at);
  };

  // Nothing more is sent until this has said hello.
  const received = Buffer.allocUnsafe(1 << 22);
  let [size, start, end] = [0, 0, Infinity];
  while (size < end) {
    size += read(received, size);
    start = received.slice(0, size).indexOf(0) + 1;
    if (start > 0 && size >= start + HEADER)
      end = start + HEADER + received.readUInt32LE(start + 12);
  }
  sayHello(parseInt(process.versions.node), Buffer.alloc(0));

  if (parseInt(process.versions.node) >= 20) {
    const text = received.toString('utf8', 0, start - 1);
    const loaded = { exports: /** @type {any} */ ({}) };
    // A program may replace the last three, as Node's own code never notices.
    const given = { require, module: loaded, __dirname: 'evsim:', process, Buffer, Promise };
    const script = new vm.Script(`(function (${Object.keys(given)}) {${text}\n})`, {
      filename: 'evsim:program.js',
      cachedData: end > start + HEADER ? received.slice(start + HEADER, end) : undefined,
    });
    script.runInThisContext()(...Object.values(given));
    loaded.exports.serve(CHANNEL, process.argv[1], process.argv[2]);
    if (received.readDoubleLE(start + 16) !== 0) sayHello(0, script.createCachedData());
  }
}
