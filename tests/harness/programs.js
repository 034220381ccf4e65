// Files of small programs, and running them side by side.
'use strict';
const { execFile } = require('node:child_process');
const fs = require('node:fs');

/** Each starts at a line `--- NAME`, or `--- NAME // MARKS`. */
function programsIn(file, prelude = '') {
  const sections = fs.readFileSync(file, 'utf8').split(/^--- /m).slice(1);
  return sections.map((section) => {
    const [, name, marks = '', body] = /^(\S+)(?: \/\/ (.*))?\n([^]*)/.exec(section);
    return { name, marks, script: prelude + body };
  });
}

const execute = (file, args, options) =>
  new Promise((resolve) => {
    const settings = { maxBuffer: 1 << 28, timeout: 300000, ...options };
    const child = execFile(file, args, settings, (error, stdout, stderr) =>
      resolve({
        status: error ? error.code : 0,
        signal: error?.signal,
        stdout,
        stderr,
        said: stdout + stderr,
      }),
    );
    child.stdin.end();
  });

module.exports = { execute, programsIn };
