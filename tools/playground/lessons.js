// The playground's lessons: the examples in their order, each with the forms that it can be seen in.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '../..');

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(root, name), 'utf8');

/** "5-frames" is "Frames", and "1-next-tick.evl" is "Next tick". @param {string} name */
const titleOf = (name) =>
  name
    .replace(/^\d+-|\.evl$/g, '')
    .replaceAll('-', ' ')
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace('Javascript', 'JavaScript');

/** The editor wraps lines itself, so a comment of several becomes one. @param {string} code */
const unwrap = (code) => code.replace(/(?<=^#.*)\n# /gm, ' ');

const WORK = "const { work } = require('evsim'); // It holds the thread, as slow code does.\n";

const DIRECTIVE = /^(host|faults|jitter|until|element|at|network|expect) /;

/** The sections of twins.txt, by name. */
function readTwins() {
  const [, ...parts] = read('src/playground/twins.txt').split(/^== (.*)\n/m);
  return new Map(parts.flatMap((it, i) => (i % 2 ? [] : [[it, `${parts[i + 1].trimEnd()}\n`]])));
}

/** A script gets the example's opening comment, and its lines for the second pane. @param {string} example @param {string} script */
function inJavaScript(example, script) {
  const lines = example.split('\n');
  const [added, own] = [true, false].map((wanted) =>
    script.split('\n').filter((it) => DIRECTIVE.test(it) === wanted),
  );
  const directives = [...added, ...lines.filter((it) => DIRECTIVE.test(it))];
  const code = `${lines[0].replace(/^#/, '//')}\n${/\bwork\(/.test(script) ? WORK : ''}${own.join('\n')}`;
  return { code, lang: 'js', scenario: `${directives.join('\n')}\n` };
}

function lessons() {
  const twins = readTwins();
  const names = fs.readdirSync(path.join(root, 'examples'), { recursive: true, encoding: 'utf8' });
  const isLoose = (/** @type {string} */ name) => path.dirname(name) === '.';
  return names
    .filter((name) => name.endsWith('.evl'))
    .sort((a, b) => +isLoose(b) - +isLoose(a) || a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => {
      const code = unwrap(read(`examples/${name}`));
      const file = /^script "(.*)"/m.exec(code)?.[1];
      const script = file ? read(path.join('examples', path.dirname(name), file)) : twins.get(name);
      return {
        chapter: isLoose(name) ? 'Start here' : titleOf(path.dirname(name)),
        title: titleOf(path.basename(name)),
        forms: [
          ...(file ? [] : [{ code, lang: 'evl', scenario: '' }]),
          ...(script ? [inJavaScript(code, script)] : []),
        ],
      };
    });
}

module.exports = { lessons };
