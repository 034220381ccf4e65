// What real runtimes printed for a script, kept in a .out file beside it. Each output follows a
// line such as `--- node node20`, which names the hosts whose runtimes printed it.
'use strict';
const fs = require('node:fs');

/** @typedef {{hosts: string[], output: string}} Observation */

const SUFFIX = /\.[cm]?js$/;

/** @param {string} file */
const isScript = (file) => SUFFIX.test(file);

/** @param {string} script */
const recordOf = (script) => script.replace(SUFFIX, '.out');

/** @param {string} file */
const hasRecord = (file) => isScript(file) && fs.existsSync(recordOf(file));

/** @param {string} script @returns {Observation[]} */
function observations(script) {
  const text = hasRecord(script) ? fs.readFileSync(recordOf(script), 'utf8') : '';
  return text
    .split(/^--- /m)
    .slice(1)
    .map((section) => {
      const end = section.indexOf('\n');
      return { hosts: section.slice(0, end).split(' '), output: section.slice(end + 1) };
    });
}

/** @param {string} script @param {string} host @param {string} output */
function record(script, host, output) {
  const all = observations(script);
  const known = all.find((it) => it.output === output);
  if (known) known.hosts = [...new Set([...known.hosts, host])].sort();
  else all.push({ hosts: [host], output });
  const sections = all.map((it) => `--- ${it.hosts.join(' ')}\n${it.output}`);
  fs.writeFileSync(recordOf(script), sections.join(''));
}

module.exports = { hasRecord, isScript, observations, record };
