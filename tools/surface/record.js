// Records src/guest/script/surface.txt from real runtimes. Run it when one has gained members.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { launch } = require('../browser');
const { installNode } = require('../conform/nodes');
const { askChromium, askNode } = require('./ask');

/** The `usual` of each row for Node in src/model/hosts.h. */
const MAJORS = [18, 20, 24, 26];

const HEADING = `# What real hosts have, as tools/surface/record.js saw it. A line is a family, an owner, and its members.
# A member is NAME:TYPE, or @@toStringTag=TAG. If only some versions of Node have it, they follow after a |.
`;

/**
 * @param {string} family
 * @param {[major: number, surface: import('./ask').Surface][]} surfaces Oldest first.
 */
function linesOf(family, surfaces) {
  /** @param {object[]} objects */
  const keysOf = (objects) => [...new Set(objects.flatMap((it) => Object.keys(it)))].sort();
  return keysOf(surfaces.map(([, surface]) => surface)).map((owner) => {
    const members = keysOf(surfaces.map(([, surface]) => surface[owner] ?? {})).map((name) => {
      const having = surfaces.filter(([, surface]) => Object.hasOwn(surface[owner] ?? {}, name));
      const type = having[having.length - 1][1][owner][name];
      // A version that has another tag inherits it.
      const isTag = type.startsWith('=');
      const alike = having.filter(([, surface]) => !isTag || surface[owner][name] === type);
      const majors = alike.length < surfaces.length ? `|${alike.map(([major]) => major)}` : '';
      return `${name}${isTag ? '' : ':'}${type.replace(/ /g, '+')}${majors}`;
    });
    return `${[family, owner, ...members].join(' ')}\n`;
  });
}

async function main() {
  /** @type {Parameters<typeof linesOf>[1]} */
  const nodes = [];
  for (const major of MAJORS) nodes.push([major, await askNode(await installNode(`node${major}`))]);
  const browser = await launch('chromium');
  const page = await askChromium(browser).finally(() => browser.close());
  const lines = [...linesOf('node', nodes), ...linesOf('browser', [[0, page]])];
  const file = path.join(__dirname, '../../src/guest/script/surface.txt');
  fs.writeFileSync(file, HEADING + lines.join(''));
}

main();
