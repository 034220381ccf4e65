#!/usr/bin/env node
// The `evsim` command of the npm package: the native program's command line, and `evsim test`.
'use strict';
const fs = require('node:fs');

const EXIT_BAD = 2;

/** @param {string[]} args */
async function main(args) {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (args[0] === 'test' && !own.includes('--help') && !own.includes('-h'))
    return require('../suite/command.js').testCommand(args.slice(1));
  const command = require('../engine/thread.js').startCommand({ args });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      if (command.interrupt()) return;
      command.terminate();
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    });
  }
  return command.status;
}

main(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error) => {
    fs.writeSync(2, `evsim: error: ${error.message}\n`);
    process.exitCode = EXIT_BAD;
  },
);
