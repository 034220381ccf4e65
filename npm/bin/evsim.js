#!/usr/bin/env node
// The `evsim` command of the npm package: the same command line as the native program's.
'use strict';
const fs = require('node:fs');
const { startCommand } = require('../engine/thread.js');

const EXIT_BAD = 2;

/** @param {string[]} args */
async function main(args) {
  const command = startCommand({ args });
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
