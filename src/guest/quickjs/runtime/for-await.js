// `for await`, tick for tick. When such a loop is left early, QuickJS calls the iterator's `return`
// and does not wait for it. So each loop is rewritten, on the lines where it stands:
//
//   for await (HEAD of SOURCE) BODY
//
//   try {
//     while (!loop.isInBody && (!loop.isOpen || loop.take(await loop.step())))
//       for (HEAD of loop.isOpen ? loop : loop.open(SOURCE)) BODY
//   } finally { if it was left early, await its `return` }
//
// The inner loop runs once for each value, and keeps the labels, so jumps mean what they meant.
'use strict';

const { apply } = Reflect;

/** @param {unknown} result */
function needObject(result) {
  if (Object(result) !== result)
    throw new TypeError(`Iterator result ${String(result)} is not an object`);
  return /** @type {IteratorResult<unknown>} */ (result);
}

/**
 * ECMAScript's AsyncFromSyncIteratorContinuation.
 * @param {() => unknown} call
 */
const fromSync = (call) =>
  new Promise((resolve, reject) => {
    const { done, value } = needObject(call());
    Promise.resolve(value).then((settled) => resolve({ done, value: settled }), reject);
  });

class Loop {
  isOpen = false;
  hasThrown = false;
  /** The body has a value, and has not come back for the next. */
  isInBody = false;
  /** @type {unknown[]} */
  #values = [];
  /** @type {any} */
  #iterator;
  /** @type {any} */
  #method;
  #isSync = false;

  /** @param {any} source */
  open(source) {
    const method = source?.[Symbol.asyncIterator];
    this.#isSync = method == null;
    const iterate = this.#isSync ? source?.[Symbol.iterator] : method;
    if (typeof iterate !== 'function') throw new TypeError('the value is not async iterable');
    this.#iterator = apply(iterate, source, []);
    this.#method = this.#iterator.next;
    this.isOpen = true;
    return this;
  }
  /** Calls `next`, or after `turnToClose`, `return`. */
  step() {
    const call = () => apply(this.#method, this.#iterator, []);
    return this.#isSync ? fromSync(call) : call();
  }
  /** @param {unknown} result */
  take(result) {
    if (needObject(result).done) return false;
    return this.#values.push(/** @type {IteratorResult<unknown>} */ (result).value);
  }
  /** Returns whether there is anything to wait for. */
  turnToClose() {
    this.#method = this.#iterator.return;
    if (this.#method != null || !this.#isSync) return this.#method != null;
    this.#isSync = false;
    return (this.#method = () => ({}));
  }
  [Symbol.iterator]() {
    return this;
  }
  next() {
    this.isInBody = this.#values.length > 0;
    return { done: !this.isInBody, value: this.#values.pop() };
  }
}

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

/**
 * The changes for the loop whose `for` is at `index`. Text is only added, or blanked.
 * @param {import('./tokens').Token[]} tokens
 * @param {number} index
 * @returns {[at: number, added: string][]}
 */
function changesFor(tokens, index) {
  let first = index;
  const startsStatement = (/** @type {number} */ at) =>
    at === 0 || tokens[at].startsLine || /^[;{}:)]$|^(else|do)$/.test(tokens[at - 1].text);
  while (
    tokens[first - 1]?.text === ':' &&
    /^(?!default$)[a-z_$]/i.test(tokens[first - 2].text) &&
    startsStatement(first - 2)
  )
    first -= 2;
  let of = tokens[index + 3].last + 1;
  while (tokens[of].text !== 'of' || /^(\.|const|let|var)$/.test(tokens[of - 1].text))
    of = tokens[of].last + 1;
  return [
    [tokens[first].start, OPENING],
    [tokens[of].end, named(' loop.isOpen?loop:loop.open(')],
    [tokens[tokens[index + 2].last].start, ')'],
    [tokens[require('./tokens').lastOfStatement(tokens, index)].end, CLOSING],
  ];
}

/**
 * Returns the new text, and then for each addition its line, its column in the old text, and its
 * length.
 * @param {string} source
 */
function rewrite(source) {
  const tokens = require('./tokens').tokenize(source);
  const loops = [...tokens.keys()].filter(
    (i) => tokens[i].text === 'for' && tokens[i + 1]?.text === 'await',
  );
  for (const index of loops) {
    const { start, end } = tokens[index + 1];
    source = source.slice(0, start) + ' '.repeat(end - start) + source.slice(end);
  }
  // Of two additions at one place, an inner loop's closing goes first and its opening last.
  const rank = (/** @type {string} */ added) => Number(added === OPENING);
  const changes = loops.flatMap((index) => changesFor(tokens, index));
  changes.sort(([a, textA], [b, textB]) => a - b || rank(textA) - rank(textB));
  let [text, done] = ['', 0];
  const places = changes.flatMap(([at, added]) => {
    text += source.slice(done, (done = at)) + added;
    const lines = source.slice(0, at).split('\n');
    return [lines.length, [...lines[lines.length - 1]].length + 1, added.length];
  });
  return [text + source.slice(done), ...places];
}

module.exports = { Loop, rewrite };
