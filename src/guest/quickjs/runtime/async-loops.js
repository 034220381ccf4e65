// Rewrites the `for await` loops of a file, as for-await.js shows. Text is only added, or blanked.
'use strict';

const { Parser, full } = require('./lib-acorn');

/** Strictness moves no loop, and in QuickJS acorn's look for it takes quadratic time. */
class LaxParser extends Parser {
  strictDirective() {
    return false;
  }
}

/** @typedef {[at: number, added: string]} Addition */

const OPTIONS = {
  ecmaVersion: 'latest',
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
  preserveParens: true,
};

/** @param {string} code */
const named = (code) => code.split('loop').join('evsim$');

const OPENING = named(
  `{const loop=new loopLoop;try{while(!loop.isInBody&&(!loop.isOpen||loop.take(await loop.step())))`,
);
const CLOSING = named(
  '}catch(error){loop.hasThrown=true;throw error}finally{' +
    'try{if(loop.isInBody&&loop.turnToClose())loop.take(await loop.step())}' +
    'catch(error){if(!loop.hasThrown)throw error}}}',
);

/** The loops, each with the start of its first label. @param {string} source */
function loopsIn(source) {
  /** @type {Map<unknown, any>} */
  const loops = new Map();
  let tree;
  try {
    tree = LaxParser.parse(source, OPTIONS);
  } catch {
    tree = LaxParser.parse(source, { ...OPTIONS, sourceType: 'module' });
  }
  // A node comes after those inside it.
  full(tree, (/** @type {any} */ node) => {
    if (node.type === 'ForOfStatement' && node.await)
      loops.set(node, { ...node, first: node.start });
    const labelled = node.type === 'LabeledStatement' && loops.get(node.body);
    if (labelled) loops.set(node, Object.assign(labelled, { first: node.start }));
  });
  return [...new Set(loops.values())];
}

/**
 * Returns the new text, and then for each addition its line, its column in the old text, and its
 * length.
 * @param {string} source
 */
function rewrite(source) {
  const loops = loopsIn(source);
  for (const { start, left } of loops) {
    const [, word] = Parser.tokenizer(source.slice(start, left.start), OPTIONS);
    source =
      source.slice(0, start + word.start) +
      ' '.repeat('await'.length) +
      source.slice(start + word.end);
  }
  /** @type {Addition[]} */
  const additions = loops.flatMap(({ first, right, end }) => [
    [first, OPENING],
    [right.start, named(' loop.isOpen?loop:loop.open(')],
    [right.end, ')'],
    [end, CLOSING],
  ]);
  // Of two additions at one place, an inner loop's closing goes first and its opening last.
  const rank = (/** @type {string} */ added) => Number(added === OPENING);
  additions.sort(([a, textA], [b, textB]) => a - b || rank(textA) - rank(textB));
  let [text, done] = ['', 0];
  const places = additions.flatMap(([at, added]) => {
    text += source.slice(done, (done = at)) + added;
    const lines = source.slice(0, at).split('\n');
    return [lines.length, [...lines[lines.length - 1]].length + 1, added.length];
  });
  return [text + source.slice(done), ...places];
}

module.exports = { rewrite };
