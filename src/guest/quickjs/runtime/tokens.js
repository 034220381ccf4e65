// Splits JavaScript into tokens, and finds where statements end.
'use strict';

/**
 * @typedef {object} Token
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {boolean} startsLine
 * @property {boolean} isOperand An expression can end with it.
 * @property {number} last The index of its closing bracket, or else its own.
 */

const BLANK = /(?:\s|\/\/.*|^#!.*|\/\*[^]*?\*\/)*/y;
const PLAIN = /[\w$#\\\P{ASCII}]+|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|\+\+|--|\.\.\.|[^]/uy;
const PATTERN = /\/(?:[^/[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*|\//y;
const TEMPLATE = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)|[^]/y;
const OPERATORS =
  /^(await|case|delete|do|else|in|instanceof|new|of|return|throw|typeof|void|yield)$/;

/** @type {(pattern: RegExp, text: string, at: number) => string} */
function read(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/** @param {string} source */
function tokenize(source) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {number[]} */
  const open = [];
  for (let at = 0; ;) {
    const blank = read(BLANK, source, at);
    const start = at + blank.length;
    if (start === source.length) return tokens;
    const [mark, previous, opener] = [source[start], tokens.at(-1), open.at(-1) ?? -1];
    const isTemplate = mark === '`' || (mark === '}' && tokens[opener]?.text.endsWith('${'));
    const isPattern = mark === '/' && (!previous?.isOperand || previous.text === '}');
    const text = read(isTemplate ? TEMPLATE : isPattern ? PATTERN : PLAIN, source, start);
    const opens = isTemplate ? text.endsWith('${') : '([{'.includes(mark);
    const closes = ')]}'.includes(mark) && opener >= 0;
    const head = tokens[opener - (tokens[opener - 1]?.text === 'await' ? 2 : 1)];
    const endsHead = mark === ')' && /^(if|while|for)$/.test(head?.text);
    const isKeyword = OPERATORS.test(text) && previous?.text !== '.';
    const isValue = closes || /^\w|^[$#\P{ASCII}]/u.test(text) || (text.length > 1 && mark !== '.');
    const isOperand = isValue && !opens && !isKeyword && !endsHead;
    at = start + text.length;
    if (closes) tokens[opener].last = tokens.length;
    if (closes && !opens) open.pop();
    if (opens && !closes) open.push(tokens.length);
    tokens.push({
      text,
      start,
      end: at,
      startsLine: blank.includes('\n'),
      isOperand,
      last: tokens.length,
    });
  }
}

/**
 * An expression statement ends at `;`, before `}`, or at a line end that cannot continue it.
 * @param {Token[]} tokens
 * @param {number} first
 */
function lastOfSimple(tokens, first) {
  for (let last = tokens[first].last; ; last = tokens[last + 1].last) {
    const [token, next] = [tokens[last], tokens[last + 1]];
    if (token.text === ';' || !next || next.text === '}') return last;
    const continues =
      /^([-+*/%&|^<>=?:.,;([`]|in$|instanceof$)/.test(next.text) && !/^(\+\+|--)$/.test(next.text);
    const isBare = /^(break|continue|return)$/.test(token.text) && next.text !== ';';
    if (next.startsLine && (isBare || (token.isOperand && !continues))) return last;
  }
}

/**
 * The index of the last token of the statement that starts at `first`.
 * @param {Token[]} tokens
 * @param {number} first
 * @returns {number}
 */
function lastOfStatement(tokens, first) {
  /** @type {(index: number, word: string) => boolean} */
  const is = (index, word) => tokens[index]?.text === word;
  /** @param {number} index */
  const past = (index) => tokens[index].last + 1;
  switch (tokens[first].text) {
    case '{':
      return tokens[first].last;
    case 'if': {
      const last = lastOfStatement(tokens, past(first + 1));
      return is(last + 1, 'else') ? lastOfStatement(tokens, last + 2) : last;
    }
    case 'for':
    case 'while':
    case 'with':
    case 'switch':
      return lastOfStatement(tokens, past(first + (is(first + 1, 'await') ? 2 : 1)));
    case 'do': {
      const next = past(lastOfStatement(tokens, first + 1) + 2);
      return is(next, ';') ? next : next - 1;
    }
    case 'try': {
      let next = past(first + 1);
      if (is(next, 'catch')) next = past(is(next + 1, '(') ? past(next + 1) : next + 1);
      return (is(next, 'finally') ? past(next + 1) : next) - 1;
    }
    default:
      return is(first + 1, ':') ? lastOfStatement(tokens, first + 2) : lastOfSimple(tokens, first);
  }
}

module.exports = { lastOfStatement, tokenize };
