// Turns the manual page of the language into blocks of text, with code in `backticks`. It knows only
// the part of mdoc that the page uses.
'use strict';

const CODE = /^(Li|Ic|Ar|Cm|Ql|Pa|Ev|Fl|Dv|Nm)$/;
const PLAIN = /^(No|Ns|Em|Sy|Sx|Xr|Dq|Pq|Op|Oo|Oc|Ta)$/;
const LEFT_OUT = ['NAME', 'DIAGNOSTICS', 'SEE ALSO'];

/** @type {Record<string, string>} */
const ESCAPES = {
  '(dq': '"',
  '(aq': "'",
  '(ga': '\u02CB',
  '(ti': '~',
  '(ha': '^',
  '(em': '—',
  '(en': '–',
  e: '\\',
  '&': '',
  '-': '-',
};

/** @param {string} text */
const unescaped = (text) => text.replace(/\\(\(..|.)/g, (_, name) => ESCAPES[name] ?? ' ');

/** The words of a line that starts with a macro. @param {string} line */
function inline(line) {
  let [text, isCode, closers] = ['', false, ''];
  const words = line.match(/"[^"]*"|\S+/g) ?? [];
  words.forEach((word, i) => {
    const isLastMark =
      /^[.,;:)]$/.test(word) && (/^[.,;:)]?$/.test(words[i + 1] ?? '') || CODE.test(words[i + 1]));
    if (CODE.test(word)) isCode = true;
    else if (word === 'Op') [text, closers] = [`${text} \`[\``, '`]`'];
    else if (PLAIN.test(word)) isCode = false;
    else if (isLastMark) text += word;
    else
      text += ` ${isCode ? '`' : ''}${unescaped(word.replace(/^"(.*)"$/, '$1'))}${isCode ? '`' : ''}`;
  });
  return `${text}${closers}`
    .replaceAll('`[` `', '`[')
    .replaceAll('` `', ' ')
    .replaceAll('``', '')
    .trim();
}

/** @param {string} page @returns {[tag: string, text: string][]} */
function reference(page) {
  /** @type {[string, string][]} */
  const blocks = [];
  let [section, tag] = ['NAME', 'p'];
  const open = (/** @type {string} */ next, text = '') => blocks.push([next, text]);
  for (const line of page.split('\n')) {
    const [, macro, rest] = /^\.(\S+) ?(.*)/.exec(line) ?? [];
    if (macro === 'Sh') section = rest;
    if (LEFT_OUT.includes(section) || macro === 'Bl' || macro === '\\"') continue;
    if (macro === 'Sh' || macro === 'Ss') {
      open(
        macro === 'Sh' ? 'h3' : 'h4',
        rest[0] + (macro === 'Sh' ? rest.slice(1).toLowerCase() : rest.slice(1)),
      );
      open((tag = 'p'));
    } else if (macro === 'It') {
      open('dt', inline(rest));
      open((tag = 'dd'));
    } else if (macro === 'Dl') {
      open('pre', unescaped(rest));
      open(tag);
    } else if (macro === 'Bd') open('pre');
    else if (macro === 'El') open((tag = 'p'));
    else if (macro === 'Pp' || macro === 'Ed') open(tag);
    else {
      const last = blocks[blocks.length - 1];
      last[1] +=
        (macro ? inline(line.slice(1)) : unescaped(line)) + (last[0] === 'pre' ? '\n' : ' ');
    }
  }
  return blocks.filter(([, text]) => text.trim() !== '');
}

module.exports = { reference };
