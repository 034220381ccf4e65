// The languages, for CodeMirror. The colours of .evl come from the TextMate grammar that other editors use, and the
// completions from the compiler's table of builtins.
/* global GIVEN */
import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  syntaxTree,
} from '@codemirror/language';
import { javascript as javascriptMode } from '@codemirror/legacy-modes/mode/javascript';
import { tags } from '@lezer/highlight';
import grammar from '../../contrib/textmate/evl.tmLanguage.json';

/**
 * @typedef {object} Rule The part of TextMate's format that the grammar uses.
 * @property {string} [name]
 * @property {string} [include]
 * @property {string} [match]
 * @property {string} [begin]
 * @property {string} [end]
 * @property {Record<string, { name: string }>} [beginCaptures]
 * @property {Rule[]} [patterns]
 *
 * @typedef {{ rule: Rule, end: string }[]} Nesting The rules that have begun, outermost first.
 */

/** The first part of a scope's name that is here gives its token. @type {[string, string][]} */
const TOKENS = [
  ['comment', 'comment'],
  ['string', 'string'],
  ['constant.character', 'string'],
  ['constant', 'number'],
  ['keyword.operator', 'operator'],
  ['keyword', 'keyword'],
  ['support', 'builtin'],
];

/** @param {string} [scope] */
const tokenOf = (scope) => TOKENS.find(([start]) => scope?.startsWith(start))?.[1] ?? null;

/** @type {Record<string, Rule>} */
const repository = grammar.repository;

/** @param {Rule} rule @returns {Rule[]} */
const rulesIn = (rule) =>
  (rule.patterns ?? []).flatMap((inner) => {
    const named = inner.include ? repository[inner.include.slice(1)] : inner;
    return named.match || named.begin ? [named] : rulesIn(named);
  });

/** Unlike `stream.match`, this lets a pattern look behind. @param {string} pattern */
function matchAt(pattern, /** @type {import('@codemirror/language').StringStream} */ stream) {
  const sticky = new RegExp(pattern, 'y');
  sticky.lastIndex = stream.pos;
  const found = sticky.exec(stream.string);
  if (found) stream.pos += found[0].length;
  return found;
}

/** @param {import('@codemirror/language').StringStream} stream @param {Nesting} nesting */
function readToken(stream, nesting) {
  const open = nesting.at(-1);
  if (open && matchAt(open.end, stream)) return tokenOf(nesting.pop()?.rule.name);
  for (const rule of rulesIn(open?.rule ?? grammar)) {
    const found = matchAt(rule.match ?? rule.begin ?? '', stream);
    if (!found) continue;
    if (rule.end) nesting.push({ rule, end: rule.end.replace('\\1', found[1]) });
    return tokenOf(rule.beginCaptures?.[1].name ?? rule.name);
  }
  if (!stream.eatWhile(/\w/)) stream.next();
  return tokenOf(open?.rule.name);
}

/** @param {import('@codemirror/autocomplete').CompletionContext} context */
function complete(context) {
  const word = context.matchBefore(/[\w.]*\w\w/);
  const token = syntaxTree(context.state).resolveInner(context.pos, -1).name;
  if (!word || token === 'comment' || token === 'string') return null;
  // What follows a directive's word is no builtin.
  if (/^\s*(element|at|expect|network|host)\s/.test(context.state.doc.lineAt(context.pos).text))
    return null;
  const options = GIVEN.builtins
    .filter(({ name }) => name.startsWith(word.text) && name !== word.text)
    .map(({ name, usage }) => ({ label: name, detail: usage }));
  return { from: word.from, options };
}

const language = StreamLanguage.define({
  name: 'evl',
  startState: () => /** @type {Nesting} */ ([]),
  copyState: (nesting) => [...nesting],
  token(stream, nesting) {
    const token = readToken(stream, nesting);
    while (stream.eol() && nesting.length > 0 && matchAt(nesting.at(-1)?.end ?? '', stream))
      nesting.pop();
    return token;
  },
  indent: (nesting, after, { unit }) => Math.max(0, nesting.length - +after.startsWith('}')) * unit,
  tokenTable: { builtin: tags.standard(tags.name) },
  languageData: { commentTokens: { line: '#' }, indentOnInput: /^\s*\}$/, autocomplete: complete },
});

const classes = HighlightStyle.define([
  { tag: tags.comment, class: 'comment' },
  { tag: tags.string, class: 'string' },
  { tag: tags.number, class: 'number' },
  { tag: tags.keyword, class: 'keyword' },
  { tag: tags.standard(tags.name), class: 'builtin' },
]);

export const evl = [language, syntaxHighlighting(classes)];
export const javascript = [StreamLanguage.define(javascriptMode), syntaxHighlighting(classes)];
