// The Nodes at hand, for the suites of `--runtime node`.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'evsim');

/** The Node that runs the suite, or else the one that `./dev conform` has installed. */
function nodeOf(major) {
  const binary = [
    parseInt(process.versions.node) === major && process.execPath,
    path.join(cache, `node${major}/bin/node`),
    path.join(cache, `node${major}/node_modules/node/bin/node`),
  ].find((file) => file && fs.existsSync(file));
  const env = { ...process.env, PATH: `${path.dirname(binary ?? '')}:${process.env.PATH}` };
  delete env.NODE_TEST_CONTEXT;
  const skip = !binary && `Node ${major} is not installed; run ./dev conform --on node${major}`;
  return { major, binary, env, needed: { skip } };
}

const ownNode = nodeOf(parseInt(process.versions.node));

module.exports = { nodeOf, ownNode };
