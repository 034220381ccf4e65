// What `node -e` runs: says which Node this is, then loads the shim that the engine sends on
// descriptor 3. It must get as far as saying so on any Node, however old.
'use strict';
{
  const fs = require('fs');
  const vm = require('vm');
  const CHANNEL = 3;

  const hello = Buffer.alloc(32);
  hello.writeUInt16LE(1, 2);
  hello.writeDoubleLE(parseInt(process.versions.node), 16);

  // Each module is its name and its text, each followed by a NUL. An empty name ends them.
  let received = Buffer.alloc(0);
  while (!received.slice(-2).equals(Buffer.alloc(2))) {
    const more = Buffer.allocUnsafe(1 << 17);
    const count = fs.readSync(CHANNEL, more, 0, more.length, null);
    if (count === 0) process.exit(1);
    received = Buffer.concat([received, more.slice(0, count)]);
  }
  fs.writeSync(CHANNEL, hello);

  const parts = received.toString().split('\0');
  const builtin = require;
  /** @type {Record<string, { exports: any }>} */
  const modules = {};
  /** @type {(name: string) => any} */
  const load = (name) => {
    if (!name.startsWith('./')) return builtin(name);
    if (!modules[name]) {
      modules[name] = { exports: {} };
      vm.compileFunction(parts[parts.indexOf(name) + 1], ['require', 'module', '__dirname'], {
        filename: `evsim:${name.slice(2)}`,
      })(load, modules[name], 'evsim:');
    }
    return modules[name].exports;
  };
  if (parseInt(process.versions.node) >= 18) load('./process.js').serve(CHANNEL);
}
