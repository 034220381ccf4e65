// usage: node tools/dev/layers.js [ROOT]
//
// Checks what the JavaScript of the tree at ROOT loads against the table in docs/architecture.md, and
// prints each line that breaks it. Types may be named from anywhere.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

/** For each folder, the others that it may load from. @type {Record<string, string[]>} */
const MAY_LOAD = {
  'src/runtime': [],
  'src/guest/realm': ['npm/guest/wire-kinds.js', 'src/guest/script'],
  'src/guest/quickjs/runtime': ['src/runtime'],
  'src/playground': ['contrib', 'npm/engine'],
  'npm/engine': [],
  'npm/guest': [],
  'npm/servers': ['npm/guest'],
  'npm/shims': ['npm/guest', 'npm/servers', 'src/runtime'],
  'npm/mocks': ['npm/guest', 'npm/shims'],
  'npm/program': ['npm/guest', 'npm/shims'],
  'npm/lib': ['npm/engine', 'npm/guest', 'npm/mocks', 'npm/shims'],
  'npm/suite': ['npm/guest', 'npm/lib', 'npm/runners', 'npm/shims'],
  'npm/runners': ['npm/guest', 'npm/suite'],
  'npm/bin': ['npm/engine', 'npm/suite'],
};
const LOADS = /(?:\brequire\(|\bfrom )'(\.[^']*)'/g;
const COMMENT = /^\s*(\/[/*]|\*)/;

/** @type {(file: string, folder: string) => boolean} */
const isIn = (file, folder) => `${file}/`.startsWith(`${folder}/`);

/** @type {(file: string, allowed: string[]) => string[]} */
function breachesIn(file, allowed) {
  return fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, index) => {
      const targets = COMMENT.test(line) ? [] : [...line.matchAll(LOADS)];
      const isFine = targets.every(([, name]) => {
        const target = path.posix.join(path.posix.dirname(file), name);
        return allowed.some((folder) => isIn(target, folder));
      });
      return isFine ? [] : [`${file}:${index + 1}:${line}`];
    });
}

process.chdir(process.argv[2] ?? path.join(__dirname, '../..'));
for (const [folder, others] of Object.entries(MAY_LOAD)) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
  const breaches = names
    .filter((name) => /\.[cm]?js$/.test(String(name)))
    .flatMap((name) => breachesIn(`${folder}/${name}`, [folder, ...others]));
  if (breaches.length === 0) continue;
  console.log(`${folder} may load only: ${others.join(', ') || 'itself'}\n${breaches.join('\n')}`);
  process.exitCode = 1;
}
