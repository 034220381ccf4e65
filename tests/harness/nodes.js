// The Nodes at hand, for the suites of `--runtime node`.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { placeOfNode } = require('../../tools/conform/nodes');

/** The Node that runs the suite, or else the one that `./dev conform` has installed. */
function nodeOf(major) {
  const isOwn = parseInt(process.versions.node) === major;
  const file = isOwn ? process.execPath : placeOfNode(`node${major}`).binary;
  const binary = fs.existsSync(file) ? file : undefined;
  const env = { ...process.env, PATH: `${path.dirname(binary ?? '')}:${process.env.PATH}` };
  delete env.NODE_TEST_CONTEXT;
  const skip = !binary && `Node ${major} is not installed; run ./dev conform --on node${major}`;
  return { major, binary, env, needed: { skip } };
}

const ownNode = nodeOf(parseInt(process.versions.node));

const SUPPORTED = [20, 22, 24, 26];
const takesEveryNode =
  Boolean(process.env.EVSIM_EVERY_NODE) || Boolean(process.env.CI && !process.env.EVSIM_SANITIZED);

/** All that are supported, in CI or with EVSIM_EVERY_NODE=1; else only the usual one. */
const comparedNodes = (usual = 24) => (takesEveryNode ? SUPPORTED : [usual]).map(nodeOf);

module.exports = { comparedNodes, nodeOf, ownNode, takesEveryNode };
